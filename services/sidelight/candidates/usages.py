"""Of the sentences that name an entity with no page, finds the one that best explains it.

The wording that it looks for is English. In other languages, place and length decide.
"""

import re
from dataclasses import dataclass

import numpy as np

from sidelight.candidates.graph import Graph
from sidelight.documents.model import Paragraph
from sidelight.documents.sentences import is_whole, sentence_around
from sidelight.documents.words import without_qualifier
from sidelight.index.arrays import best
from sidelight.index.store import Store
from sidelight.index.types import Ints

SKIMMED, READ = 80, 5  # paragraphs
_ASIDE = r'"?(?: \([^()]{1,80}\))?'
_IS = r" (?:(?:is|was|are|were) (?:an?|the|one of|any|among the)|refers to|consists of|means) "
_APPOSITION = (
    r", (?:an?|one of|which (?:is|was|are)|who (?:is|was) (?:an?|the)"
    r"|the \w+ (?:\w+ )?(?:of|that|who)) "
)
IS, APPOSITION = re.compile(_ASIDE + _IS), re.compile(_ASIDE + _APPOSITION)
EXPLAINS = re.compile(f"s?{_ASIDE}(?:{_IS}|{_APPOSITION}|: [A-Z])".encode())
GLOSS = re.compile(r'"? \((?:an?|the) ')
ARE = re.compile(_ASIDE + r" (?:is|are) ")
CALLED = re.compile(r'(?:known as|called|termed) (?:an? |the )?["“]?$')
ROLE = re.compile(
    r"\b(?:[a-z]{3,}(?:ist|ian|er|or)|poet|critic|(?:city|town|island) of"
    r"|magazine|novel|film|band) $"
)
PRESENT = re.compile(r" (?:is|are|has|have|can|which) ")
OPENER = re.compile(r"\W?(?:(?:The|An?) )?\W?")
LEANS_BACK = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Tt]hey|[Hh]is|[Hh]er|him|them|[Tt]his|[Tt]hese|also|again|later|another"
    r"|It|Its|Their|However|But|Meanwhile|Another|[Tt]he (?:album|song|film|episode|game|storm))\b"
)


@dataclass(frozen=True, order=True)
class Usage:
    rating: float
    sentence: str
    paragraph: int
    words: str  # that name the entity there


def best_usage(entity: int, name: str, source: int, graph: Graph, store: Store) -> Usage | None:
    holders = graph.paragraph_mentioners[entity]
    holders = holders[store.document_of[holders] != source]
    holders, column = holders[:: len(holders) // 2000 + 1], np.array([entity])
    links = graph.paragraph_links.lookup(holders, column)[:, 0]
    # A document that says much of the entity explains it better than one that names it once.
    documents = store.document_of[holders]
    weights = np.log1p(graph.mentions.lookup(documents, column)[:, 0])
    weights /= weights.max(initial=0) + 1e-9
    worth = 2 * weights + 2.6 * links
    skimmed = best(worth + 1e-3, SKIMMED)
    explaining = _explaining(holders[skimmed], without_qualifier(name), store)
    usages = [
        Usage(rating + worth[at], sentence, int(holders[at]), words)
        for at in dict.fromkeys([*skimmed[explaining][:4], *skimmed[:READ]])
        for rating, sentence, words in _rated(store.paragraph(holders[at]), name)
    ]
    return max(usages, default=None)


def _explaining(paragraphs: Ints, name: str, store: Store) -> list[int]:
    """The places of those that seem to define the name. Their bytes are read, to save decoding."""
    packed, tail, places = store.paragraphs, name[1:].encode(), []  # in either case
    stored, starts, ends = (
        packed.items.data,
        packed.starts[paragraphs],
        packed.starts[paragraphs + 1],
    )
    for place, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        text = bytes(stored[start:end])
        if (at := text.find(tail)) >= 0 and EXPLAINS.match(text, at + len(tail)):
            places.append(place)
    return places


def _rated(paragraph: Paragraph, name: str) -> list[tuple[float, str, str]]:
    """The sentence that links the entity, or else names it."""
    text, written = paragraph.text, without_qualifier(name).lower()
    link = next((link for link in paragraph.links if link.target == name), None)
    first = link.start if link else text.lower().find(written)
    if first < 0:
        return []
    last = link.end if link else first + len(written)
    last += text.startswith("s", last)
    start, end = sentence_around(text, first)
    sentence, before, words = text[start:end].strip(), text[start:first].lstrip(), text[first:last]
    is_subject, is_a = bool(OPENER.fullmatch(before)), bool(IS.match(text, last))
    # Mostly from a fit to Wikipedia: how near each sentence is to the entity's real opening.
    rating = (
        1.7 * is_a
        + is_subject * (0.7 + 4 * is_a + 3.3 * bool(ARE.match(text, last)))
        + 3 * bool(APPOSITION.match(text, last) or GLOSS.match(text, last))
        + 3 * bool(CALLED.search(before[-20:]))
        + 3 * bool(words.istitle() and ROLE.search(before[-30:]))
        + 8 * (first == 0 and text.startswith(": ", last))  # an entry of a glossary
        + 0.8 * bool(PRESENT.search(sentence))
        - 1.5 * (not is_subject and bool(IS.search(before)))  # it defines something else
        - 0.5 * min(len(LEANS_BACK.findall(sentence)), 3)
        - 4 * (not is_whole(sentence))
        - (max(140 - len(sentence), len(sentence) - 280, 0) * 1.7 + min(len(before), 150) / 3) / 100
    )
    return [(rating, sentence, words)]
