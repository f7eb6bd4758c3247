"""What the English Wikipedia's common templates show in a sentence."""

import calendar
from collections.abc import Callable
from functools import lru_cache

import regex

from sidelight.documents.wiki.wikitags import SEAM, literal, raised

SILENT = regex.compile(
    # Footnotes. A full citation outside a <ref> is part of its sentence, and leaves a mark.
    r"sfn.*|harv|efn.*|refn|r|rp|ref(?: label)?|note(?: label)?"
    r"|reflist|notelist|inflation[-/]fn"
    # Maintenance
    r"|cn|fact|.* (?:needed|missing)|.*[ -]inline|clarify|clarifyme|vague|dubious|dead link|full"
    r"|(?:who|when|where|why|which|what|how|by whom|according to whom)\??"
    r"|failed verification|verify .*"
    r"|(?:better|unreliable|self-published) .*|qualify evidence|update.*|refimprove|unreferenced.*"
    r"|cleanup.*|use .*|pp(?:-.*)?|.*-stub|(?:good|featured) article|short description"
    # Layout
    r"|infobox.*|main(?: article)?|see also|further|about|for|other uses|redirect|anchor|clear|-"
    r"|toc.*|flagicon|flagdeco|defaultsort|displaytitle|italic title"
)
SIGNS = {
    **dict.fromkeys(("nbsp", "spaces", "space", "thinsp"), " "),
    **dict.fromkeys(("snd", "snds", "spnd", "spaced ndash", "spaced en dash"), " – "),
    **dict.fromkeys(("mdash", "mdashb", "em dash"), "—"),
    **dict.fromkeys(("ndash", "en dash"), "–"),
    **{sign: sign for sign in ("'", "'s", "=")},
    "!": "|",
    "' \"": "'\"",
    "\" '": "\"'",
    '-"': '"',
    "·": " · ",
    "eqm": "⇌",
}
RANGES = {
    **dict.fromkeys(("-", "–", "&ndash;"), "–"),
    **{word + dash: f" {word} " for word in ("to", "and", "or", "by") for dash in ("", "(-)")},
    "x": " × ",
    "×": " × ",
    "+/-": " ± ",
}
UNITS = {
    **{f"{unit}2": f"{unit}²" for unit in ("km", "m", "cm")},
    **{f"{unit}3": f"{unit}³" for unit in ("km", "m", "cm", "ft")},
    **{size + unit: f"{size} {unit}" for size in ("sq", "cu") for unit in ("mi", "ft", "yd", "in")},
    **{unit + change: f"°{unit}" for unit in "CF" for change in ("", "-change")},
    "acre": "acres",
    **{
        f"{prefix}oilbbl{rate}": f"{multiple}barrels{per}"
        for prefix, multiple in (("", ""), ("k", "thousand "), ("M", "million "), ("G", "billion "))
        for rate, per in (("", ""), ("/d", " per day"))
    },
    "MUSgal": "million US gal",
    "LT": "long tons",
    "MT": "t",
    "Tcuft": "trillion cu ft",
    "USgal": "US gal",
    "PD/sqmi": "per sq mi",
    "PD/km2": "per km²",
}
MULTIPLES = {"e3": "thousand ", "e6": "million ", "e9": "billion ", "e12": "trillion "}
NUMBER = regex.compile(r"[-−+]?[\d.,][\d.,/+\-–e]*")
MONTHS = {f"{n:{width}}": calendar.month_name[n] for n in range(1, 13) for width in ("", "02")}


class Arguments:
    """A template's arguments, already expanded, by name or by position from 1."""

    def __init__(self, given: dict[str, str]) -> None:
        self._given = {name: value.strip(f" \t\n{SEAM}") for name, value in given.items()}
        self.unnamed = [value for name, value in self._given.items() if name.isdigit() and value]

    def __getitem__(self, name: str | int) -> str:
        return self._given.get(str(name), "")


Renderer = Callable[[Arguments], str]  # "" where the arguments are not understood


@lru_cache(maxsize=4096)
def is_silent(name: str) -> bool:
    return bool(SILENT.fullmatch(name))


@lru_cache(maxsize=4096)
def renderer(name: str) -> Renderer | None:
    if name in SIGNS:
        return lambda _: literal(SIGNS[name])
    if name in ("uss", "hms", "mv", "ss", "rms"):
        return lambda given: given[1] and f"{name.upper()} {given[1]}"
    return next((render for names, render in RENDERERS if regex.fullmatch(names, name)), None)


def _grouped(number: str) -> str:
    digits = regex.fullmatch(r"([1-9][0-9]{3,20})(\.\d+)?", number)
    return f"{int(digits[1]):,}{digits[2] or ''}" if digits else number


def _convert(given: Arguments) -> str:
    """The measure as its author gave it, without the conversion."""
    words, text, at = [*given.unnamed, "", ""], "", 0
    # A number goes on with a range, or with a smaller unit as in 6 ft 2 in.
    while NUMBER.fullmatch(words[at]) and (word := words[at + 1]):
        text += _grouped(words[at])
        if word in RANGES:
            text += RANGES[word]
        else:
            multiple = next((prefix for prefix in MULTIPLES if word.startswith(prefix)), "")
            unit = word.removeprefix(multiple)
            text += f" {MULTIPLES.get(multiple, '')}{UNITS.get(unit, unit)} "
            if not (NUMBER.fullmatch(words[at + 2]) and words[at + 3]):
                return text.strip()
        at += 2
    return ""


def _as_of(given: Arguments) -> str:
    day, month = given[3].lstrip("0"), MONTHS.get(given[2], given[2])
    date = f"{month} {day}," if day and given["df"].lower() == "us" else f"{day} {month}"
    lead = "" if given["bare"] else "Since" if given["since"] else "As of"
    words = (lead.lower() if given["lc"] else lead, given["pre"], date.strip(), given[1])
    return given["alt"] or (given[1] and " ".join(filter(None, words)) + given["post"])


def _old_style_date(given: Arguments) -> str:
    if given[4] or not given[3]:
        return ""
    return f"{given[1]} {literal(f'[O.S. {given[3]}]')} {given[2]}"


def _fraction(given: Arguments) -> str:
    match given.unnamed:
        case [below]:
            return f"1/{below}"
        case [above, below]:
            return "/".join(f"({x})" if regex.search(r"[ +−-]", x) else x for x in (above, below))
        case [whole, above, below]:
            return f"{whole} {above}/{below}"
    return ""


def _value(given: Arguments) -> str:
    if not given[1] or given[3]:
        return ""
    error = given[2] if given[2][:1] in ("", "(") else f" ± {given[2]}"
    power = given["e"] and f"×10{raised(given['e'])}"
    unit, per = given["u"] or given["ul"], given["up"] or given["upl"]
    return f"{given['p']}{given[1]}{error}{power}{given['s']} {unit}{per and '/'}{per}".strip()


def _glossed(given: Arguments) -> str:
    term, *others = given.unnamed or [""]
    return f"{term} ({', '.join(others)})" if others else term


def _foreign(given: Arguments) -> str:
    return ", ".join(given.unnamed) or given["text"]


def _pronunciation(given: Arguments) -> str:
    labels = ("lang", "pron", "local", "also", "US", "UK", "us", "uk")
    sounds = "".join(sound for sound in given.unnamed if sound not in labels)
    return sounds and "/" + sounds.translate(str.maketrans("_'", " ˈ")) + "/"


def _quotation(given: Arguments) -> str:
    text = given["text"] or given["quote"] or given[1]
    author = given["author"] or given["sign"] or given[2]
    return text and f"\n\n{text}{author and ' — '}{author}\n\n"


RENDERERS: tuple[tuple[str, Renderer], ...] = (
    (
        r"nowrap|nobr|small(?:er|caps)?|sc|big|larger?|midsize|em|strong|m?var|math|abbr|nq"
        r"|noitalic|nobold|sub|ipas?link|unicode|flag|flagcountry|script/\w+",
        lambda given: given[1],
    ),
    (r"ipa", lambda given: given[2] or given[1]),  # a language's code may come first
    (r"lang|rtl-lang|script", lambda given: given[2] or given["text"]),
    (r"lang-[a-z-]+", _foreign),
    (r"langx", lambda given: ", ".join(given.unnamed[1:])),
    (r"transl|transliteration", lambda given: given[3] or given[2]),
    (r"nihongo", _glossed),
    (r"ill|interlanguage link", lambda given: given["lt"] or given[1]),
    (r"convert|cvt", _convert),
    (r"as of", _as_of),
    (r"oldstyledate", _old_style_date),
    (r"s?frac", _fraction),
    (r"val", _value),
    (r"formatnum", lambda given: _grouped(given[1])),
    (r"circa|c\.", lambda given: f"c. {given[1]}".strip()),
    (r"us\$", lambda given: f"US${given[1]}"),
    (r"e", lambda given: given[1] and f"×10{raised(given[1])}"),
    (r"sup", lambda given: raised(given[1])),
    (r"chem", lambda given: "".join(raised(x) if x[-1] in "+-−" else x for x in given.unnamed)),
    (r"linktext", lambda given: "".join(given.unnamed)),
    (r"angbr|vr", lambda given: given[1] and f"⟨{given[1]}⟩"),
    (r"sic", lambda given: f"{given[1]}{given[2]} {literal('[sic]')}".strip()),
    (r"ipac-en", _pronunciation),
    (r"ipa-[a-z]+", lambda given: given[1] and literal("[") + given[1] + literal("]")),
    (r"respell", lambda given: "-".join(given.unnamed).replace("-_-", " ")),
    (r"quote|blockquote|quotation|cquote", _quotation),
    (r"end|s-end", lambda _: "\n|}\n"),  # these close a table
)
