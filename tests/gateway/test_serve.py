import json
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from http.client import HTTPConnection

import numpy as np
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from sidelight.assistant.stages import Stages
from sidelight.builder.sample import EXAMPLE_DRAFT
from sidelight.candidates.api import DescribeRequest, Similar
from sidelight.candidates.remote import RemoteCandidates
from sidelight.client import Answer, Client, LookupRequest, Status, SuggestRequest
from sidelight.documents.model import Document, Paragraph
from sidelight.errors import (
    BadInputError,
    DeadlineError,
    SidelightError,
    UnavailableError,
)
from sidelight.gateway.reading_pane import render
from sidelight.linker.remote import RemoteLinker
from sidelight.passages.remote import RemotePassages
from sidelight.runtime.deadline import deadline
from sidelight.runtime.logs import log_fault
from sidelight.runtime.remote import open_channel
from sidelight.scorer.remote import RemoteScorer

COMMAND = [sys.executable, "-m", "sidelight"]


@dataclass
class Server:
    grpc: str
    http: str

    def ask(self, path, body=None, **headers):
        connection = HTTPConnection(self.http)
        connection.request("POST" if body is not None else "GET", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture(scope="module")
def server(one_process):
    return Server(one_process.address, f"127.0.0.1:{one_process.http_port}")


@pytest.fixture(scope="module")
def from_the_cli(index):
    return json.loads(subprocess.check_output([*COMMAND, "suggest", EXAMPLE_DRAFT, "--json"]))


def outline(response):
    passages = [[passage.id for passage in section.passages] for section in response.sections]
    topics = [(topic.entity, topic.description, topic.because) for topic in response.topics]
    return (
        response.status,
        [(m.start, m.end, m.entity) for m in response.mentions],
        topics,
        passages,
    )


def test_the_client_gets_the_answer_of_the_library(server, suggest, monarch):
    with Client(server.grpc) as client:
        assert outline(client.suggest(SuggestRequest(monarch))) == outline(suggest(monarch))
        assert (
            client.suggest(SuggestRequest(monarch, max_topics=0, answers=[Answer.TOPICS])).topics
            == []
        )
        assert client.suggest(SuggestRequest("")).status is Status.COMPLETE


def test_http_gives_the_json_of_the_cli(server, from_the_cli, monarch):
    status, body = server.ask("/v1/suggest", json.dumps({"text": monarch}))
    assert (status, json.loads(body)) == (200, from_the_cli)


def test_grpcurl_gets_the_same_answer_through_reflection(server, from_the_cli, monarch, program):
    call = ["-plaintext", "-emit-defaults", "-d", json.dumps({"text": monarch}), server.grpc]
    printed = subprocess.check_output(
        [program("grpcurl"), *call, "sidelight.v1.AssistantService/Suggest"]
    )
    for field in ("status", "sections", "topics", "headings"):
        assert (
            json.loads(printed, parse_float=np.float32)[field]
            == json.loads(json.dumps(from_the_cli), parse_float=np.float32)[field]
        )


@pytest.mark.parametrize(
    "more", [{}, {"cursor": 700, "exclude": ["Milkweed"], "source": "butterflies/diapause.md"}]
)
def test_stages_over_grpc_answer_as_stages_in_process_do(server, index, assistant, monarch, more):
    channel = open_channel(server.grpc)
    stages = Stages(
        *(
            remote(channel, index.version)
            for remote in (RemoteLinker, RemoteCandidates, RemoteScorer, RemotePassages)
        ),
        assistant.stages.language,
    )
    request = SuggestRequest(monarch, **more)
    assert outline(replace(assistant, stages=stages).suggest(request)) == outline(
        assistant.suggest(request)
    )


def test_lookup_describes_names_and_completes_a_prefix(server):
    with Client(server.grpc) as client:
        found = client.lookup(LookupRequest(["milkweed", "No such thing"], "mon")).entities
    assert [each.entity for each in found[:2]] == ["Milkweed", "Monarch butterfly"]
    assert found[0].sentence.startswith("Milkweed") and found[0].url.endswith("milkweed.md")
    status, body = server.ask("/v1/lookup", '{"prefix": "admiral"}')
    assert (status, json.loads(body)["entities"][0]["entity"]) == (200, "Red admiral")


def test_entity_numbers_out_of_range_do_not_bring_the_server_down(server, index):
    far = np.array([10**12])
    with pytest.raises(SidelightError):
        RemoteCandidates(open_channel(server.grpc), index.version).describe(
            DescribeRequest(np.array([0]), far, Similar(far, np.ones(1)))
        )
    assert server.ask("/healthz") == (200, "ok\n")


@pytest.mark.parametrize(
    "service",
    [
        "",
        *(
            f"sidelight.v1.{n}Service"
            for n in ("Assistant", "Edit", "Linker", "Candidates", "Scorer", "Passages")
        ),
    ],
)
def test_each_service_reports_its_health(server, service):
    reply = health_pb2_grpc.HealthStub(open_channel(server.grpc)).Check(
        health_pb2.HealthCheckRequest(service=service)
    )
    assert reply.status == health_pb2.HealthCheckResponse.SERVING


def test_a_passed_deadline_stops_the_work(server, suggest, monarch):
    with pytest.raises(DeadlineError), deadline(0):
        suggest(monarch)
    with pytest.raises(DeadlineError), Client(server.grpc) as client:
        client.suggest(SuggestRequest(monarch * 300), timeout=0.002)


def test_errors_keep_their_kind_over_grpc(server):
    with pytest.raises(BadInputError, match="cursor"), Client(server.grpc) as client:
        client.suggest(SuggestRequest("a", cursor=9))
    with pytest.raises(UnavailableError), Client(server.http) as client:
        client.suggest(SuggestRequest("a"))


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[1]", 400),
        ('{"txet": "a"}', 400),
        ('{"text": "\\ud800"}', 400),
        (b"\xff", 400),
        ('{"answers": [9]}', 400),
        pytest.param(json.dumps({"text": "x" * 4_000_001}), 413, id="long"),
    ],
)
def test_a_bad_http_request_gets_a_reason(server, body, status):
    answered, text = server.ask("/v1/suggest", body)
    assert answered == status and json.loads(text)["error"]


def test_other_sites_cannot_use_the_server(server):
    assert server.ask("/read?id=butterflies/milkweed.md")[0] == 200
    assert server.ask("/read?id=butterflies/milkweed.md", Host="other.example")[0] == 403
    assert server.ask("/v1/suggest", "{}", Origin="https://other.example")[0] == 403


def test_a_port_in_use_is_a_clear_error(server):
    second = subprocess.run(
        [*COMMAND, "serve", "--port", server.grpc.split(":")[1]],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert second.returncode == 1 and second.stderr.count("\n") == 1 and "in use" in second.stderr


def test_the_reading_pane_shows_markup_as_text():
    page = render(Document("d", "<b>", (Paragraph("<script>x</script>", ("<i>",)),)))
    assert '<p id="p0">&lt;script&gt;' in page and not re.search("<(b|i|script)>", page)


def test_a_faults_message_reaches_neither_the_log_nor_the_caller(caplog):
    assert "private" not in log_fault(KeyError("private words")) + caplog.text
    assert "KeyError" in caplog.text
