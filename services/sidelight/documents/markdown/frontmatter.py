"""The properties at the top of a page: YAML between `---` lines, or TOML between `+++` lines."""

import re
from typing import Any

import yaml

from sidelight.documents.memo import Memo

FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+[\r\n]++([ \t]*+[\w\"'#{].{0,100000}?[\r\n])??(?:\1|\.\.\.)[ \t]*+"
    r"(?=[\r\n]|\Z)",
    re.DOTALL,
)
# These two ask less than the parser does, so that a slip of the pen publishes nothing.
OPENED = re.compile(r"(?s)\ufeff?\s*+(?:-{3,}+|\+{3,}+)(.*?)(?:[\r\n](?:---|\+\+\+)|\Z)")
REFUSAL = re.compile(
    r"(?im)(?:^|[\r{,])[ \t\xa0]*+[\"']?sidelight[\"']?\s*+[:=](?:[\s\"'\[-]|!!\w+|#.*)*+"
    r"(?:false|no?|off|0)\b"
)


def stays_out(text: str) -> bool:
    """Whether the front matter says `sidelight: false`, even if it is broken or never closed."""
    opened = OPENED.match(text)
    return bool(opened and REFUSAL.search(opened[1]))


def read_front_matter(text: str, memo: Memo) -> tuple[dict[str, Any], int]:
    """The properties, and where the body starts."""
    start = int(text.startswith("\N{BYTE ORDER MARK}"))
    match = FRONT_MATTER.match(text, start)
    if not match:
        return {}, start
    properties = memo(("properties", *match.groups()), _properties, *match.groups(""))
    if isinstance(properties, str):  # prose between two rules
        return {}, start
    named = properties.items() if isinstance(properties, dict) else ()
    return {str(key).lower(): value for key, value in named}, match.end()


def strings_in(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    return tuple(" ".join(v.split()) for v in values if isinstance(v, str) and v.strip())


def aliases_in(properties: dict[str, Any]) -> tuple[str, ...]:
    """Foam and Obsidian split one line at its commas. Hugo's aliases are addresses, not names."""
    values = (properties.get(key) for key in ("aliases", "alias"))
    lists = (value.split(",") if isinstance(value, str) else value for value in values)
    return tuple(name for names in lists for name in strings_in(names) if name[0] != "/")


def _properties(fence: str, text: str) -> object:
    """Half-typed properties are none, not an error."""
    try:
        if fence == "+++":
            import tomllib  # few pages need it

            return tomllib.loads(text)
        return yaml.load(text, yaml.BaseLoader) or {}  # plain strings only
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}
