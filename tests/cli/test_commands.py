import json
import subprocess
import sys

import pytest

from sidelight.builder.sample import COLLECTION, EXAMPLE_DRAFT


def test_help_imports_no_heavy_library():
    heavy = "{'torch', 'faiss', 'grpc', 'numba'}"
    check = f"import sys, sidelight.cli.main; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_a_build_ends_with_what_it_read_and_skipped(sidelight, write_notes, tmp_path):
    notes = write_notes({"a.md": "See [[b]].", "b.md": "Text.", "empty.md": "", "c.png": "x"})
    lines = sidelight("build", notes, "--index", tmp_path / "index").out.splitlines()
    assert lines[0] == "Read 2 documents from 2 files: 2 paragraphs, 1 link, 2 entities."
    assert lines[1] == f"Skipped {notes}/empty.md: no text"
    assert lines[2].startswith("Skipped 1 file (.png)")


def test_suggest_uses_the_sample_when_no_index_is_named(sidelight):
    out = sidelight("suggest", EXAMPLE_DRAFT).out
    assert "Milkweed" in out and "Passages: Migration" in out


def test_json_has_every_field_even_when_empty(sidelight, write_notes):
    answer = json.loads(
        sidelight("suggest", write_notes({"sourdough.md": ""}) / "sourdough.md", "--json").out
    )
    assert answer == {
        "status": "STATUS_COMPLETE",
        "collection": "sample",
        "mentions": [],
        "topics": [],
        "sections": [],
        "headings": [],
        "missing": [],
    }


def test_the_file_gives_the_draft_its_title(sidelight, write_notes):
    out = sidelight(
        "suggest", write_notes({"sourdough.md": "## History\n\n## Uses"}) / "sourdough.md"
    ).out
    assert out.startswith("Sourdough, with") and "Yeast" in out


def test_a_draft_that_is_in_the_collection_is_not_offered_to_itself(sidelight):
    answer = json.loads(
        sidelight("suggest", COLLECTION / "butterflies" / "milkweed.md", "--json").out
    )
    sources = {
        passage["source"] for section in answer["sections"] for passage in section["passages"]
    }
    assert sources and "Milkweed" not in sources


def test_a_draft_can_come_from_standard_input(index):
    done = subprocess.run(
        [sys.executable, "-m", "sidelight", "suggest", "-"],
        input=b"# Kubernetes pods",
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"") and b"does not cover" in done.stdout


def test_a_collections_text_cannot_drive_the_terminal(
    sidelight, write_lines, write_notes, tmp_path
):
    lines = [{"id": 0, "title": "Goose [red]", "text": "The snow goose \x1b[2J flies [bold]south."}]
    lines += [{"id": n, "text": f"Cheese w{n}."} for n in range(1, 9)]
    sidelight("build", write_lines(lines), "--index", tmp_path / "index")
    out = sidelight(
        "suggest", write_notes({"a.md": "# Snow goose"}) / "a.md", "--index", tmp_path / "index"
    ).out
    assert "[bold]south" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build missing --index out", "missing: no such file or folder"),
        ("build empty --index out", "empty: the collection has no document with text"),
        ("build broken.jsonl --index out", "broken.jsonl, line 2: "),
        ("build a.md --index a.md", "a.md: not an index"),
        ("suggest missing.md", "missing.md: No such file"),
        ("suggest empty", "empty: Is a directory"),
        ("suggest binary.md", "binary.md: binary"),
        ("suggest a.md --index missing", "missing: no such index"),
        ("suggest a.md --index empty", "empty: not an index"),
        ("predict topics broken.jsonl", "broken.jsonl, line 2: "),
        (
            "predict passages broken.jsonl",
            "broken.jsonl, line 1: Object missing required field `path`",
        ),
        ("predict links a.md --method ppmi", "no such method"),
        ("train ppmi --index missing", "missing: no such index"),
        ("train ppmi --index missing --set size=3", "no setting 'size'"),
    ],
)
def test_bad_input_gets_one_line_with_the_file_and_the_cause(
    sidelight, write_notes, monkeypatch, arguments, message
):
    files = {
        "a.md": "Text.",
        "empty/.keep": "",
        "broken.jsonl": '{"id": 1, "text": "a"}\n{',
        "binary.md": bytes(range(256)),
    }
    monkeypatch.chdir(write_notes(files))
    outcome = sidelight(*arguments.split())
    assert message in outcome.failure and "\n" not in outcome.failure and not outcome.out


def test_predict_prints_a_run_and_ends_with_its_time(sidelight, write_lines, suggest):
    text = "The monarch caterpillar eats milkweed."
    texts = write_lines([{"id": "t", "text": text}, {"id": "empty", "text": ""}])
    topics = sidelight("predict", "topics", texts)
    first, empty = map(json.loads, topics.out.splitlines())
    assert first["topics"][:3] == [topic.entity for topic in suggest(text).topics[:3]]
    assert empty == {"id": "empty", "topics": []}
    assert list(json.loads(topics.err.splitlines()[-1])) == ["ms_per_task"]
    assert [29, 37, "Milkweed"] in json.loads(
        sidelight("predict", "links", texts).out.splitlines()[0]
    )["links"]


def test_predict_writes_passages_as_a_run_of_either_kind(sidelight, write_lines):
    paths = write_lines(
        [{"id": "a b", "path": ["Monarch butterfly", "Migration"]}, {"id": "none", "path": []}]
    )
    ranked = json.loads(sidelight("predict", "passages", paths).out.splitlines()[0])["passages"]
    trec = [
        line.split() for line in sidelight("predict", "passages", paths, "--trec").out.splitlines()
    ]
    assert [fields[2] for fields in trec] == ranked and ranked[0].startswith("butterflies/")
    assert (trec[0][:2], trec[0][3], trec[0][5]) == (["a%20b", "Q0"], "1", "sidelight-default")
