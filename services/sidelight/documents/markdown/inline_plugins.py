"""Rules for what note apps and site generators add within a line of Markdown."""

from types import SimpleNamespace

import regex
from markdown_it import helpers
from markdown_it.rules_inline import StateInline

from sidelight.documents.markdown.enclosures import OPENER, closing

ATTRIBUTE = r"""(?:[.#][\w:.-]++|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s}]++))"""
BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,500}+\}){0,1000}+\}){0,2000}+\}"
# By the character that it starts with.
NOT_TEXT = {
    first: regex.compile("|".join(patterns))
    for first, patterns in {
        "[": (
            r"\[\^[^\]\s]{1,100}\]:?",  # a footnote's mark
            r"(?<![^\n])(?P<callout>\[![\w|-]{1,50}\][+-]?)",
            r"(?<![^\n])\[[ xX/>-]\](?= )",  # a task's box
        ),
        "^": (
            r"\^\[(?:[^\[\]]|\[[^\[\]]{0,200}+\]){1,1000}+\]",  # a footnote in place
            r"(?<!\S)\^[a-zA-Z\d-]++(?![^\n])",  # a block's id
        ),
        "=": (  # around highlighted text
            r"(?<![\w=])==(?=[^\s=][^\n]{0,500}?(?<!\s)==)",
            r"(?<![\s=])==(?![\w=])(?<===[^\s=][^\n]{0,500}?==)",
        ),
        ":": (
            r"(?<=\w):(?=: )",  # Dataview shows "due:: today" with one colon
            r":(?:material|octicons|fontawesome|simple)-[\w-]++:",  # an icon
        ),
        "{": (
            r"\{%(?:[^%{]|%(?!\})|\{(?!%)){0,2000}+%\}|\{\{[<%][^{}]{0,1000}+\}\}",  # Liquid, Hugo
            r"\{:[^{}\n]{1,200}+\}",
            rf"(?<!\{{)\{{ *+(?:{ATTRIBUTE} *+){{1,20}}\}}",
        ),
        "<": (rf"<[A-Z][\w.]*+\s(?:[^<>{{}}]|{BRACES}){{0,1000}}+(?<=[}}/\s])>",),  # JSX
    }.items()
}
# What shows a value once the page is rendered, and Dataview's inline queries.
COMPUTED = regex.compile(r"\{\{[^{}]{1,500}+\}\}|`\$?= [^`\n]{1,500}+`")
FORMULA = regex.compile(r"(?<![\w$])\$[^\s$\d][^$\n]{0,300}+(?<!\s)\$(?![\w$])")
TEMPLATED_ADDRESS = regex.compile(
    r"(?:\{%-? *+(?:link|post_url) ++(?P<part>[^\s%]++) *+-?%\}"
    r"|\{\{[^{}\"']{0,100}+(?:[\"'](?P<part>[^{}\"']++)[\"'][^{}]{0,100}+)?\}\}){1,5}+"
    r"(?P<part>[^\s()]*+)"
)


def plugin_rule(state: StateInline, silent: bool) -> bool:
    source, start, end = state.src, state.pos, state.posMax
    first = source[start]
    if first in "%<{$" and (opened := OPENER.match(source, start, end)):
        # Looking again for a closer that is not there would take quadratic time.
        unclosed = vars(state).setdefault("unclosed", set())
        key = (opened.lastindex, end)
        if key not in unclosed and (closed := closing(source, opened, end)):
            shows_value = opened[0] == "$$" or (opened[0] == "<%" and source[start + 2] != "*")
            return _pass(state, closed.end(), "omission" if shows_value else "", silent)
        unclosed.add(key)
    if first in NOT_TEXT and (match := NOT_TEXT[first].match(source, start, end)):
        return _pass(state, match.end(), match.lastgroup or "attributes" * (first == "{"), silent)
    if first in "{`" and (match := COMPUTED.match(source, start, end)):
        return _pass(state, match.end(), "omission", silent)
    if first == "$" and (match := FORMULA.match(source, start, end)):
        return _pass(state, match.end(), "code_inline", silent)
    return False


def parse_destination(text: str, start: int, end: int) -> object:
    """Jekyll's `{% link a.md %}` and `{{ site.baseurl }}/a` lead from the root of the site."""
    match = TEMPLATED_ADDRESS.match(text, start, end)
    if not match:
        return helpers.parseLinkDestination(text, start, end)
    path = "".join(match.captures("part"))
    return SimpleNamespace(ok=True, pos=match.end(), str=path and "/" + path.lstrip("/"))


def _pass(state: StateInline, end: int, token_type: str, silent: bool) -> bool:
    if token_type and not silent:
        token = state.push(token_type, "", 0)
        token.content, token.meta = state.src[state.pos : end], {"span": (state.pos, end)}
    state.pos = end
    return True
