import bz2
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from sidelight.builder.build import build, update
from sidelight.errors import BadInputError, UnavailableError
from sidelight.index.store import Store

DUMP = "/zh_min_nanwiki/latest/zh_min_nanwiki-latest-pages-articles.xml.bz2"


def dump(text):
    page = f"<page><title>Moth</title><ns>0</ns><revision><text>{text}</text></revision></page>"
    return bz2.compress(f"<mediawiki>{page}</mediawiki>".encode())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append(self)
        data = site.files.get(self.path)
        etag, asked = f'"{hash(data)}"', self.headers
        if data is None or (site.cuts and site.cuts[0] is None):
            return self.send_error(404 if data is None else 503)
        if isinstance(data, str):
            return self.answer(302, Location=data)
        if asked["If-None-Match"] == etag:
            return self.answer(304)
        start = int(asked["Range"][6:-1]) if asked["If-Range"] == etag else 0
        sizes = {"Content-Length": len(data) - start, "Content-Type": site.kind}
        if start:
            sizes["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        self.answer(206 if start else 200, ETag=etag, **sizes)
        return self.wfile.write(data[start : site.cuts.pop(0) if site.cuts else None])

    def answer(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    """`cuts` are where the next answers break off. None is an outage."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.cuts = {DUMP: dump("It flies.")}, [], []
        server.kind, server.host = "application/octet-stream", f"127.0.0.1:{server.server_port}"
        monkeypatch.setenv("SIDELIGHT_WIKIPEDIA_MIRROR", f"http://{server.host}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def text_of(built):
    return built.index.part("documents", Store).paragraph(0).text


def test_wikipedia_is_downloaded_with_progress_and_a_user_agent_and_only_once(site, tmp_path):
    steps = []
    built = build(["wikipedia:zh-min-nan"], tmp_path / "index", steps.append)
    assert (text_of(built), built.index.manifest.licence) == ("It flies.", "CC BY-SA 4.0")
    assert any(step.startswith("Downloading wikipedia:zh-min-nan") for step in steps)
    assert site.requests[0].headers["User-Agent"].startswith("Sidelight/")
    assert not build([], tmp_path / "index").is_changed
    assert site.requests[1].headers["If-None-Match"]
    site.files[DUMP] = dump("It rests.")
    assert not update(tmp_path / "index").is_changed and len(site.requests) == 2
    assert text_of(build([], tmp_path / "index")) == "It rests."


def test_a_broken_download_resumes_in_this_build_and_in_the_next(site, tmp_path):
    site.cuts = [20, 50, None]
    with pytest.raises(UnavailableError, match=r"503.*resume"):
        build(["wikipedia:zh-min-nan"], tmp_path / "index")
    site.cuts = []
    assert text_of(build(["wikipedia:zh-min-nan"], tmp_path / "index")) == "It flies."
    ranges = [request.headers["Range"] for request in site.requests]
    assert ranges == [None, "bytes=20-", "bytes=50-", "bytes=50-"]


def test_a_file_that_changed_meanwhile_is_not_joined_to_the_old_start(site, tmp_path):
    site.cuts = [50, None]
    with pytest.raises(UnavailableError):
        build(["wikipedia:zh-min-nan"], tmp_path / "index")
    site.cuts, site.files[DUMP] = [], dump("It rests.")
    assert text_of(build(["wikipedia:zh-min-nan"], tmp_path / "index")) == "It rests."


def test_an_outage_leaves_the_last_download_in_use_and_says_so(site, tmp_path):
    build(["wikipedia:zh-min-nan"], tmp_path / "index")
    site.cuts = [None]
    assert "503" in build([], tmp_path / "index").reading.notes[0]


def test_credentials_reach_their_server_and_no_file_message_or_redirect(site, sidelight, tmp_path):
    site.files |= {"/a.md?key=hunter3": "/b.md", "/b.md": b"A moth."}
    url, folder = f"http://ada:hunter2@{site.host}/a.md?key=hunter3", tmp_path / "index"
    outcomes = [
        sidelight(*arguments, "--index", folder)
        for arguments in (
            ["build", url],
            ["build"],
            ["info"],
            ["build", url.replace("a.md", "missing.md")],
            ["build", url.replace("http", "ftp")],
            ["build", url.replace("hunter2", "hunter2/x")],
        )
    ]
    assert [bool(outcome.failure) for outcome in outcomes] == [False] * 3 + [True] * 3
    assert [bool(request.headers["Authorization"]) for request in site.requests[:2]] == [
        True,
        False,
    ]
    assert "give the whole URL" in outcomes[1].out and "hunter" not in repr(outcomes)
    for path in folder.rglob("*"):
        assert "hunter" not in path.name and (path.is_dir() or b"hunter" not in path.read_bytes())


def test_a_page_is_known_by_its_type_and_links_to_its_address(site, tmp_path):
    site.files["/luna%20moth/"], site.kind = b"<h1>Luna</h1><p>It flies.</p>", "text/html"
    built = build([f"http://{site.host}/luna moth/"], tmp_path / "index")
    (document,) = built.index.part("documents", Store)
    assert (document.url, text_of(built)) == (f"http://{site.host}/luna%20moth/", "It flies.")


def test_a_language_code_cannot_reach_another_path(site, tmp_path):
    with pytest.raises(BadInputError, match="language code"):
        build(["wikipedia:../x"], tmp_path / "index")
    assert not site.requests
