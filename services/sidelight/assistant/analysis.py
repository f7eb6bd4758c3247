"""What the linker finds in one stretch of a draft."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from sidelight.assistant.context import Summary
from sidelight.documents.draft import Stretch
from sidelight.documents.language import Language
from sidelight.documents.model import Mention
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import among, best, ordered, places_in
from sidelight.index.rows import starts_of
from sidelight.index.table import ABSENT
from sidelight.index.types import Floats, Ints
from sidelight.linker.api import Linker, ResolveRequest, ResolveResponse, SpotRequest

ARTICLE = regex.compile(r"^(?:the|an?) ", regex.IGNORECASE)
LINK_CONFIDENCE = 0.3  # gives the best F1 against Wikipedia's authors
PLAIN_NAME = 0.3  # the share of the documents with the phrase that link it so
LIKELY = 0.1
LATER_OFFSET = 300  # characters; the linker takes a name at the very start for the subject's


@dataclass(frozen=True, eq=False)
class Resolution:
    mentions: list[Mention]  # with offsets in the stretch's source
    entities: Ints


class Analysis:
    """Paragraph 0 is the title, and paragraph i + 1 is the stretch's block i."""

    def __init__(
        self,
        stretch: Stretch,
        title: str,
        opens: bool,
        linker: Linker,
        language: Language,
        source: str = "",
        to_resolve: bool = True,
    ) -> None:
        """`opens` says that the stretch is the draft's first."""
        self.blocks, self._title, self._opens = stretch.blocks, title, opens
        self._language = language
        self._links = [(n, link) for n, block in enumerate(self.blocks, 1) for link in block.links]
        paragraphs = [title, *(block.prose for block in self.blocks)]
        found = linker.spot(
            SpotRequest(paragraphs, [k.target for _, k in self._links], source, to_resolve)
        )
        self.spots, self.terms = found.spots, found.terms
        self._linked, self._link_names = found.named, found.names
        self.starts = starts_of([len(paragraph) + 1 for paragraph in paragraphs])
        self.doubtful = ordered(self.spots.entity[(self.spots.entity >= 0) & to_resolve])

    @cached_property
    def subject(self) -> Ints:
        """The entity that the title plainly names, if there is one."""
        spots, shares = self.spots, self._as_subject * (self.spots.paragraph == 0)
        chosen = best(shares, 1)
        # A long name's several meanings are mostly one thing under several spellings.
        is_long_name = shares.sum() > 0.85 and " " in self._title and spots.names_it[chosen].all()
        return np.take(spots.entity, chosen[: int(is_long_name or shares.max(initial=0) > 0.7)])

    def summary(self, section: range = range(0)) -> Summary:
        """`section` holds the paragraphs at the cursor."""
        spots, known, is_linked = self.spots, self.spots.entity >= 0, self._linked != ABSENT
        linked = self._linked[is_linked]
        holders = np.array([paragraph for paragraph, _ in self._links], np.int64)[is_linked]
        paragraph = np.append(spots.paragraph[known], holders)
        signals = np.zeros((3, len(paragraph)), np.float32)
        signals[0] = np.append(spots.prior[known], np.ones(len(linked)))
        signals[1] = signals[0] * ((section.start <= paragraph) & (paragraph < section.stop))
        signals[2, : known.sum()] = self._as_subject[known]
        headings = [
            (n, block.text.strip()) for n, block in enumerate(self.blocks, 1) if block.level
        ]
        says_title = self._opens and headings[:1] == [(1, self._title)]
        return Summary(
            terms=self.terms.items[self.terms.starts[1 + says_title] :],
            entities=np.append(spots.entity[known], linked),
            signals=signals,
            counts=np.ones(len(paragraph)),
            covered=np.append(spots.entity[spots.names_it], linked),
            headings=keys_of([self._language.fold(text) for _, text in headings[says_title:]]),
            heading_terms=[frozenset(self.terms[n].tolist()) for n, _ in headings[says_title:]],
        ).condensed()

    def section_at(self, block: int) -> range:
        """The paragraphs of that block and up to three before it, back to their heading."""
        first = block
        while first > 0 and not self.blocks[first].level and block - first < 3:
            first -= 1
        return range(first + 1, block + 2) if block >= 0 else range(0)

    def terms_in(self, paragraphs: range) -> Keys:
        starts = self.terms.starts
        return self.terms.items[starts[paragraphs.start] : starts[paragraphs.stop]]

    def resolve_request(
        self, support: Floats, subject: Ints, least_confidence: float | None
    ) -> ResolveRequest:
        """With a confidence, it asks only for mentions that are worth a link."""
        spots = self.spots
        offset = self.starts[spots.paragraph] + spots.start
        offset += (spots.paragraph > 0) * (0 if self._opens else LATER_OFFSET)
        padded = np.vstack([support, np.zeros((1, support.shape[1]), np.float32)])
        # Articles never link their own subject, so the classifier cannot learn that it is meant.
        certain = among(spots.entity, subject) & (spots.names_it | (spots.prior > 0.01))
        of_spots = padded[places_in(spots.entity, self.doubtful)]
        least = (LINK_CONFIDENCE, PLAIN_NAME) if least_confidence is None else (least_confidence,)
        return ResolveRequest(spots, offset, of_spots, certain, *least)

    def likely(self) -> Resolution:
        """The entities that it probably mentions, for when no one asks where."""
        entities = np.append(self._linked, self.spots.entity[self.spots.prior >= LIKELY])
        return Resolution([], entities[entities >= 0])

    def resolution(self, resolved: ResolveResponse) -> Resolution:
        """The writer's links, and the linker's mentions outside them."""
        in_link = np.zeros(self.starts[-1], bool)
        found = []
        for (paragraph, link), name in zip(self._links, self._link_names, strict=True):
            in_link[self.starts[paragraph] :][link.start : link.end] = True
            found += [(paragraph, link.start, link.end, name, 1.0)] if name else []
        spots, rows = self.spots, resolved.rows
        columns = (spots.paragraph[rows], spots.start[rows], spots.end[rows], resolved.confidence)
        for name, paragraph, start, end, confidence in zip(
            resolved.names, *(column.tolist() for column in columns), strict=True
        ):
            is_linked = self._links and in_link[self.starts[paragraph] :][start:end].any()
            if paragraph and not is_linked:
                found.append((paragraph, start, end, name, confidence))
        mentions = []
        for paragraph, start, end, name, confidence in sorted(found):
            block = self.blocks[paragraph - 1]
            span = block.source_span(start, end)
            mentions.append(Mention(*span, name or block.text[start:end], confidence, not name))
        entities = np.append(self._linked, spots.entity[rows])
        return Resolution(mentions, entities[entities >= 0])

    @cached_property
    def _as_subject(self) -> Floats:
        """The meanings of the longest name in the title, or else at the very start of the text."""
        spots, title = self.spots, self._title
        leads = spots.paragraph == 0 if title else (spots.paragraph == 1) & (spots.start < 5)
        leads &= (spots.names_it | (spots.prior > 0.05)) & (bool(title) or self._opens)
        length = (spots.end - spots.start) * leads
        weights = (spots.prior + 1e-3) * (leads & (length == length.max(initial=0)))
        fit = np.minimum(length / (len(ARTICLE.sub("", title)) or 12), 1)
        return np.asarray(weights / (weights.sum() + 1e-9) * fit, np.float32)
