import bz2
import gzip
import json

import cbor2
import pytest
import smart_open
from hypothesis import given, settings
from hypothesis import strategies as st

from sidelight.documents.outlines import read_outlines
from sidelight.documents.sources.reader import Reading, read_sources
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
CRASHING_PARSER = """
import os
from sidelight.documents import formats
read = formats.read_page
formats.read_page = lambda data, name, at: os.abort() if name == "b.md" else read(data, name, at)
"""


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
        ("a.ndjson", LINES.encode("cp1252")),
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
        (b'{"id": "b", "text": "caf\xe9 caf\xc3\xa9"}', "UTF-8"),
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


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.text(max_size=6), st.text(min_size=1, max_size=6)), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.booleans(),
)
def test_any_lines_links_slice_to_their_anchors(tmp_path_factory, pieces, encoding, is_escaped):
    text, links = "Start", []
    for between, anchor in pieces:
        text += between + anchor
        links.append([len(text) - len(anchor), len(text), "Target"])
    record = {"id": 1, "paragraphs": [{"text": text, "links": links}]}
    path = tmp_path_factory.mktemp("lines") / "a.jsonl"
    path.write_bytes(json.dumps(record, ensure_ascii=is_escaped).encode(encoding))
    ((paragraph,),) = (document.paragraphs for document in read(path))
    assert [paragraph.text[at.start : at.end] for at in paragraph.links] == [a for _, a in pieces]


@settings(max_examples=100)
@given(st.integers(0, len(LINES)), st.binary(min_size=1, max_size=3))
def test_damaged_lines_give_every_document_or_an_error(tmp_path_factory, place, damage):
    path, data = tmp_path_factory.mktemp("lines") / "a.jsonl", LINES.encode()
    path.write_bytes(data[:place] + damage + data[place + 1 :])
    try:
        assert len(read(path)) == 2
    except BadInputError as error:
        assert "a.jsonl, line" in str(error)


def test_another_programs_records_in_a_folder_are_skipped_and_named(write_notes):
    folder, reading = write_notes({"a.md": NOTE, "log.jsonl": '{"level": "info"}'}), Reading()
    assert [document.id for document in read_sources([folder], reading)] == ["a.md"]
    assert "log.jsonl, line 1" in reading.skipped[0]


def test_a_compressed_page_reads_as_a_plain_one(write_notes):
    plain, packed = read(write_notes({"a.md": NOTE, "b é.md.gz": gzip.compress(NOTE.encode())}))
    assert (packed.id, packed.paragraphs) == ("b é.md", plain.paragraphs)


def test_a_loop_of_links_and_a_deep_folder_are_named_and_passed_over(write_notes):
    folder, reading = write_notes({"a.md": NOTE, "d/" * 80 + "b.md": NOTE}), Reading()
    (folder / "loop").symlink_to(folder)
    assert [document.id for document in read_sources([folder], reading)] == ["a.md"]
    assert "symbolic link" in reading.skipped[0] and "nested" in reading.skipped[1]


def test_a_parser_that_crashes_costs_one_file(write_notes, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_PARSER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("sidelight.documents.sources.parsing.LARGEST_TRUSTED", 0)
    folder, reading = write_notes({f"{n}.md": NOTE for n in "abcd"}), Reading()
    assert [d.id for d in read_sources([folder], reading)] == ["a.md", "c.md", "d.md"]
    assert reading.skipped == [f"{folder}/b.md: its parser crashed, or ran out of time or memory"]
