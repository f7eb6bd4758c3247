import json
import os
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder import digests, inventory
from sidelight.builder.build import build, update, watched_paths
from sidelight.errors import BadInputError
from sidelight.index.folder import Index, read_head
from sidelight.index.store import Store
from sidelight.index.writer import writing

PRIVATE = "---\nsidelight: false\n---\n"
SECRET = "# Quokka\n\nThe moth zyxwvut eats [[Note 1]] and [[Vorpalis]] at night.\n"
WIKI = "<mediawiki><page><title>{}</title><ns>0</ns><revision><text>{}</text></revision></page>"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def notes(write_notes):
    return write_notes(
        {f"{n}.md": f"# Note {n}\n\nA moth eats [[Note {n + 1}]]." for n in range(10)}
    )


def stored(index):
    return list(index.part("documents", Store))


def ids(folder):
    return {document.id for document in stored(Index(folder))}


def checksums(built):
    return {name: part.checksums for name, part in built.index.manifest.parts.items()}


def test_an_update_reads_only_what_changed_and_equals_a_fresh_build(notes, write_notes, folder):
    other = write_notes({"1.md": "One with a taken id.", "2.md": "Another."}, "other")
    build([notes, other], folder, name="Moths", licence="CC0")
    (notes / "1.md").unlink()
    write_notes({"3.md": "Changed.", "new.md": "New."})
    built = update(folder)
    assert (built.reading.files, built.reading.unchanged) == (12, 10)
    assert checksums(built) == checksums(build([notes, other], folder.with_name("fresh")))
    assert (built.index.manifest.collection, built.index.manifest.licence) == ("Moths", "CC0")
    assert watched_paths(built.index) == [notes, other]


def test_nothing_is_published_or_opened_if_nothing_changed(notes, folder, monkeypatch):
    monkeypatch.setattr(digests, "COARSEST_CLOCK", 0)
    (notes / "p.md").write_text(PRIVATE + "One.")
    build([notes], folder)
    head = read_head(folder)
    (notes / "1.md").touch()
    (notes / "p.md").write_text(PRIVATE + "Another.")
    assert not update(folder).is_changed
    monkeypatch.delattr(digests, "_digest")
    monkeypatch.delattr("sidelight.builder.build.derive")
    monkeypatch.delattr(inventory.Parsing, "read")
    assert not update(folder).is_changed and read_head(folder) == head


@pytest.mark.parametrize("is_clock_coarse", [False, True])
def test_an_edit_that_keeps_size_and_time_is_seen(notes, folder, monkeypatch, is_clock_coarse):
    if is_clock_coarse:
        monkeypatch.setattr(digests, "_stamp", lambda path, _: hash(path))
    else:
        monkeypatch.setattr(digests, "COARSEST_CLOCK", 0)
    build([notes], folder)
    status = (path := notes / "0.md").stat()
    path.write_text(path.read_text().replace("moth", "wasp"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "wasp" in stored(update(folder).index)[0].paragraphs[0].text


def test_another_release_reads_everything_again(notes, folder, monkeypatch):
    build([notes], folder)
    monkeypatch.setattr(inventory, "code_digest", lambda: "another")
    assert update(folder).reading.unchanged == 0


def test_a_changed_redirect_reaches_the_dumps_other_parts(write_notes, folder):
    end = "</mediawiki>"
    parts = write_notes({"a.xml": WIKI.format("Moth", "It eats [[betula]].") + end})
    build([parts], folder)
    for target in ("Birch", "Alder", "Betula"):
        write_notes({"b.xml": WIKI.format("Betula", f"#REDIRECT [[{target}]]") + end})
        if target == "Betula":
            (parts / "b.xml").unlink()
        assert stored(update(folder).index)[0].paragraphs[0].links[0].target == target


WAYS_OUT = {
    "deleted": lambda path: path.unlink(),
    "hidden": lambda path: path.rename(path.with_name(f".{path.name}")),
    "front matter": lambda path: path.write_text(PRIVATE + SECRET),
    "gitignore": lambda path: path.with_name(".gitignore").write_text(path.name),
    "exclude": lambda path: None,
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_a_page_that_left_is_in_no_response_and_no_file_of_the_version(notes, folder, way):
    def traces():
        index, draft = (
            Index(folder),
            "# Night\n\nA moth eats Note 1 at night.\n\n## Moth at night\n",
        )
        files = [folder / "versions" / f"{index.version}.json", folder / "seen.msgpack"]
        for part in index.manifest.stored().values():
            files += (folder / "parts" / part.folder).iterdir()
        held = b"".join(file.read_bytes() for file in files if file.exists()).lower()
        answer = repr(open_assistant(index, "cpu").suggest(SuggestRequest(draft))).lower()
        words = ("quokka", "zyxwvut", "vorpalis", "wombat")
        return [w for w in words if w.encode() in held], [w for w in words if w in answer]

    (notes / "wombat.md").write_text(SECRET)
    build([notes], folder)
    in_files, in_answer = traces()
    assert len(in_files) == 4 and "zyxwvut" in in_answer
    WAYS_OUT[way](notes / "wombat.md")
    build([], folder, exclude=["wombat.md"] * (way == "exclude"))
    assert traces() == ([], [])


def test_exclusions_add_up_outlast_a_rollback_and_can_be_forgotten(sidelight, notes, folder):
    sidelight("build", notes, "--index", folder)
    sidelight("build", "--index", folder, "--exclude", "[0-4].md")
    out = sidelight("rollback", "--index", folder).out
    assert "brings back 5 documents: 0.md" in out and "private" in out and len(ids(folder)) == 10
    sidelight("build", notes, "--index", folder, "--exclude", "5.md")
    assert len(ids(folder)) == 4
    sidelight("build", "--index", folder, "--forget-exclude", "[0-4].md")
    assert len(ids(folder)) == 9
    assert "5.md" in sidelight("build", "--index", folder, "--forget-exclude", "x").failure


def test_an_exclusion_may_be_a_path_from_here_or_lie_in_an_archive(notes, folder, monkeypatch):
    with zipfile.ZipFile(notes / "a.zip", "w") as archive:
        archive.writestr("open.md", "Text.")
        archive.writestr("hr/pay.md", "Text.")
    monkeypatch.chdir(notes.parent)
    build(["notes"], folder)
    build([], folder, exclude=["notes/1.md", "hr/"])
    assert ids(folder) & {"1.md", "a.zip/open.md", "a.zip/hr/pay.md"} == {"a.zip/open.md"}


def test_the_previous_version_can_be_discarded(sidelight, write_notes, folder):
    for text in ("Old zyxwvut.", "New."):
        build([write_notes({"a.md": text})], folder)
    sidelight("rollback", "--index", folder, "--discard")
    assert not any(b"zyxwvut" in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert "no previous version" in sidelight("rollback", "--index", folder).failure


def test_documents_with_groups_are_only_for_their_audience(write_lines, folder):
    groups = {"all": None, "hr": ["hr", "board"], "law": "law", "nobody": []}
    lines = write_lines({"id": name, "text": "Text.", "groups": g} for name, g in groups.items())
    for audience, expected in [
        (None, {"all"}),
        (["hr", "law"], {"all", "hr", "law"}),
        (None, {"all", "hr", "law"}),
        ([""], {"all"}),
    ]:
        build([lines], folder, audience=audience)
        assert ids(folder) == expected


def test_losing_a_fifth_stops_an_update_until_it_is_accepted(notes, folder):
    version = build([notes], folder).index.version
    for name in ("1.md", "2.md"):
        (notes / name).unlink()
    with pytest.raises(BadInputError, match=r"lose 2 of the 10 documents.*--accept-loss"):
        update(folder)
    assert Index(folder).version == version
    assert build([], folder, accept_loss=True).documents == 8


@pytest.mark.parametrize("how", ["missing", "empty", "not named"])
def test_losing_a_whole_source_stops_an_update_however_small(notes, write_notes, folder, how):
    drive = write_notes({"a.md": "Far away."}, "drive")
    build([notes, drive], folder)
    {"missing": shutil.rmtree, "empty": lambda d: (d / "a.md").unlink()}.get(how, str)(drive)
    with pytest.raises(BadInputError, match=f"every document of {drive}"):
        build([notes] * (how == "not named"), folder)


def test_a_refused_update_still_takes_out_what_was_made_private(notes, write_notes, folder):
    drive = write_notes({"a.md": "Far away."}, "drive")
    build([notes, drive], folder)
    moved = drive.rename(drive.with_name("unmounted"))
    write_notes({"1.md": PRIVATE + "Text.", "new.md": "New."})
    with pytest.raises(BadInputError, match="made private have been taken out"):
        update(folder)
    assert ids(folder) & {"1.md", "a.md", "new.md"} == {"a.md"}
    moved.rename(drive)
    assert checksums(update(folder)) == checksums(build([notes, drive], folder.with_name("fresh")))


def test_a_tiny_collection_can_lose_a_note_and_go_wholly_private(write_notes, folder):
    notes = write_notes(dict.fromkeys(["a.md", "b.md", "c.md"], SECRET))
    build([notes], folder)
    (notes / "a.md").unlink()
    assert update(folder).documents == 2
    write_notes({".gitignore": "*.md"})
    assert update(folder).documents == 0
    assert "zyxwvut" not in repr(open_assistant(folder).suggest(SuggestRequest("# Moth\n\nNight")))
    (notes / ".gitignore").unlink()
    assert update(folder).documents == 2


def test_a_file_that_can_no_longer_be_read_is_named_apart(sidelight, notes, folder):
    build([notes], folder)
    (notes / "1.md").write_bytes(b"\0\1\2" * 99)
    assert f"Dropped from the index: {notes}/1.md: " in sidelight("build", "--index", folder).out
    assert f"Skipped {notes}/1.md: " in sidelight("build", "--index", folder).out


def test_other_sources_replace_the_collection_and_its_licence(notes, write_notes, folder):
    build([notes], folder, licence="CC0")
    built = build([write_notes({"a.md": "Text."}, "other")], folder)
    assert (built.index.manifest.collection, built.index.manifest.licence) == ("other", "")
    assert "replaces another collection, notes" in built.reading.notes[0]


def test_a_trained_method_carries_over_or_is_named_as_stale(sidelight, notes, folder):
    for number in range(10):
        text = f"# Note {number}\n\n" + "A moth flies far. " * 12 + "\n\nIt eats [[Wool]]."
        (notes / f"{number}.md").write_text(text)
    build([notes], folder)
    assert not sidelight("train", "frequency", "--index", folder).failure
    assert build([], folder, name="Moths").index.manifest.methods == ["frequency"]
    (notes / "1.md").write_text("Changed.")
    assert "sidelight train frequency" in sidelight("build", "--index", folder).out
    facts = json.loads(sidelight("info", "--index", folder, "--json").out)
    assert (facts["methods"], facts["stale_methods"]) == ([], ["frequency"])
    assert facts["sources"] == [{"source": str(notes), "documents": 10}]
    assert "10 documents" in sidelight("info", "--index", folder).out


def test_a_chosen_language_is_remembered_until_it_is_detected_again(notes, folder):
    build([notes], folder)
    builds = [build([], folder, language=name) for name in ("german", None, "auto")]
    assert [built.index.manifest.language for built in builds] == ["german", "german", "english"]


def test_a_build_waits_for_another_even_one_that_fails_and_removes_the_folder(notes, folder):
    with ThreadPoolExecutor(2) as threads:
        steps = [[], []]
        with writing(folder):
            builds = [threads.submit(build, [notes], folder, own.append) for own in steps]
            while not all(steps):
                os.sched_yield()
        assert sorted(built.result().is_changed for built in builds) == [False, True]
    assert steps[0][0] == "Waiting for another build" and len(ids(folder)) == 10


def test_opening_an_index_imports_no_reader():
    code = (
        "import sys, sidelight.index.folder; sys.exit('sidelight.documents.formats' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
