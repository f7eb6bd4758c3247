"""Drafts in formats other than Markdown."""

import json

import pytest

from page_files import paragraph, run, word_file
from sidelight.cli.drafts import text_of
from sidelight.cli.saves import saves

LEAD = "The monarch butterfly lays its eggs on "


def word(heading="Migration"):
    link = f'<w:hyperlink r:id="0">{run("one weed")}</w:hyperlink>'
    body = paragraph(run("Monarch butterfly"), "Titel") + paragraph(run(LEAD) + link + run("."))
    body += paragraph(run(heading), "berschrift1")
    return word_file(body, ["https://en.wikipedia.org/wiki/Milkweed"])


DRAFTS = {
    "draft.DOCX": word(),
    "draft.html": f"<h1>Monarch butterfly</h1><p>{LEAD}<a href=milkweed.html>one weed</a>."
    "<h2>Migration</h2>".encode(),
    "monarch-butterfly.wiki": f"{LEAD}[[milkweed|one weed]].\n== Migration ==\n".encode(),
}


@pytest.mark.parametrize("name", DRAFTS)
def test_a_draft_keeps_its_headings_and_links_and_offsets_count_in_the_shown_text(
    sidelight, tmp_path, name
):
    (file := tmp_path / name).write_bytes(DRAFTS[name])
    answer = json.loads(sidelight("suggest", file, "--json").out)
    text = sidelight("suggest", file, "--show-text").out
    mentions = {text[each["start"] : each["end"]]: each["entity"] for each in answer["mentions"]}
    assert mentions["one weed"] == "Milkweed"
    assert "Milkweed" not in [topic["entity"] for topic in answer["topics"]]
    assert answer["sections"][-1]["headings"] == ["Migration"]


def test_offsets_in_plain_text_count_in_the_file_itself(sidelight, tmp_path):
    text = f"Monarch butterfly\r\n\r\n\t<{LEAD}\r\n\tmilkweed.\r\n\r\nMigration\r\n"
    (file := tmp_path / "draft.txt").write_bytes(text.encode())
    answer = json.loads(sidelight("suggest", file, "--json").out)
    mentions = {each["entity"]: text[each["start"] : each["end"]] for each in answer["mentions"]}
    assert mentions["Milkweed"] == "milkweed"
    assert answer["sections"][-1]["headings"] == ["Migration"]


def test_each_save_of_a_word_file_is_read_and_a_broken_one_is_named(tmp_path):
    (file := tmp_path / "draft.docx").write_bytes(word())
    news = filter(None, saves(file, text_of))
    assert "## Migration" in next(news)
    file.write_bytes(word()[:100])
    assert str(next(news)) == f"{file}: not a whole Word (.docx) file"
    file.write_bytes(word("Diet"))
    assert "## Diet" in next(news)
