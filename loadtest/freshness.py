"""With `serve --watch`, the seconds from saving one note to seeing it in an open draft."""

import argparse
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "deploy"))

from drafts import begun, documents_in
from processes import Server
from sidelight.builder.build import build
from sidelight.builder.sample import EXAMPLE_DRAFT
from sidelight.client import Client

WORDS = 400  # in a note


def write_notes(folder: Path, source: str, count: int) -> None:
    folder.mkdir()
    for number, document in enumerate(islice(cycle(documents_in(source)), count)):
        (folder / f"{number}.md").write_text(begun([document], WORDS)[0], encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default="", help="of the notes' text; by default, the sample")
    parser.add_argument("--notes", type=int, default=2000)
    parser.add_argument("--changes", type=int, default=5)
    options = parser.parse_args()
    example = EXAMPLE_DRAFT.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        notes, index = Path(scratch, "notes"), Path(scratch, "index")
        write_notes(notes, options.source, options.notes)
        (note := notes / "changing.md").write_text(example, encoding="utf-8")
        build([notes], index)
        server = Server(Path(scratch), index=index, watch=True)
        try:
            with Client(server.wait_until_ready().address) as client:
                editor = client.edit("draft", f"{example}\n## Quokka sightings\n\n")
                editor.focus(len(editor.text))
                for change in range(options.changes):
                    editor.wait()
                    news = f"Quokka sightings near the monarch butterfly number {1000 + change}."
                    began = time.monotonic()
                    note.write_text(f"{example}\n## Quokka sightings\n\n{news}\n", encoding="utf-8")
                    editor.wait(lambda latest, news=news: news in str(latest.sections), 300)
                    print(f"{time.monotonic() - began:.1f} s", flush=True)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
