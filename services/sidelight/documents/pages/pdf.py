"""Reads a PDF's text. A PDF holds only lines, so paragraphs and headings are told by their look."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import regex

from sidelight.documents.draft import Draft
from sidelight.documents.pages.flow import SECTION_NUMBER, Flow, Gap
from sidelight.documents.pages.pdflines import BROKEN_WORD, Line, read_lines
from sidelight.errors import BadInputError

LARGER = 1.12  # than the body's type, for a heading
LONGEST_HEADING = 150
EDGE_LINES = 2  # at the top and at the foot of a page, which may be running heads
PAGE_NUMBER = regex.compile(r"(?i)\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*")
CONTENTS_ENTRY = regex.compile(r"(?:\. ?){5}\s*\w{1,5}$", regex.REVERSE)
BULLET = regex.compile(r"[•◦▪■●‣⁃\uf0a7\uf0b7]\s*|[–*-]\s+")
NUMBERED = regex.compile(r"\(?(?:\d{1,2}|[a-z])[.)]\s")
SENTENCE_END = regex.compile(r"[.!?:。！？][\"'”’)\]]*\d{0,2}$", regex.REVERSE)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}。，、]")
LIGATURE = regex.compile(r"[\ufb00-\ufb06]")
WORD = regex.compile(r"\p{L}++(?:-\p{L}++)*+")


def read_pdf(data: bytes) -> Draft:
    lines = read_lines(data)
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    lines = [k for k in _without_running_heads(lines, body) if not CONTENTS_ENTRY.search(k.text)]
    words = {word for line in lines for word in WORD.findall(line.text.lower())}
    if not words:
        raise BadInputError("this PDF has no text; if it is a scan, run OCR on it first")
    paragraphs = [(each, _joined(each, words)) for each in _paragraphs(lines)]
    looks = [_heading_look(each, text, body) for each, text in paragraphs]
    ranks = sorted(set(filter(None, looks)), reverse=True)
    has_title = bool(ranks) and looks.count(ranks[0]) == 1
    levels = {look: min(level, 6) for level, look in enumerate(ranks, 1)}
    flow, title, was_item = Flow(), "", False
    for ((first, *_), text), look in zip(paragraphs, looks, strict=True):
        flow.anchor = f"page={first.page}"
        bullet = BULLET.match(text)
        is_item = bool(bullet or NUMBERED.match(text))
        if has_title and look == ranks[0] and first.page == 1:
            title = text
        elif look:
            flow.heading(text, levels[look] + 1)
        else:
            if is_item and not was_item:
                flow.open_list()
            flow.gap(Gap.LINE if is_item else Gap.BLOCK)
            flow.write(text[bullet.end() :] if bullet else text)
        was_item = is_item
    return flow.draft(title)


def _without_running_heads(lines: Sequence[Line], body: float) -> list[Line]:
    """They stand at a page's edge, at a height where the words, but for numbers, mostly repeat."""
    rows: dict[int, list[Line]] = defaultdict(list)
    dropped: set[Line] = set()
    for _, on_page in groupby(lines, lambda line: line.page):
        page = list(on_page)
        heights = sorted({round(line.base) for line in page})
        for line in page:
            if round(line.base) in heights[:EDGE_LINES] + heights[-EDGE_LINES:]:
                rows[round(line.base)].append(line)
            is_outermost = round(line.base) in (heights[0], heights[-1])
            if is_outermost and PAGE_NUMBER.fullmatch(line.text):
                dropped.add(line)
    pages = lines[-1].page if lines else 0
    for row in rows.values():
        small = [line for line in row if line.size < body * LARGER or len(row) >= pages > 2]
        wordings = [regex.sub(r"[\d\W]+", "", line.text) for line in small]
        counts = Counter(wordings)
        repeated = [k for k, words in zip(small, wordings, strict=True) if counts[words] > 1]
        if len(repeated) >= max(len(small) / 2, pages / 5):
            dropped.update(small if len(repeated) > 2 else repeated)
    return [line for line in lines if line not in dropped]


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[Line]]:
    steps = Counter(
        round((above.base - line.base) / line.size, 1)
        for above, line in pairwise(lines)
        if line.size and 0.8 < (above.base - line.base) / line.size < 2.6
        if not SENTENCE_END.search(above.text) and line.text[0].islower()
    )
    leading = max(steps, key=steps.__getitem__, default=1.3)
    start = 0
    for number in range(1, len(lines)):
        near = lines[max(number - 3, 0) : number + 3]
        width = max(line.right - line.left for line in near)
        if _parts(lines[number - 1], lines[number], leading, width, number - start == 1):
            yield list(lines[start:number])
            start = number
    yield list(lines[start:])


def _parts(above: Line, line: Line, leading: float, width: float, is_first: bool) -> bool:
    """Whether a paragraph ends between two lines. `is_first` says that one began with the upper."""
    if above.text.endswith(BROKEN_WORD) and line.text[0].islower():
        return False
    has_ended, step = bool(SENTENCE_END.search(above.text)), above.base - line.base
    is_open = not (has_ended or above.is_bold) and line.text[0].islower()
    if abs(above.size - line.size) > (0.15 if is_open else 0.08) * line.size:
        return True
    if BULLET.match(line.text) and (has_ended or line.text[0] != "–"):
        return True
    # The next word would have fitted on the upper line.
    word = (line.right - line.left) * len(line.text.split()[0]) / len(line.text)
    is_short = above.right - above.left + word + 2 * line.size < width
    if above.is_bold != line.is_bold and (is_short or has_ended) and not line.text[0].islower():
        return True
    if line.page != above.page or step < -line.size:  # the top of a page or of a column
        return (has_ended or is_short) and not line.text[0].islower()
    is_indented = line.left - above.left > 0.7 * line.size and not is_first
    starts_anew = is_short or is_indented or bool(NUMBERED.match(line.text))
    return step > (leading + 0.3) * line.size or (has_ended and starts_anew)


def _joined(lines: Sequence[Line], words: set[str]) -> str:
    parts = []
    for above, line in pairwise(lines):
        text = above.text
        if regex.search(rf"(?r)\p{{L}}[-\xad{BROKEN_WORD}]$", text[-2:]):
            start, end = WORD.findall(text.lower())[-1], WORD.match(line.text)
            parts.append(text[:-1] + "-" * (not end or _has_hyphen(start, end[0], words)))
        else:
            parts.append(text if UNSPACED.match(text[-1]) else text + " ")
    text = "".join(parts) + lines[-1].text.replace(BROKEN_WORD, "-")
    return LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def _has_hyphen(start: str, end: str, words: set[str]) -> bool:
    """Whether a word that a line's end broke has a hyphen of its own."""
    return start + end.lower() not in words and (
        f"{start}-{end.lower()}" in words or end[0].isupper() or "-" in start + end
    )


def _heading_look(lines: Sequence[Line], text: str, body: float) -> tuple[float, int] | None:
    """What sets a heading apart, such that a higher one sorts later; or None for other text."""
    size = lines[0].size
    is_bold = all(line.is_bold for line in lines) and size >= body - 0.5 and text[-1] not in ".:"
    is_label = len(text) <= LONGEST_HEADING and text[-1] not in ",;" and WORD.search(text)
    if not (is_label and (is_bold or size >= body * LARGER)):
        return None
    number = SECTION_NUMBER.match(text)
    return size, -number[0].strip(". ").count(".") if number else 0
