"""A Markdown parser that knows wikilinks and plugins, and notes where inline text came from."""

from types import SimpleNamespace

import regex
from markdown_it import MarkdownIt, helpers
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline, backtick, entity, escape

from sidelight.documents.enclosures import OPENER, closing
from sidelight.documents.plugins import add_block_rules

PLAIN = regex.compile(r"(?:[^\n\\`*_~\[\]!<&%|{$^=:]++|=(?!=)|:(?![:a-z]))++")
WIKILINK = regex.compile(r"(!?)\[\[([^\[\]|\n]{1,500}?)(?:\\?\|([^\[\]\n]{0,500}))?\]\]")
ATTRIBUTE = r"""(?:[.#][\w:.-]++|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s}]++))"""
NOT_TEXT = regex.compile(
    r"\[\^[^\]\s]{1,100}\]:?|\^\[(?:[^\[\]]|\[[^\[\]]{0,200}\]){1,1000}+\]"  # footnotes
    r"|(?<![^\n])(?:\[![\w|-]{1,50}\][+-]?|\[[ xX/>-]\](?= ))"  # a callout's kind, a task's box
    r"|(?<!\S)\^[a-zA-Z\d-]++(?![^\n])"  # a block's id
    r"|(?<![\w=])==(?=[^\s=][^\n]{0,500}?(?<!\s)==)|(?<===[^\s=][^\n]{0,500}?)(?<!\s)==(?![\w=])"
    r"|(?<=\w:):(?= )"  # Dataview shows "due:: today" with one colon
    r"|:(?:material|octicons|fontawesome|simple)-[\w-]++:"
    r"|\{%(?:[^%{]|%(?!\})|\{(?!%)){0,2000}+%\}|\{\{[<%][^{}]{0,1000}+\}\}"  # Liquid, Hugo
    rf"|\{{:[^{{}}\n]{{1,200}}+\}}|(?<!\{{)\{{ *+(?:{ATTRIBUTE} *+){{1,20}}\}}"
    r"|<[A-Z][\w.]*+\s(?:[^<>{}]|(\{(?:[^{}]|(?1)){0,2000}+\})){0,1000}+(?<=[}/\s])>"  # JSX
)
# What shows a value once the page is rendered, and Dataview's inline queries.
COMPUTED = regex.compile(r"\{\{[^{}]{1,500}+\}\}|`\$?= [^`\n]{1,500}+`")
FORMULA = regex.compile(r"(?<![\w$])\$[^\s$\d][^$\n]{0,300}+(?<!\s)\$(?![\w$])")
HEADING_ID = regex.compile(r"\{:? *+(?:\S+ )*?#([\w:.-]++)")
TEMPLATED_ADDRESS = regex.compile(
    r"(?:\{%-? *+(?:link|post_url) ++(?P<part>[^\s%]++) *+-?%\}"
    r"|\{\{[^{}\"']{0,100}+(?:[\"'](?P<part>[^{}\"']++)[\"'][^{}]{0,100}+)?\}\}){1,5}+"
    r"(?P<part>[^\s()]*+)"
)


def _push_text(state: StateInline, start: int, end: int) -> None:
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


def _plugin(state: StateInline, silent: bool) -> bool:
    source, start, end = state.src, state.pos, state.posMax
    if opened := OPENER.match(source, start, end):
        # Looking again for a closer that is not there would take quadratic time.
        unclosed = vars(state).setdefault("unclosed", set())
        key = (opened.lastindex, end)
        if key not in unclosed and (closed := closing(source, opened, end)):
            shows_value = opened[0] == "$$" or (opened[0] == "<%" and source[start + 2] != "*")
            return _pass(state, closed.end(), "omission" if shows_value and not silent else "")
        unclosed.add(key)
    if match := NOT_TEXT.match(source, start, end):
        if not silent and (named := HEADING_ID.match(match[0])):
            state.push("anchor", "", 0).content = named[1]
        return _pass(state, match.end(), "")
    if match := COMPUTED.match(source, start, end):
        return _pass(state, match.end(), "" if silent else "omission")
    if match := FORMULA.match(source, start, end):
        return _pass(state, match.end(), "" if silent else "code_inline")
    return False


def _pass(state: StateInline, end: int, token_type: str) -> bool:
    if token_type:
        token = state.push(token_type, "", 0)
        token.content, token.meta = state.src[state.pos : end], {"span": (state.pos, end)}
    state.pos = end
    return True


def _destination(text: str, start: int, end: int) -> object:
    """Jekyll's `{% link a.md %}` and `{{ site.baseurl }}/a` lead from the root of the site."""
    match = TEMPLATED_ADDRESS.match(text, start, end)
    if not match:
        return helpers.parseLinkDestination(text, start, end)
    path = "".join(match.captures("part"))
    return SimpleNamespace(ok=True, pos=match.end(), str=path and "/" + path.lstrip("/"))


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
        **vars(helpers) | {"parseLinkDestination": _destination}
    )
    rules = parser.inline.ruler
    rules.at("text", _plain)
    rules.before("backticks", "wikilink", _wikilink)
    rules.before("backticks", "plugin", _plugin)
    rules.push("leftover", _leftover)
    for name, rule in (("backticks", backtick), ("entity", entity), ("escape", escape)):
        rules.at(name, _with_span(rule))
    # Joining tokens would lose their spans.
    return parser.disable(["fragments_join", "text_join"])
