"""No one reads another's draft, and no one takes more than a stated share."""

import json
import time
from contextlib import ExitStack
from functools import partial
from http.client import HTTPSConnection

import jwt
import pytest
import trustme
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from editing import PATIENCE, Stream, new_id, until
from processes import HOST, Server, fetch
from sidelight.assistant.remote import REMOTES, RemoteStages
from sidelight.client import Client, Status, SuggestRequest, Tls
from sidelight.errors import ForbiddenError, UnauthenticatedError, UnavailableError
from sidelight.runtime.tokens import Grant, Tokens

SECRET = "a secret of at least thirty-two bytes"
KEY = jwt.Key.from_secret(SECRET, "HS256")


def token(seconds=600, secret=SECRET, collection="sample", **claims):
    return Tokens(secret).sign(Grant(time.time() + seconds, collection=collection, **claims))


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return Tls(authority=folder / "ca.pem")


@pytest.fixture(scope="module")
def server(index, tls, tmp_path_factory):
    pem = tls.authority.with_name("server.pem")
    limits = {"max_streams": 8, "max_edit_rate": 5, "allow_origin": "https://docs.example"}
    process = Server(
        tmp_path_factory.mktemp("guarded"),
        index=index.folder,
        secret=SECRET,
        tls_cert=pem,
        tls_key=pem,
        **limits,
    )
    try:
        yield process.wait_until_ready()
    finally:
        assert process.stop() == 0


@pytest.fixture
def stream(server, tls):
    with ExitStack() as stack:
        yield lambda *given: stack.enter_context(Stream(server.address, *given, tls=tls))
    until(lambda: server.metric("sidelight_open_streams") == 0)


@pytest.fixture
def ask(server, tls):
    def status(path, body=None, **headers):
        connection = HTTPSConnection(HOST, server.http_port, context=tls.context())
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection.getresponse().status

    return status


def test_a_token_from_the_command_opens_its_own_drafts(server, tls, sidelight, monarch):
    made = sidelight("token", "--secret", SECRET, "--collection", "sample", "--edit", "ann/*").out
    with Client(server.address, made.strip(), tls) as client:
        assert client.suggest(SuggestRequest(monarch)).topics
        assert client.edit("ann/one", monarch).wait().mentions
        with pytest.raises(ForbiddenError):
            client.watch("anna/one").wait()


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (str, UnauthenticatedError),
        (partial(token, -1), UnauthenticatedError),
        (partial(token, secret=SECRET[::-1]), UnauthenticatedError),
        (
            lambda: jwt.encode({"collection": "*", "aud": "sidelight", "exp": 2**40}, None, "none"),
            UnauthenticatedError,
        ),
        (lambda: jwt.encode({"collection": "*", "aud": "sidelight"}, KEY), UnauthenticatedError),
        (partial(token, collection="other", edit=("*",)), ForbiddenError),
        (partial(Tokens(SECRET).for_service, "worker"), ForbiddenError),
    ],
    ids=["none", "expired", "forged", "unsigned", "endless", "other collection", "a service's"],
)
def test_any_other_token_gets_nothing(server, tls, ask, make, error):
    with Client(server.address, make(), tls) as client:
        with pytest.raises(error):
            client.suggest(SuggestRequest("Moths"))
        with pytest.raises(error):
            client.watch("d").wait()
    status, header = 401 if error is UnauthenticatedError else 403, f"Bearer {make()}"
    assert ask("/v1/suggest", "{}", Authorization=header) == status
    assert ask("/read?id=butterflies/moth.md", Authorization=header) == status


@pytest.mark.parametrize(
    "body",
    [
        {"snapshot": {"epoch": 9, "text": "mine"}},
        {"delta": {"epoch": 1}},
        {"focus": {"cursor": 1}},
        {"feedback": {"kind": "KIND_DISMISS", "name": "Moth"}},
        {"deletion": {}},
    ],
    ids=lambda body: next(iter(body)),
)
def test_a_reader_may_watch_and_change_nothing(stream, monarch, body):
    document = new_id()
    writer, reader = (
        stream(document, token(edit=(document,))),
        stream(document, token(read=(document,))),
    )
    writer.send(snapshot={"epoch": 1, "text": monarch})
    shown = writer.final()
    reader.send(focus={})
    assert reader.final() == shown
    reader.send(**body)
    assert reader.refusal() == "PERMISSION_DENIED"


def test_a_stream_ends_when_its_token_does(stream):
    opened = stream(new_id(), token(3, edit=("*",)))
    opened.send(focus={})
    assert opened.refusal() == "UNAUTHENTICATED"


def test_only_a_services_token_may_call_the_stages(server, tls, index, monarch):
    def status(made):
        stages = RemoteStages(dict.fromkeys(REMOTES, server.address), lambda: made, tls)
        return stages.assistant(index).suggest(SuggestRequest(monarch)).status

    assert status(Tokens(SECRET).for_service("worker")) == Status.COMPLETE
    assert status(token(edit=("*",))) == Status.UNAVAILABLE


def test_a_client_without_tls_or_without_trust_gets_no_answer(server):
    for settings in (None, Tls()):
        with Client(server.address, token(), settings) as client, pytest.raises(UnavailableError):
            client.suggest(SuggestRequest("Moths"))


def test_a_draft_may_not_be_edited_faster_than_its_rate(stream):
    opened = stream(new_id(), token(edit=("*",)))
    opened.send(*(opened.event(focus={"cursor": n}) for n in range(80)))
    assert opened.refusal() == "RESOURCE_EXHAUSTED"


def test_one_user_cannot_take_every_stream(stream):
    def opened(user):
        each = stream(new_id(), token(sub=user, edit=("*",)))
        each.send(focus={})
        return each

    for user in ["ann"] * 4:
        opened(user).notice()
    assert opened("ann").refusal() == "RESOURCE_EXHAUSTED"
    for user in ["ben"] * 4:
        opened(user).notice()
    assert opened("cat").refusal() == "RESOURCE_EXHAUSTED"


def test_http_refuses_a_foreign_host_or_origin(ask):
    post = partial(ask, "/v1/suggest", "{}", Authorization=f"Bearer {token()}")
    assert post() == post(Origin="https://docs.example") == 200
    assert (
        post(Origin="https://other.example")
        == post(Origin="null")
        == post(Host="other.example")
        == 403
    )


def test_the_websocket_checks_origin_and_token(server, tls):
    opened = partial(
        connect, f"wss://{HOST}:{server.http_port}/v1/edit", ssl=tls.context(), proxy=None
    )
    offered = ["sidelight.v1", f"bearer.{token(read=('d',))}"]
    with pytest.raises(InvalidStatus, match="403"):
        opened(origin="https://other.example", subprotocols=offered)
    with opened() as socket, pytest.raises(ConnectionClosed, match="4401"):
        socket.recv(PATIENCE)
    with opened(subprotocols=offered) as socket:
        socket.send(json.dumps({"events": [{"document_id": "d", "event_id": "1", "focus": {}}]}))
        assert "SNAPSHOT_WANTED" in socket.recv(PATIENCE)
        socket.send("{")
        with pytest.raises(ConnectionClosed, match="4400"):
            socket.recv(PATIENCE)


def test_the_probe_port_serves_nothing_else_and_takes_the_metrics_off_the_public_one(server, ask):
    assert "sidelight_rpc_seconds" in fetch(server.probe_port, "/metrics")
    assert fetch(server.probe_port, "/read?id=butterflies/moth.md") is None
    assert (ask("/healthz"), ask("/metrics")) == (200, 404)


@pytest.mark.parametrize("role", ["", "linker", "worker", "gateway"])
def test_no_server_listens_beyond_loopback_without_a_secret(sidelight, role):
    assert (
        "SIDELIGHT_SECRET" in sidelight("serve", *filter(None, [role]), "--host", "0.0.0.0").failure
    )


def test_a_short_secret_is_refused(sidelight):
    assert "shorter than 32" in sidelight("serve", "--secret", "short").failure
