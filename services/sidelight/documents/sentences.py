"""Where sentences end."""

import regex

ABBREVIATIONS = (
    r"\p{Lu}|Mrs?|Ms|Dr|St|Mt|Jr|Sr|No|Co|Inc|Ltd|Gen|Lt|Col|Rev|vs?|ca?|e\.g|i\.e"
    r"|z|z\.B|d\. ?h|u\. ?a|bzw|vgl|sog|Nr|Mio|т\. ?е|т\. ?нар|напр|проф|гр|[Сс]в"
)
# German writes "the 19th century" and "on 3 May" with a full stop.
ORDINAL = r"(?<=\b(?:am|dem|den|des|der|vom|zum|[Ii]m) \d\d?)"
SENTENCE_END = regex.compile(
    rf"(?=[.!?])(?<!\b(?:{ABBREVIATIONS}))(?!{ORDINAL})"
    r"[.!?][\"'“”’«»)]*(?=\s+[\"'“‘„«»¿¡(]?[\p{Lu}\p{Lo}\p{N}])"
    r"|[。！？।؟։][”’」』）]*|.(?=\n)"
)
_LAST_END = regex.compile(SENTENCE_END.pattern, regex.REVERSE)
SHORTEST = 25  # bytes, since a Chinese character says as much as three letters


def is_whole(sentence: str) -> bool:
    """Not a caption, a label or a question."""
    is_closed = sentence.rstrip("\"'“”’«»」』）)").endswith(tuple(".!。！।։"))
    return is_closed and len(sentence.encode(errors="replace")) >= SHORTEST


def sentence_around(text: str, place: int) -> tuple[int, int]:
    before, after = _LAST_END.search(text, 0, place + 1), SENTENCE_END.search(text, place)
    start = before.end() if before and before.end() <= place else 0
    return start, after.end() if after else len(text)


def sentence_ends(text: str) -> list[int]:
    return [*(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
