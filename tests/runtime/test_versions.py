"""What a process holds of an index that keeps changing."""

import weakref

import pytest

from editing import until
from sidelight.builder.build import build
from sidelight.errors import StaleIndexError
from sidelight.index.folder import Index
from sidelight.runtime import versions as module
from sidelight.runtime.versions import Versions


@pytest.fixture
def publish(write_notes, tmp_path):
    write_notes({f"note{n}.md": f"Moths fly by night {n}." for n in range(9)})
    return lambda text: build([write_notes({"a.md": text})], tmp_path / "index").index.version


@pytest.fixture
def started(publish, tmp_path):
    every = []

    def start(load, **more):
        publish("First.")
        every.append(Versions(load, **more))
        every[-1].start(Index(tmp_path / "index"))
        return every[-1]

    yield start
    for versions in every:
        versions.close()


def test_a_question_whose_version_is_deleted_under_it_is_asked_of_the_newest(
    started, publish, monkeypatch
):
    monkeypatch.setattr(module, "POLL", 1000)
    versions, published = started(lambda index: index), []

    def question(index):
        if not published:
            published.extend([publish("Second."), publish("Third.")])
        return index.arrays("documents") and index.version

    assert versions.ask(question) == published[-1]


def test_a_version_that_is_deleted_while_it_loads_is_passed_over_in_silence(
    started, publish, caplog
):
    later = []

    def load(index):
        if later == ["due"]:
            later[:] = publish("Third."), publish("Fourth.")
        return index.arrays("documents") and index

    versions = started(load)
    later.append("due")
    publish("Second.")
    until(lambda: versions.version == later[-1])
    assert "old index" not in caplog.text


def test_a_deleted_version_is_served_for_as_long_as_it_is_called_and_then_let_go(started, publish):
    versions = started(lambda index: index, linger=1000)
    first, held = versions.version, weakref.ref(versions.current)
    for text in ("Second.", "Third."):
        version = publish(text)
        until(lambda: versions.find(first) and versions.version == version)  # noqa: B023
    assert versions.find(first) is held()
    versions._linger = 0
    until(lambda: held() is None)
    with pytest.raises(StaleIndexError):
        versions.find(first)
