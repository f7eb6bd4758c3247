"""Takes comments and HTML-like tags out of wikitext, in one pass."""

import html

import regex

# XML cannot hold these characters, so no page can forge them.
CUT = "\x01"  # something that a reader would have seen is left out
SEAM = "\x02"  # nothing to see, but the markup on its two sides must not join

UNSEEN = regex.compile(
    r"ref|references|gallery|imagemap|timeline|includeonly|templatedata|templatestyles|graph"
    r"|mapframe|inputbox|categorytree|indicator|style|script"
)
NOT_PROSE = regex.compile(r"math|chem|ce|score|hiero|source|syntaxhighlight|pre|maplink")
BLOCK = regex.compile(r"p|div|blockquote|center|poem|hr|[oud]l|li|d[td]|h[1-6]")
INLINE = regex.compile(
    r"[biusq]|em|strong|small|big|su[bp]|span|font|code|tt|kbd|samp|var|cite|abbr|dfn|mark|del|ins"
    r"|strike|bd[io]|ruby|r[btp]|time|data|wbr|t[rdh]|caption|noinclude|onlyinclude|section|nowiki"
)
TAG = regex.compile(r"<!--|<(/?)([a-zA-Z][a-zA-Z1-6]*+)(?:[\s/][^<>]*+)?>")
PLAIN_FORMULA = regex.compile(r"[\w +\-=<>(),./]{1,80}")
SUPERSCRIPT = regex.compile(r"<sup>([^<>]*+)</sup>")
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
PUNCTUATION = regex.compile(r"&#?\w++;(*SKIP)(*FAIL)|[\[\]{}<>|'=*#:;!_\-]")


def literal(text: str) -> str:
    """Wikitext that shows the text as it stands."""
    return PUNCTUATION.sub(lambda match: f"&#{ord(match[0])};", text)


def raised(text: str) -> str:
    """A superscript in plain text. Without it, ten to the sixth would read as 106."""
    if regex.fullmatch(r"[0-9+\-−]*", plain := html.unescape(text)):
        return plain.translate(RAISED)
    return text if text in ("st", "nd", "rd", "th") else f"^{text}"


def without_tags(text: str) -> str:
    text = SUPERSCRIPT.sub(lambda match: raised(match[1]), text)
    parts, at = [], 0
    unclosed: set[str] = set()  # searching again for each one would take quadratic time
    while tag := TAG.search(text, at):
        parts.append(text[at : tag.start()])
        at = tag.end()
        if tag[0] == "<!--":
            end = text.find("-->", at)
            at = len(text) if end < 0 else end + 3
            if parts[-1].endswith("\n") and text.startswith("\n", at):
                at += 1  # a comment on a line of its own does not end a paragraph
            continue
        name, opens = tag[2].lower(), not tag[1] and not tag[0].endswith("/>")
        is_opaque = name == "nowiki" or UNSEEN.fullmatch(name) or NOT_PROSE.fullmatch(name)
        if is_opaque and opens and name not in unclosed:
            if close := regex.compile(rf"(?i)</{name}\s*+>").search(text, at):
                parts.append(_element(name, text[at : close.start()]))
                at = close.end()
                continue
            unclosed.add(name)
        parts.append(SEAM if is_opaque else _lone_tag(tag[0], name, opens))
    return "".join(parts) + text[at:]


def _element(name: str, content: str) -> str:
    if UNSEEN.fullmatch(name):
        return SEAM
    is_plain = name == "math" and "_" not in content and PLAIN_FORMULA.fullmatch(content)
    return SEAM + literal(content) + SEAM if name == "nowiki" or is_plain else CUT


def _lone_tag(written: str, name: str, opens: bool) -> str:
    if name == "br":
        return " "
    if name == "table":
        return "\n{|\n" if opens else "\n|}\n"
    if name == "sup" and opens:
        return "^"
    if BLOCK.fullmatch(name):
        return "\n\n"
    return SEAM if INLINE.fullmatch(name) else literal(written)
