import json
import signal
import subprocess
import sys

import pytest

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder.build import build, build_documents
from sidelight.builder.sample import COLLECTION
from sidelight.errors import BadInputError, UnusableIndexError
from sidelight.index.entities import Entities
from sidelight.index.folder import Index, read_head
from sidelight.index.store import Store
from sidelight.index.weights import SHIPPED

KILLED_BUILD = """
import os, signal, sys
from pathlib import Path
from sidelight.builder.build import build
def progress(step):
    if step.startswith("Indexing"):
        os.kill(os.getpid(), signal.SIGKILL)
build([Path(sys.argv[1])], Path(sys.argv[2]), progress)
"""


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_sample_has_enough_interlinked_articles_of_the_right_length(index):
    documents, entities = list(index.part("documents", Store)), index.part("entities", Entities)
    assert len(documents) == len(entities) >= 150  # so every link leads to an article
    assert len({document.id.split("/")[0] for document in documents}) == 4
    for document in documents:
        assert 200 <= sum(len(paragraph.text.split()) for paragraph in document.paragraphs) <= 400
        assert any(p.headings for p in document.paragraphs) and any(
            p.links for p in document.paragraphs
        )


def test_the_shipped_weights_stay_within_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 10_000_000


def test_the_stored_documents_are_enough_to_derive_every_part_again(index, tmp_path):
    again = build_documents(index.part("documents", Store), tmp_path / "again").index
    for name, part in index.manifest.parts.items():
        assert again.manifest.parts[name].checksums == part.checksums


def test_a_build_keeps_the_previous_version_and_no_older_one(write_notes, tmp_path):
    versions = [
        build([write_notes({"a.md": f"Note number {word}."})], tmp_path / "index").index.version
        for word in ("one", "two", "three")
    ]
    assert read_head(tmp_path / "index").previous == versions[1]
    assert (
        "two" in Index(tmp_path / "index", versions[1]).part("documents", Store).paragraph(0).text
    )
    assert not any(b"number one" in data for data in files_in(tmp_path / "index").values())


def test_versions_share_the_parts_that_did_not_change(write_notes, tmp_path):
    first, second = (
        build([write_notes({"a.md": text})], tmp_path / "index").index.manifest
        for text in ("Old.", "New.")
    )
    assert first.parts["entities"].folder == second.parts["entities"].folder
    assert first.parts["documents"].folder != second.parts["documents"].folder


def test_a_failed_build_changes_nothing(own_index, write_notes):
    before = files_in(own_index)
    with pytest.raises(BadInputError):
        build([write_notes({"a.md": "Fine.", "b.jsonl": "{"})], own_index)
    assert files_in(own_index) == before


def test_a_failed_first_build_leaves_no_folder(tmp_path):
    with pytest.raises(BadInputError):
        build([tmp_path / "missing"], tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_a_killed_build_leaves_the_previous_index_whole(own_index, write_notes, monarch, suggest):
    notes = write_notes({"a.md": "Another collection."})
    killed = subprocess.run([sys.executable, "-c", KILLED_BUILD, notes, own_index])
    assert killed.returncode == -signal.SIGKILL
    assert open_assistant(own_index, "cpu").suggest(SuggestRequest(monarch)) == suggest(monarch)
    assert build([notes], own_index).documents == 1


def test_a_build_never_overwrites_a_folder_that_is_not_an_index(write_notes):
    folder = write_notes({"parts/thesis.md": "Years of work."})
    before = files_in(folder)
    with pytest.raises(BadInputError, match="not an index"):
        build([COLLECTION], folder)
    assert files_in(folder) == before


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:-1] + b"\x7f", lambda data: b""]
)
def test_a_damaged_index_is_refused_and_a_build_repairs_it(own_index, damage):
    (file,) = own_index.glob("parts/postings-*/bm25.items.npy")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(UnusableIndexError, match=r"damaged.*bm25\.items"):
        open_assistant(own_index)
    assert open_assistant(build([COLLECTION], own_index).index).collection == "sample"


def test_an_index_of_a_later_format_is_neither_read_nor_replaced(own_index):
    head = own_index / "head.json"
    head.write_text(json.dumps(json.loads(head.read_text()) | {"format": 99}))
    before = files_in(own_index)
    for attempt in (lambda: Index(own_index), lambda: build([COLLECTION], own_index)):
        with pytest.raises(UnusableIndexError, match="newer"):
            attempt()
    assert files_in(own_index) == before


def test_links_find_notes_by_title_alias_and_path_and_the_nearest_wins(write_notes, tmp_path):
    notes = {
        "work/plan.md": "# Plan\n\nAt work.",
        "home/plan.md": "# Plan\n\nAt home.",
        "home/b.md": "---\naliases: [Asclepias]\n---\n# Milkweed\n\nA plant.",
        "home/a.md": "[[plan]] [[asclepias]] [w](../work/plan.md) [[Unwritten]] [gone](gone.md)",
    }
    built = build([write_notes(notes)], tmp_path / "index")
    linker = open_assistant(built.index).stages.candidates
    names = {
        linker.entities.names.text(entity)
        for entity in linker.graph.links[linker.store.find("home/a.md")]
    }
    assert names >= {"Plan (home/plan.md)", "Plan (work/plan.md)", "Milkweed", "Unwritten"}
    assert built.links == 4
