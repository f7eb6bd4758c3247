"""The part of a build that goes word by word in Python, and so runs in worker processes."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import msgspec
import numpy as np

from sidelight.documents.model import Paragraph
from sidelight.documents.words import split, split_with_spans
from sidelight.index.types import Ints

NEARBY = 16  # characters, enough for the word beside a link
LINK_COLUMNS = ("paragraph", "target", "kind", "anchor", "offset", "before", "after")
_PARAGRAPH = msgspec.msgpack.Decoder(Paragraph)


class Numbering(defaultdict[str, int]):
    """Gives each new text the next number."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, texts: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, texts), np.int32, len(texts))


class Growing:
    """Lists of numbers, end to end."""

    def __init__(self) -> None:
        self.sizes, self.items = array("i"), array("i")

    def add(self, texts: Iterable[str], numbering: Numbering) -> None:
        items = list(map(numbering.__getitem__, texts))
        self.sizes.append(len(items))
        self.items.fromlist(items)

    def extend(self, sizes: "Ints | array[int]", items: Ints) -> None:
        self.sizes.frombytes(np.asarray(sizes, np.int32).tobytes())
        self.items.frombytes(items.tobytes())


@dataclass(frozen=True)
class Batch:
    """Some documents. Their paragraphs, words, labels and targets are numbered among themselves."""

    words: list[str]
    labels: list[str]
    targets: list[str]
    tokens: Growing  # of each paragraph, as words
    headings: Growing  # and as labels
    links: "array[int]"  # rows of LINK_COLUMNS


def tokenise(documents: list[list[bytes]]) -> Batch:
    """Each document is its paragraphs, in MessagePack."""
    words, labels, targets = Numbering(), Numbering(), Numbering()
    texts: list[str] = []
    headings, links = Growing(), array("i")
    for packed in documents:
        offset = 0
        for paragraph in map(_PARAGRAPH.decode, packed):
            text = paragraph.text
            headings.add(paragraph.headings, labels)
            for link in paragraph.links:
                start, end = link.start, link.end
                place = len(texts), targets[link.target], link.kind, labels[text[start:end]]
                before = words[_last_token(text[max(start - NEARBY, 0) : start])]
                after = words[_first_token(text[end : end + NEARBY])]
                links.extend((*place, offset + start, before, after))
            texts.append(text)
            offset += len(text)
    tokens = tokens_of(texts, words)
    return Batch(list(words), list(labels), list(targets), tokens, headings, links)


def tokens_of(texts: Iterable[str], words: Numbering) -> Growing:
    """No token holds a space, so what stands between spaces is split once, however often used."""
    chunks, chunked, tokens = Numbering(), Growing(), Growing()
    for text in texts:
        chunked.add(text.split(" "), chunks)
    found, starts, _ = split_with_spans(" ".join(chunks))
    edges = np.searchsorted(starts, np.cumsum([0, *(len(chunk) + 1 for chunk in chunks)]))
    used = np.asarray(chunked.items)
    sizes = np.diff(edges)[used]
    ends = np.cumsum(sizes)
    places = np.arange(sizes.sum()) + np.repeat(edges[used + 1] - ends, sizes)
    of_texts = np.diff(ends[np.cumsum(chunked.sizes) - 1], prepend=0)
    tokens.extend(of_texts, words.of(found)[places])
    return tokens


def _last_token(text: str) -> str:
    return (_split(text.rstrip(" ").rpartition(" ")[2]) or split("\n" + text))[-1]


def _first_token(text: str) -> str:
    return (_split(text.lstrip(" ").partition(" ")[0]) or split(text + "\n"))[0]


_split = lru_cache(1 << 14)(split)
