import json
import shutil
import time
from secrets import token_hex

import pytest
from playwright.sync_api import sync_playwright

from editor import launch
from processes import Server
from sidelight.builder.build import build
from sidelight.builder.sample import COLLECTION
from sidelight.runtime.tokens import Grant, Tokens
from tab import Site, Tab

SECRET = "s" * 32
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def serving(folder, **settings):
    server = Server(folder, drafts=folder / "drafts", log_level="debug", **settings)
    try:
        yield Site(server.wait_until_ready(), folder / "drafts")
    finally:
        assert server.stop() == 0


@pytest.fixture(scope="session")
def sample_site(index, tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def private_site(tmp_path_factory):
    """It wants tokens. Its collection has a licence, notes in files, and a source with markup."""
    folder = tmp_path_factory.mktemp("private")
    notes = shutil.copytree(COLLECTION, folder / "notes")
    text = f"🦋🦋 Zymurgy of the monarch butterfly: {MARKUP} Its caterpillar studies zymurgy."
    hostile = {
        "id": "hostile",
        "title": "<b>Zymurgy</b> of the monarch butterfly",
        "url": "javascript:document.title=1",
        "paragraphs": [{"text": text, "headings": ["Zymurgy"]}],
    }
    (folder / "more.jsonl").write_text(json.dumps(hostile) + "\n")
    own = folder / "drafts/author/Hibernacula.md"
    own.parent.mkdir(parents=True)
    own.write_text("## Hibernacula\n\nHibernacula shelter the monarch butterfly all winter.\n")
    sources = [notes, folder / "more.jsonl", own.parent]
    build(sources, folder / "index", name="<i>notes</i>", licence="CC0 1.0")
    yield from serving(folder, index=folder / "index", secret=SECRET)


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def token_for():
    def sign(user, seconds=600, **rights):
        grant = Grant(time.time() + seconds, user, "*", **rights or {"edit": (f"{user}/*",)})
        return Tokens(SECRET).sign(grant)

    return sign


@pytest.fixture(scope="module")
def browser(program):
    program("chromium")
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def context(browser):
    """A test fails if a page throws, breaks its policy, or asks another host for anything."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 850}) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        context.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield context
    assert faults == []


@pytest.fixture
def open_draft(context, sample_site, monarch):
    def open_draft(text=monarch, site=sample_site, folder="", **fragment):
        name = f"{folder}{token_hex(4)}.md"
        file = site.drafts / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return Tab(context, site.url, file, draft=name, **fragment).settled()

    return open_draft
