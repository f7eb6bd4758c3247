import gzip
import io
import tarfile
import zipfile

import pytest

from sidelight.documents.sources.reader import Reading, read_sources
from sidelight.errors import BadInputError

NOTES = {
    "site/a.md": b"About [[b]].",
    "site/café b.MD": b"Coffee.",
    "site/more.jsonl.gz": gzip.compress(b'{"id": "line", "text": "A line."}'),
}


def pack(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        return path
    compression = {".tar": "", ".tgz": "gz"}.get(path.suffix, path.suffix[1:])
    with tarfile.open(path, f"w:{compression}") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname = tarfile.SYMTYPE, data
                archive.addfile(info)
            else:
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return path


def read(path, reading=None):
    return [(d.id, d.paragraphs) for d in read_sources([path], reading or Reading())]


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.bz2", "a.tar.xz"])
def test_an_archive_reads_as_the_folder_that_it_holds(write_notes, tmp_path, name):
    assert read(pack(tmp_path / name, NOTES)) == read(write_notes(NOTES))


@pytest.mark.parametrize("name", ["a.zip", "a.tar"])
def test_an_archive_with_no_suffix_is_known_by_its_content(tmp_path, name):
    assert len(read(pack(tmp_path / name, NOTES).rename(tmp_path / "export"))) == 3


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_the_rules_of_privacy_hold_inside_even_if_they_come_last(tmp_path, name):
    private = ("v/.trash/a.md", "v/diary/b.md", "v/Inbox/c.md", "__MACOSX/v/d.md")
    members = {
        **dict.fromkeys(["./v/open.md", *private], b"Text."),
        "v/e.md": b"---\nsidelight: false\n---\nText.",
        "v/f.jsonl": b'{"id": "f", "text": "Text.", "groups": ["hr"]}',
        "v/.gitignore": b"diary/",
        "v/.obsidian/app.json": b'{"userIgnoreFilters": ["Inbox/"]}',
    }
    assert [name for name, _ in read(pack(tmp_path / name, members))] == ["v/open.md"]


def test_members_that_lead_outside_are_named_and_nothing_is_unpacked(write_notes, tmp_path):
    secret = write_notes({"secret.md": "Secret."}) / "secret.md"
    members = {"a.md": b"Text.", "../out.md": b"Text.", "link.md": str(secret), "b.zip": b"PK"}
    path, reading = pack(tmp_path / "a.tar", members), Reading()
    before = set(tmp_path.parent.rglob("out.md")) | set(tmp_path.rglob("*"))
    assert [name for name, _ in read(path, reading)] == ["a.md"]
    assert [cause.removeprefix(f"{path}/").split(":")[0] for cause in sorted(reading.skipped)] == [
        "../out.md",
        "b.zip",
        "link.md",
    ]
    assert set(tmp_path.parent.rglob("out.md")) | set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "kept"), [("a.tar", 1024), ("a.tar", 1100), ("a.tgz", -5), ("a.zip", -30)]
)
def test_a_truncated_archive_is_an_error(tmp_path, name, kept):
    path = pack(tmp_path / name, {"a.md": b"One.", "b.md": b"Two."})
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(BadInputError, match=name):
        read(path)


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_a_bomb_is_refused_and_in_a_folder_it_is_skipped(write_notes, name):
    folder, reading = write_notes({"a.md": "Text."}), Reading()
    path = pack(folder / name, {f"{n}.md": b"a" * 8_000_000 for n in range(6)})
    with pytest.raises(BadInputError, match="expands more than"):
        read(path)
    assert len(read(folder, reading)) == 1 and "expands" in reading.skipped[0]


def test_a_bomb_inside_an_archive_is_refused(tmp_path):
    inner = gzip.compress(b"a" * 10_000_000) * 50
    with pytest.raises(BadInputError, match="expands more than"):
        read(pack(tmp_path / "a.zip", {"a.md": b"Text.", "b.md.gz": inner}))


def test_an_oversized_tar_header_is_refused(tmp_path):
    header = tarfile.TarInfo("x")
    header.type, header.size = tarfile.XHDTYPE, 102_400
    (tmp_path / "a.tar").write_bytes(header.tobuf(tarfile.GNU_FORMAT) + b"1" * header.size)
    with pytest.raises(BadInputError, match="header is larger"):
        read(tmp_path / "a.tar")
