"""A Markdown parser that knows wikilinks and plugins, and notes where inline text came from."""

import re
from types import SimpleNamespace

from markdown_it import MarkdownIt, helpers
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline, backtick, entity, escape, image, link

from sidelight.documents.markdown.block_plugins import add_block_rules
from sidelight.documents.markdown.inline_plugins import parse_destination, plugin_rule
from sidelight.errors import TooLargeError

MOST_TOKENS = 500_000  # in a paragraph, for each takes most of a kilobyte
PLAIN = re.compile(
    r"(?:[^\n\r\0\\`*_~\[\]!<&%|{$^=:]++|=(?!=)|:(?![:a-z])|%(?!%)|&(?= )|!(?!\[)|\$(?=\d))++"
)
WIKILINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,500}?)(?:\\?\|([^\[\]\n]{0,500}))?\]\]")
# The parser would follow a run of open brackets a hundred deep, from each of them.
LABEL_PART = r"[^\[\]\\`]++|\\.|`[^`]{0,200}+`|`"
LABEL = re.compile(
    rf"(?s)!?\[(?:{LABEL_PART}|\[(?:{LABEL_PART}|\[(?:{LABEL_PART})*+\])*+\]){{0,200}}+\]"
)


def _push_text(state: StateInline, start: int, end: int) -> None:
    if len(state.tokens) > MOST_TOKENS:
        raise TooLargeError(f"one paragraph has more than {MOST_TOKENS:,} pieces of markup")
    token = state.push("text", "", 0)
    token.content, token.meta = state.src[start:end], {"span": (start, end)}


def _plain(state: StateInline, silent: bool) -> bool:
    match = PLAIN.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        _push_text(state, *match.span())
    state.pos = match.end()
    return True


def _leftover(state: StateInline, silent: bool) -> bool:
    """A character that could have begun markup, and did not."""
    if not silent:
        _push_text(state, state.pos, state.pos + 1)
    state.pos += 1
    return True


def _wikilink(state: StateInline, silent: bool) -> bool:
    match = WIKILINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent and not match[1]:  # an embed is not text
        state.push("wikilink_open", "a", 1).attrs = {"href": match[2]}
        start, end = match.span(3 if match[3] else 2)
        if not match[3] and (anchor := match[2].find("#")) > 0 and match[2][-1] != "#":
            end = start + anchor
        elif not match[3] and match[2].startswith("#"):  # a heading or a block of this note
            start = end if match[2].startswith("#^") else start + 1
        _push_text(state, start, end)
        state.push("link_close", "a", -1)
    state.pos = match.end()
    return True


def _if_labelled(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def run(state: StateInline, silent: bool) -> bool:
        may_be = state.src[state.pos] in "![" and LABEL.match(state.src, state.pos, state.posMax)
        return bool(may_be) and rule(state, silent)

    return run


def _with_span(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def run(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            state.tokens[-1].meta = {"span": (start, state.pos)}
        return matched

    return run


def make_parser() -> MarkdownIt:
    # Past maxNesting the parser drops text, and the preset's 20 is only ten levels of list.
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    add_block_rules(parser)
    vars(parser)["helpers"] = SimpleNamespace(
        **vars(helpers) | {"parseLinkDestination": parse_destination}
    )
    rules = parser.inline.ruler
    rules.at("text", _plain)
    rules.before("backticks", "wikilink", _wikilink)
    rules.before("backticks", "plugin", plugin_rule)
    rules.push("leftover", _leftover)
    for name, rule in (("backticks", backtick), ("entity", entity), ("escape", escape)):
        rules.at(name, _with_span(rule))
    rules.at("link", _if_labelled(link))
    rules.at("image", _if_labelled(image))
    # Joining tokens would lose their spans.
    return parser.disable(["fragments_join", "text_join"])
