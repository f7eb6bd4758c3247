"""Prints the seconds until a changed note shows in suggestions, and a deleted one is gone.

update.py ARTICLES [NOTES]    ARTICLES is a collection, such as wiki/train; NOTES is 2,000
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

import regex

from processes import Server
from sidelight.client import Client
from sidelight.documents.model import Document
from sidelight.documents.sources.reader import Reading, read_sources

SAVES = 4
NEWS = "The zorvane moth overwinters in quillet caves, where it feeds on drossel lichen."
DRAFT = "# Zorvane moth\n\nThe zorvane moth lives in quillet caves.\n\n## Drossel lichen\n"


def markdown(document: Document) -> str:
    """The whole article, with its headings, and its links as wikilinks."""
    blocks, above = [f"# {document.title}"], ()
    for paragraph in document.paragraphs:
        if paragraph.headings not in (above, ()):
            blocks.append(f"#{'#' * len(paragraph.headings)} {paragraph.headings[-1]}")
        above, text = paragraph.headings, paragraph.text
        for link in reversed(paragraph.links):
            anchor = text[link.start : link.end]
            text = f"{text[: link.start]}[[{link.target}|{anchor}]]{text[link.end :]}"
        blocks.append(text)
    return "\n\n".join(blocks) + "\n"


def sidelight(*arguments: object) -> tuple[str, float]:
    began = time.monotonic()
    command = [sys.executable, "-m", "sidelight", *map(str, arguments)]
    return subprocess.check_output(command, text=True), time.monotonic() - began


def step(name: str, home: Path, is_expected: bool) -> None:
    _, building = sidelight("build", home / "notes", "--index", home / "index")
    answer, asking = sidelight("suggest", home / "draft.md", "--index", home / "index", "--json")
    passages = [
        p["text"] for section in json.loads(answer)["sections"] for p in section["passages"]
    ]
    if any(NEWS in text for text in passages) != is_expected:
        sys.exit(f"{name}: the new paragraph is {'missing' if is_expected else 'still there'}")
    print(f"| {name} | {building:.1f} | {asking:.1f} | {building + asking:.1f} |", flush=True)


def watched(home: Path, note: Path) -> None:
    """With `serve --watch`, from saving the note to its news in an open draft."""
    server, before, seconds = Server(home, index=home / "index", watch=True), note.read_text(), []
    try:
        with Client(server.wait_until_ready().address) as client:
            editor = client.edit("draft", DRAFT)
            editor.focus(len(DRAFT))
            for number in range(1000, 1000 + SAVES):
                editor.wait()
                news, began = f"{NEWS} It was seen {number} times.", time.monotonic()
                note.write_text(f"{before}\n{news}\n")
                editor.wait(lambda latest, news=news: news in str(latest.sections), 300)
                seconds.append(time.monotonic() - began)
    finally:
        server.stop()
    # The first save waits for the build with which a watching server begins.
    print(f"| One note changed, with `serve --watch` | | | {median(seconds[1:]):.1f} |")


def main(articles: str, count: str = "2000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home, notes, words = Path(scratch), [], 0
        (home / "notes").mkdir()
        (home / "draft.md").write_text(DRAFT)
        for document in islice(read_sources([Path(articles)], Reading()), int(count)):
            name = regex.sub(r"\W+", " ", f"{document.title:.50} {document.id:.20}").strip()
            notes.append(home / "notes" / f"{name}.md")
            notes[-1].write_text(markdown(document), encoding="utf-8")
            words += sum(len(paragraph.text.split()) for paragraph in document.paragraphs)
        print(f"{len(notes):,} notes, {words:,} words\n")
        print("| Step | Build, s | Suggest, s | Both, s |\n|---|---|---|---|")
        step("First build", home, is_expected=False)
        step("Nothing changed", home, is_expected=False)
        with notes[len(notes) // 2].open("a", encoding="utf-8") as note:
            note.write(f"\n{NEWS}\n")
        step("One note changed", home, is_expected=True)
        notes[len(notes) // 2].unlink()
        step("That note deleted", home, is_expected=False)
        watched(home, notes[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
