"""Expands wikitext's double brackets: links become marked anchors, and templates their text."""

import mwparserfromhell
import regex
from mwparserfromhell.nodes import ExternalLink, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from sidelight.documents.wiki import templates
from sidelight.documents.wiki.pagenames import PageNames
from sidelight.documents.wiki.wikitags import CUT, SEAM
from sidelight.errors import BadInputError

# The parser takes quadratic time on open brackets, so it sees only short, closed stretches.
LONGEST_STRETCH = 5_000
DEEPEST_BRACKET = 40

# A link in expanded text: the number of its target, and then its anchor.
ANCHOR = regex.compile(r"\x03(\d+)\x04([^\x03-\x05]*+)\x05")
BRACKET = regex.compile(r"\{\{|\}\}|\[\[(?=[^\[\]|\n]{1,300}+(?:\||\]\]))|\]\]")
STRAY = regex.compile(r"\{\{+|\}\}+|\[\[+|\]\]+")
# Most stretches are a plain link or a template that shows nothing, and need no parser.
PLAIN_LINK = regex.compile(r"\[\[([^\[\]{}<>|\n]++)(?:\|([^\[\]{}<>]*+))?\]\]")
TEMPLATE_NAME = regex.compile(r"\{\{([\w\s-]++)[|}]")
PARAMETER = regex.compile(r"\{\{\{[^{}]*+\}\}\}")
WEB_LINK = regex.compile(
    r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]++ *+((?:[^\[\]\n]++|\[\[[^\[\]\n]*+\]\])*+)\]"
)


class Expansion:
    def __init__(self, text: str, names: PageNames) -> None:
        self.targets: list[str] = []
        self._names = names
        text = WEB_LINK.sub(rf"{SEAM}\1{SEAM}", PARAMETER.sub(CUT, text))
        parts, at = [], 0
        for start, end in _outermost(text):
            parts.append(STRAY.sub(SEAM, text[at:start]))
            shown = self._stretch(text[start:end])
            # A template laid out on lines of its own is a box, even if text follows at once.
            is_box = text[start - 1 : start] in ("", "\n") and "\n" in text[start:end]
            parts.append(f"{CUT}\n" if shown == CUT and is_box else shown)
            at = end
        self.text = "".join(parts) + STRAY.sub(SEAM, text[at:])

    def _stretch(self, text: str) -> str:
        if link := PLAIN_LINK.fullmatch(text):
            return self._link(link[1], link[2] or "")
        if len(text) > LONGEST_STRETCH:
            return CUT
        if named := TEMPLATE_NAME.match(text):
            if templates.is_silent(name := _template_name(named[1])):
                return SEAM
            if not templates.renderer(name):
                return CUT
        if text.endswith("]]]") and not text.endswith("]]]]"):
            text = text[:-3] + "&#93;]]"  # the parser would close the link one bracket early
        code = mwparserfromhell.parse(text, skip_style_tags=True)
        return self._code(code) if isinstance(code.nodes[0], Template | Wikilink) else CUT

    def _code(self, code: Wikicode) -> str:
        return "".join(map(self._node, code.nodes))

    def _node(self, node: Node) -> str:
        if isinstance(node, Wikilink):
            return self._link(self._code(node.title), self._code(node.text) if node.text else "")
        if isinstance(node, Template):
            return self._template(node)
        if isinstance(node, Tag) and node.tag == "table":
            return CUT
        if isinstance(node, Text | ExternalLink):
            return STRAY.sub(SEAM, str(node))
        return CUT if STRAY.search(str(node)) else str(node)

    def _template(self, node: Template) -> str:
        name, colon, first = self._code(node.name).replace(SEAM, "").partition(":")
        if colon and name.strip().lower() in ("template", "subst"):
            name, colon = first, ""
        name = _template_name(name)
        if templates.is_silent(name) or (name, first.strip()) == ("#tag", "ref"):
            return SEAM
        if not (render := templates.renderer(name)):
            return CUT
        given = {str(at.name).strip(): self._code(at.value) for at in node.params}
        return render(templates.Arguments({"1": first} if colon else given)) or CUT

    def _link(self, written: str, label: str) -> str:
        written = written.replace(SEAM, "")
        if self._names.is_hidden(written, bool(label)):
            return SEAM
        label = label or written.strip().removeprefix(":")
        label = ANCHOR.sub(r"\2", label).replace("\n", " ")
        target = "" if CUT in written or ANCHOR.search(written) else self._names.target(written)
        if not target:
            return label
        self.targets.append(target)
        return f"\x03{len(self.targets) - 1}\x04{label}\x05"


def _template_name(written: str) -> str:
    return " ".join(written.replace("_", " ").lower().split())


def _outermost(text: str) -> list[tuple[int, int]]:
    """The stretches between matching brackets that lie in no others."""
    closed: list[tuple[int, int, int]] = []  # start, end, depth
    starts: list[int] = []
    open_templates = at = 0
    while bracket := BRACKET.search(text, at):
        at = bracket.end()
        if bracket[0] in ("{{", "[["):
            starts.append(bracket.start())
            open_templates += bracket[0] == "{{"
            continue
        if bracket[0] == "}}" and open_templates:
            open_templates -= 1
            while text[start := starts.pop()] != "{":
                pass
        elif bracket[0] == "]]" and starts and text[starts[-1]] == "[":
            start = starts.pop()
            if text.startswith("]", at) and text.count("[", start, at) > text.count("]", start, at):
                at += 1  # a caption that ends in a single bracket
        else:
            continue
        depth = 1
        while closed and closed[-1][0] > start:
            depth = max(depth, closed.pop()[2] + 1)
        if depth > DEEPEST_BRACKET:
            raise BadInputError(f"brackets are nested more than {DEEPEST_BRACKET} deep")
        closed.append((start, at, depth))
    return [(start, end) for start, end, _ in closed]
