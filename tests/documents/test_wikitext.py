import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidelight.documents.wiki.dump import Site
from sidelight.documents.wiki.pagenames import PageNames
from sidelight.documents.wiki.wikitext import read_paragraphs
from sidelight.errors import BadInputError

NAMES = PageNames(Site(namespaces={"portal"}))
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def texts(wikitext):
    return [paragraph.text for paragraph in read_paragraphs(wikitext, NAMES)]


def links(wikitext):
    paragraphs = read_paragraphs(wikitext, NAMES)
    return [(p.text[at.start : at.end], at.target) for p in paragraphs for at in p.links]


@pytest.mark.parametrize(
    ("wikitext", "anchor", "target"),
    [
        ("on [[milkweed]]s.", "milkweeds", "Milkweed"),
        ("[[milkweed]]<nowiki/>s", "milkweed", "Milkweed"),
        ("[[пеперуд]]ите", "пеперудите", "Пеперуд"),
        ("a [[ host_plant #Uses| ''the'' host ]] b", "the host", "Host plant"),
        ("[[Salt &amp; pepper]]", "Salt & pepper", "Salt & pepper"),
        ("[[Rome: A History]]", "Rome: A History", "Rome: A History"),
        ("[[ß]]", "ß", "ß"),
        ("{{nowrap|by [[moth|a=b]]}}", "a=b", "Moth"),
    ],
)
def test_a_link_has_its_anchor_and_a_canonical_target(wikitext, anchor, target):
    assert links(wikitext) == [(anchor, target)]


def test_links_to_anything_but_articles_are_plain_text():
    page = "[[Portal:X|a]] [[wikt:x|b]] [[:fr:X|c]] [[#X|d]] [[:Category:X|e]] [//example.org f]"
    assert (texts(page), links(page)) == (["a b c d e f"], [])


@pytest.mark.parametrize(
    "apparatus",
    [
        '<ref name="a">A {{cite web|title=b}} {{</ref><ref name=b/>',
        "{{sfn|Ames|2001}}{{Citation needed|date=May}}{{#tag:ref|A note}}",
        "<!-- a\n\ncomment -->",
        "[[File:A.jpg|thumb|A [[moth]] [sic]]]",
        "[[Bild:A.jpg|mini|A moth]]",
        "[[Category:Moths]][[fr:Papillon]]__NOTOC__",
        "\n{| class=x\n|-\n| cell\n{|\n| inner\n|}\nmore of the cell\n|}",
        "\n<table><tr><td>cell</td></tr></table>",
        "\n<gallery>\nA.jpg|A moth\n</gallery>",
        "\n{{Navigation box}}",
        "\n== References ==\nA book.\n=== Old ===\nA scroll.",
    ],
)
def test_apparatus_stays_out(apparatus):
    assert texts(f"Moths fly.{apparatus}") == ["Moths fly."]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("{{convert|4800|km|mi|0}}", "4,800 km"),
        ("{{convert|10|to|20|C|F}}", "10 to 20 °C"),
        ("{{convert|6|ft|2|in|m}}", "6 ft 2 in"),
        ("{{convert|3|e6acre}}", "3 million acres"),
        ("{{lang|fr|''papillon''}}", "papillon"),
        ("{{As of|2015|6|lc=y}}", "as of June 2015"),
        ("{{frac|1|1|2}}", "1 1/2"),
        ("{{val|6.2|e=-3|u=kg}}", "6.2×10⁻³ kg"),
        ("{{formatnum:12345}}", "12,345"),
        ("10<sup>6</sup>&nbsp;eggs", "10⁶ eggs"),
        ("''Iliad'''s", "Iliad's"),
        ("<nowiki>[[''x'']]</nowiki>", "[[''x'']]"),
        ("(<ref>a</ref>; born 1900 {{cn}})", "(born 1900)"),
    ],
)
def test_inline_markup_is_rendered(wikitext, text):
    assert texts(f"It is {wikitext} here.") == [f"It is {text} here."]


@pytest.mark.parametrize(
    "lost",
    [
        "{{wingspan|9}}",
        "\n{{wingspan|9}}\n",
        "{{convert|many}}",
        "{{cite book|title=Moths}}",
        "{{nowrap|{{wingspan}}}}",
        "{{#tag:math|x}}",
        "{{{1}}}",
        r"<math>\frac{a}{b}</math>",
        pytest.param("{{nowrap|" + "a " * 5_000 + "}}", id="too long"),
    ],
)
def test_what_is_cut_from_a_sentence_leaves_a_mark(lost):
    assert texts(f"It spans {lost} at most.") == ["It spans […] at most."]


def test_a_box_before_the_text_leaves_no_mark():
    assert texts("{{Taxobox\n| name = Moth\n}}'''Moths''' fly.") == ["Moths fly."]


def test_paragraphs_carry_their_heading_paths():
    page = "Lead\non.\n== Life ==\nA.\n==== ''Egg'' ====\nB.\n=== Pupa ===\nC.\n== Range ==\nD."
    assert [(p.headings, p.text) for p in read_paragraphs(page, NAMES)] == [
        ((), "Lead on."),
        (("Life",), "A."),
        (("Life", "Egg"), "B."),
        (("Life", "Pupa"), "C."),
        (("Range",), "D."),
    ]


def test_a_paragraph_has_the_anchor_that_the_wiki_gives_its_section():
    page = "Lead.\n== Early life ==\nOne.\n== ''Work'' ==\nTwo.\n=== Early life ===\nThree."
    anchors = [paragraph.anchor for paragraph in read_paragraphs(page, NAMES)]
    assert anchors == ["", "Early_life", "Work", "Early_life_2"]


def test_short_items_join_their_lead_and_long_ones_stand_alone():
    long = "A long item. " * 10 + "End."
    assert texts(f"Hosts:\n* [[oak]]\n* elm\n* {long}") == ["Hosts: oak; elm", long]


def test_a_section_of_sources_keeps_its_prose_but_not_its_list():
    assert texts("== Sources ==\nLemons have it.\n* A book") == ["Lemons have it."]


@pytest.mark.parametrize("opener", ["{{", "[[a|", "<ref>", "<b>", "\n{|\n"])
def test_markup_left_open_does_not_swallow_the_next_section(opener):
    assert texts(f"One {opener} two\n== Next ==\nThree.")[-1] == "Three."


@pytest.mark.parametrize("opener", ["{{a|", "[[a|", "<ref>", "<ref ", "[http://a "])
def test_a_flood_of_open_markup_is_read(opener):
    assert texts(opener * 10_000 + "\n\nThe end.")[-1] == "The end."


def test_absurd_nesting_is_refused():
    with pytest.raises(BadInputError, match="nested"):
        texts("{{a|" * 10_000 + "}}" * 10_000)


WORDS = st.text("abcéя字🦋", min_size=1, max_size=5).map("x{}".format)
NOISE = st.sampled_from(
    ["<ref>r [[r]]</ref>", "{{cn}}", "{{odd|[[r]]}}", "&amp;", "&nbsp;", "<br/>", "<!-- c -->", ","]
)
WRAPPERS = st.sampled_from(
    ["%s", "''x %s x''", "{{nowrap|%s}}", "<small>%s</small>", "( %s )", "\n* %s\n", "\n\n%s"]
)


@QUICK
@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["", "s"]), NOISE, WRAPPERS), max_size=8))
def test_link_offsets_slice_to_their_anchors(parts):
    page = " ".join(
        wrapper % f"{noise} [[{name}| '''{label}''' ]] [[{name}]]{trail}{noise}"
        for name, label, trail, noise, wrapper in parts
    )
    assert links(page) == [
        (anchor, f"X{name[1:]}")
        for name, label, trail, *_ in parts
        for anchor in (label, name + trail)
    ]


PIECES = st.sampled_from(
    [
        *("{{", "}}", "[[", "]]", "[[a|", "[[b]]", "{{lang|x|", "{{quote|", "{{odd|", "[[File:a|"),
        *("''x", "'''x", "<ref>", "</ref>", "<b>", "</div>", "<!--", "-->", "&amp;", "&#3;"),
        *("\n", "\n\n", "\n* ", "\n== h ==\n", "\n{|\n", "\n|}\n", " ", "word", "[//a b]", "."),
    ]
)


@QUICK
@given(st.lists(PIECES, max_size=30))
def test_no_markup_is_left_in_a_passage_however_broken_the_page(pieces):
    for paragraph in read_paragraphs("".join(pieces), NAMES):
        assert not re.search(r"\{\{|\}\}|\[\[|\]\]|\{\||''|<|&\S+;|[\0-\37]", paragraph.text)
        assert paragraph.text == " ".join(paragraph.text.split())
        assert all(0 <= at.start < at.end <= len(paragraph.text) for at in paragraph.links)
