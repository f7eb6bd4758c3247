"""Makes collections of other sizes from wiki/train: a part of it, or it and respelled copies."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import smart_open

WORD = re.compile(r"((?<![\\\w])[A-Za-z]{4,})")  # never the letter of an escape in the JSON
RARE = 200  # uses. Commoner words are the language, and are the same in every copy
RESPELLED = 0.45  # of the rare words, in each copy


def lines_of(articles: list[Path]) -> Iterator[str]:
    for path in articles:
        with smart_open.open(path, encoding="utf-8") as lines:
            yield from lines


def write_share(articles: list[Path], one_in: int, folder: Path) -> None:
    with smart_open.open(folder / "part.jsonl.zst", "w", encoding="utf-8") as out:
        out.writelines(line for n, line in enumerate(lines_of(articles)) if n % one_in == 0)


def write_copies(articles: list[Path], times: int, folder: Path) -> None:
    """A respelled word keeps its length, so links keep their offsets. Their targets change too."""
    words = Counter(word for line in lines_of(articles) for word in WORD.findall(line))
    uses: Counter[str] = Counter()
    for word, count in words.items():
        uses[word.lower()] += count
    rare = [word for word in words if uses[word.lower()] < RARE]
    spellings = [_spellings(rare, copy) for copy in range(times)]
    paths = (folder / f"copy-{copy}.jsonl.zst" for copy in range(times))
    outs = [smart_open.open(path, "w", encoding="utf-8") for path in paths]
    for line in lines_of(articles):
        article = json.loads(line)
        name = article.pop("id")
        pieces = WORD.split(json.dumps(article, ensure_ascii=False)[1:])
        found = pieces[1::2]
        for copy, (out, spelling) in enumerate(zip(outs, spellings, strict=True)):
            pieces[1::2] = map(spelling.get, found, found)
            out.write(f'{{"id": "{name}-{copy}", {"".join(pieces)}\n')
    for out in outs:
        out.close()


def _spellings(rare: list[str], copy: int) -> dict[str, str]:
    """Shifts a word's first three letters, so that its forms still share a stem. Copy 0 is true."""
    shifted = "".join(abc[copy:] + abc[:copy] for abc in (ascii_lowercase, ascii_uppercase))
    shift = str.maketrans(ascii_lowercase + ascii_uppercase, shifted)
    return {
        word: word[:3].translate(shift) + word[3:]
        for word in rare
        if zlib.crc32(f"{copy}{word[:5].lower()}".encode()) % 100 < 100 * RESPELLED
    }
