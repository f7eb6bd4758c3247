import bz2
import gzip
import json

import cbor2
import pytest
import smart_open

from sidelight.documents.outlines import read_outlines
from sidelight.documents.sources import Reading, read_sources
from sidelight.errors import BadInputError

NOTE = "# Müller\n\nHis “mimicry” – a naïve bird’s lesson – is [[Mimicry|famous]].\n"
ARTICLE = {
    "id": "w1",
    "title": "Café",
    "paragraphs": [
        {"headings": ["Diet"], "text": "Larvae eat milkweed.", "links": [[11, 19, "Asclepias"]]}
    ],
}
LINES = (
    json.dumps(ARTICLE, ensure_ascii=False) + "\n" + json.dumps({"id": 7, "text": "Bare."}) + "\n"
)


def read(*paths):
    return list(read_sources(paths, Reading()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_note_reads_the_same_however_it_was_saved(write_notes, encoding, line_end):
    saved = NOTE.replace("\n", line_end).encode(encoding)
    clean, other = read(write_notes({"a.md": NOTE, "b.MD": saved}))
    assert (other.title, other.paragraphs) == ("Müller", clean.paragraphs)


def test_both_shapes_of_json_lines_are_read(write_notes):
    article, passage = read(write_notes({"a.jsonl": LINES}))
    assert (article.title, article.paragraphs[0].links[0].target) == ("Café", "Asclepias")
    assert (passage.id, passage.paragraphs[0].id, passage.paragraphs[0].text) == ("7", "7", "Bare.")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("A.JSONL.BZ2", bz2.compress(LINES.encode("utf-16"))),
        ("a.jsonl", ("\n" + LINES.replace("\n", "\r\n\r\n")).encode("utf-8-sig")),
    ],
)
def test_json_lines_read_the_same_however_they_were_saved(write_notes, name, data):
    assert read(write_notes({name: data})) == read(write_notes({"a.jsonl": LINES}, "clean"))


def test_a_truncated_archive_is_an_error_and_not_a_smaller_collection(tmp_path):
    path = tmp_path / "a.jsonl.zst"
    with smart_open.open(path, "w") as file:
        file.writelines(json.dumps({"id": n, "text": f"Text {n * n}."}) + "\n" for n in range(9000))
    assert len(read(path)) == 9000
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(BadInputError, match=r"a\.jsonl\.zst"):
        read(path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{broken", "malformed"),
        (b'{"text": "x"}', "`id`"),
        (b'{"id": "b"}', "needs"),
        (b'{"id": "w1", "text": "x"}', "also on line 1"),
        (b'{"id": "b", "paragraphs": [{"text": "x", "links": [[0, 9, "E"]]}]}', "offsets"),
        (b'{"id": "b", "text": "caf\xe9"}', "UTF-8"),
    ],
)
def test_a_broken_line_is_named_by_file_and_number(write_notes, line, cause):
    with pytest.raises(BadInputError, match=f"a.jsonl, line 3: .*{cause}"):
        read(write_notes({"a.jsonl": LINES.encode() + line}))


def test_a_folder_skips_what_is_hidden_binary_or_elsewhere_and_says_so(write_notes):
    outside = write_notes({"secret.md": "Secret."}, "outside")
    folder = write_notes({"a.md": NOTE, ".git/b.md": NOTE, "c.md": b"\0\1\2" * 99, "d.png": b"x"})
    (folder / "link").symlink_to(outside)
    reading = Reading()
    assert [document.id for document in read_sources([folder], reading)] == ["a.md"]
    assert sorted(cause.split("/")[-1][:12] for cause in reading.skipped) == [
        "c.md: binary",
        "link: a symb",
    ]
    assert reading.other_formats == {".png": 1}


def test_two_sources_may_use_one_id_and_a_source_counts_once(write_notes):
    one, two = write_notes({"a.md": "One."}, "one"), write_notes({"a.md": "Two."}, "two")
    assert [document.id for document in read(one, two, one)] == ["a.md", "two/a.md"]


def test_car_outlines_give_every_heading_path(tmp_path):
    page = [
        1,
        "Sea turtle",
        b"enwiki:Sea%20turtle",
        [[0, "Diet", b"Diet", [[0, "Young ones", b"Young%20ones", []]]]],
    ]
    (path := tmp_path / "a.cbor").write_bytes(cbor2.dumps(["CAR", [1]]) + cbor2.dumps([page]))
    assert read_outlines(path)[-1] == (
        "enwiki:Sea%20turtle/Diet/Young%20ones",
        ["Sea turtle", "Diet", "Young ones"],
    )
    assert len(read_outlines(path)) == 3
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(BadInputError, match="not a whole"):
        read_outlines(path)
