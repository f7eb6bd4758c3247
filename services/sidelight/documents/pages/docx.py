"""Reads a Word file as it would look with all changes accepted and the comments hidden."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import regex

from sidelight.documents.draft import Draft
from sidelight.documents.pages.flow import Flow, Gap
from sidelight.documents.pages.officexml import DAMAGE, END, TEXT, Event, Package
from sidelight.documents.targets import NOWHERE, Destination, of_address
from sidelight.errors import BadInputError

# Deleted text, former formatting, a second copy for old readers, and guides to pronunciation.
NOT_TEXT = ("del", "moveFrom", "pPrChange", "rPrChange", "Fallback", "rt", "tabs")
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
APPARATUS = regex.compile(r"toc (?:\d|heading)|index \d|table of figures|source code")
HYPERLINK = regex.compile(r'\s*HYPERLINK\s+"([^"]+)"')
BODY_LEVEL = "9"
LONGEST_BOLD_HEADING = 80

Properties = dict[str, str]  # the `val` of each property of a style, a paragraph or a run


@dataclass
class _Paragraph:
    gap: Gap  # before it: narrower in a table
    in_table: bool = False
    properties: Properties = field(default_factory=dict)
    runs: list[tuple[str, Destination]] = field(default_factory=list)
    is_bold: bool = True

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs).strip()

    @property
    def level(self) -> int:
        level = self.properties.get("outlineLvl", BODY_LEVEL)
        return 0 if level == BODY_LEVEL else max(int(level) + 1, 0)

    @property
    def is_item(self) -> bool:
        return self.properties.get("numId", "0") != "0"


def read_docx(data: bytes, name: str) -> Draft:
    try:
        package = Package(data)
        main = package.related("", "officeDocument")
        styles = _styles(package.events(part)) if (part := package.related(main, "styles")) else {}
        addresses = {key: target for key, (_, target) in package.relations(main).items()}
        body = _Body(styles, addresses, posixpath.dirname(name))
        return _draft([each for each in body.read(package.events(main)) if each.text])
    except DAMAGE:
        raise BadInputError("not a whole Word (.docx) file") from None


def _styles(events: Iterable[Event]) -> dict[str, Properties]:
    """With what each inherits. Word names its own styles in English, whatever it shows."""
    styles: dict[str, Properties] = {}
    style: Properties = {}
    for tag, _, attributes in events:
        if tag == "style":
            style = styles.setdefault(attributes.get("styleId", ""), {})
        elif tag in ("name", "basedOn", "outlineLvl", "numId", "vanish"):
            value = attributes.get("val", "true")
            style[tag] = value.lower() if tag == "name" else value
            if tag == "name" and (heading := regex.fullmatch(r"heading ([1-9])", style[tag])):
                style["outlineLvl"] = str(int(heading[1]) - 1)
    for _ in range(5):
        styles = {key: styles.get(own.get("basedOn", ""), {}) | own for key, own in styles.items()}
    return styles


class _Body:
    def __init__(
        self, styles: dict[str, Properties], addresses: dict[str, str], folder: str
    ) -> None:
        self._styles, self._addresses, self._folder = styles, addresses, folder
        self._open = [_Paragraph(Gap.BLOCK)]  # a text box's paragraphs lie within another
        self._path: list[str] = []
        self._run: Properties = {}
        self._fields: list[str] = []  # the instruction of each that is open
        self._link, self._gap = NOWHERE, Gap.BLOCK

    def read(self, events: Iterable[Event]) -> Iterator[_Paragraph]:
        skipped = 0  # the depth of the element that is being passed over
        for tag, depth, attributes in events:
            if skipped:
                skipped = 0 if (tag, depth) == (END, skipped) else skipped
            elif tag in NOT_TEXT:
                skipped = depth
            elif tag == TEXT:
                self._characters(attributes[TEXT])
            elif tag != END:
                self._path.append(tag)
                self._start(tag, attributes)
            elif (ended := self._path.pop()) == "p":
                yield self._open.pop()
            elif ended in ("hyperlink", "fldSimple"):
                self._link = NOWHERE
            elif ended == "tbl":
                self._gap = Gap.BLOCK

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        value = attributes.get("val", "true")
        if len(self._path) == 1 and tag != "document":
            raise ValueError
        if tag == "p":
            in_table = "tc" in self._path
            self._open.append(_Paragraph(self._gap if in_table else Gap.BLOCK, in_table))
        elif tag in ("tr", "tc"):
            self._gap = max(self._gap, Gap.LINE if tag == "tr" else Gap.CELL)
        elif tag == "r":
            self._run = {}
        elif tag in ("pStyle", "outlineLvl", "numId"):
            self._open[-1].properties |= (
                self._styles.get(value, {}) if tag == "pStyle" else {tag: value}
            )
        elif tag in ("rStyle", "b", "vanish"):
            self._run |= self._styles.get(value, {}) if tag == "rStyle" else {tag: value}
        elif tag == "hyperlink":
            self._link = of_address(self._addresses.get(attributes.get("id", ""), ""), self._folder)
        elif tag == "fldSimple":
            self._link = self._field_link(attributes.get("instr", ""))
        elif tag == "fldChar" and attributes.get("fldCharType") == "begin":
            self._fields.append("")
        elif tag == "fldChar" and attributes.get("fldCharType") == "end":
            del self._fields[-1:]
        elif tag in CHARACTERS:
            self._write(CHARACTERS[tag])

    def _characters(self, text: str) -> None:
        if self._path[-1] == "t":
            self._write(text)
        elif self._path[-1] == "instrText" and self._fields:
            self._fields[-1] = (self._fields[-1] + text)[:4000]

    def _write(self, text: str) -> None:
        paragraph = self._open[-1]
        if _is_on(self._run.get("vanish", paragraph.properties.get("vanish"))):
            return
        in_field = self._fields and not self._link[0]
        paragraph.runs.append(
            (text, self._field_link(self._fields[-1]) if in_field else self._link)
        )
        if text.strip():
            paragraph.is_bold &= _is_on(self._run.get("b"))
            self._gap = Gap.WORD if "tc" in self._path else Gap.BLOCK

    def _field_link(self, instruction: str) -> Destination:
        match = HYPERLINK.match(instruction)
        return of_address(match[1], self._folder) if match else NOWHERE


def _is_on(value: str | None) -> bool:
    return value in ("true", "1", "on")


def _draft(paragraphs: list[_Paragraph]) -> Draft:
    flow, title, was_item = Flow(), "", False
    has_styles = any(paragraph.level for paragraph in paragraphs)
    for paragraph in paragraphs:
        style, text = paragraph.properties.get("name", ""), paragraph.text
        if APPARATUS.fullmatch(style):
            continue
        if style == "title" and not title:
            title = text
        elif level := paragraph.level or (0 if has_styles else _level_by_look(paragraph)):
            flow.heading(text, level)
        else:
            if paragraph.is_item and not was_item and not paragraph.in_table:
                flow.open_list()
            flow.gap(min(paragraph.gap, Gap.LINE if paragraph.is_item else Gap.BLOCK))
            for run in paragraph.runs:
                flow.write(*run)
        was_item = paragraph.is_item
    return flow.draft(title)


def _level_by_look(paragraph: _Paragraph) -> int:
    """Many writers make a heading by making a line bold."""
    is_label = len(paragraph.text) <= LONGEST_BOLD_HEADING and paragraph.text[-1] not in ".:,!"
    is_plain = not (paragraph.is_item or paragraph.in_table)
    return 2 if paragraph.is_bold and is_label and is_plain else 0
