import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sidelight.assistant.api import LookupRequest, SuggestRequest
from sidelight.assistant.insertions import (
    LinkStyle,
    heading_line,
    link_style,
    quotation,
    topic_link,
)
from sidelight.documents.markdown.reader import read_markdown
from sidelight.passages.api import Passage

WIKI, MARKDOWN = LinkStyle.WIKILINK, LinkStyle.MARKDOWN
DRAFT = "file:///vault/drafts/essay.md"
PIECES = [*"\\`*_[]()<>&#%=~|$^{}!-+.:\"'/ a1é🦋", "&amp;", "%%", "[[", "]]", "<b>", "1. ", "---"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1).map(lambda p: " ".join("".join(p).split()))
awkward = awkward.filter(bool)


def passage(text="Text.", source="Rye", url="https://example.org/rye", headings=()):
    return Passage("p1", text, source, url, 1.0, "rye", list(headings), [])


def texts(markdown):
    return [block.text for block in read_markdown(markdown).blocks]


@pytest.mark.parametrize(
    ("text", "style"),
    [
        ("No links.", MARKDOWN),
        ("[[Rye]]", WIKI),
        ("[[Rye]], [a](https://example.org) and [b](https://example.org)", WIKI),
        ("[[Rye]], [a](a.md) and [b](b.md)", MARKDOWN),
        ("[[Rye]], [a][one] and [b][two]\n\n[one]: a.md\n[two]: b.md", MARKDOWN),
        ("`[[ -f x ]]`\n\n```sh\nif [[ -f x ]]\n```\n\n![[picture.png]]", MARKDOWN),
    ],
)
def test_the_style_is_that_of_the_drafts_own_links_to_notes(text, style):
    assert link_style(text) == style


@pytest.mark.parametrize(
    ("entity", "url", "style", "link"),
    [
        ("Rye", "file:///vault/rye.md", WIKI, "[[Rye]]"),
        ("Soda bread", "file:///vault/soda-bread.md", WIKI, "[[soda-bread|Soda bread]]"),
        ("Rye (a/rye.md)", "file:///vault/a/rye.md", WIKI, "[[a/rye|Rye (a/rye.md)]]"),
        ("Grain", "file:///vault/grain/index.md", WIKI, "[[grain/index|Grain]]"),
        ("Rye", "", WIKI, "[[Rye]]"),
        ("C#", "file:///vault/C%23.md", WIKI, "[C#](../C%23.md)"),
        ("Rye", "file:///vault/my%20grain/rye.md", MARKDOWN, "[Rye](../my%20grain/rye.md)"),
        (
            "Io",
            "https://example.org/Io_(moon)",
            MARKDOWN,
            "[Io](https://example.org/Io_%28moon%29)",
        ),
        ("Rye", "", MARKDOWN, "Rye"),
        ("Rye", "/read?id=rye", MARKDOWN, "Rye"),
    ],
)
def test_a_link_names_a_note_by_its_file(entity, url, style, link):
    assert topic_link(entity, url, style, DRAFT) == link


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "//example.org",
        "file://host/a",
        "file:////host/a",
    ],
)
def test_an_unsafe_address_makes_no_link(url):
    assert topic_link("Rye", url, MARKDOWN) == "Rye"
    assert quotation(passage(url=url), WIKI) == "> Text.\n>\n> — Rye"


@pytest.mark.parametrize("style", LinkStyle)
def test_sidelight_reads_an_inserted_link_as_that_entity(assistant_for, write_notes, style):
    notes = write_notes(
        {
            "grain/2024 (old).md": "# Rye\n\nRye is a grain for bread.",
            "grain/index.md": "# Cereals\n\nCereals make bread. See [[Rye]].",
            "a/oven.md": "# Oven\n\nAn oven bakes bread.",
            "b/oven.md": "# Oven\n\nAn oven dries grain for bread.",
        }
    )
    assistant = assistant_for(notes)
    entities = assistant.lookup(LookupRequest(prefix="")).entities
    assert len(entities) == 4
    for each in entities:
        link = topic_link(each.entity, each.url, style, (notes / "x" / "d.md").as_uri(), "that")
        text = f"# Bread\n\nBread of grain needs {link}."
        found = assistant.suggest(SuggestRequest(text)).mentions
        assert [m.entity for m in found if text[m.start : m.end] == "that"] == [each.entity], link


def test_a_quotation_gives_its_source_and_licence():
    quoted = passage("One.\nTwo.", url="/read?id=rye#p2", headings=["Uses"])
    assert quotation(quoted, WIKI, "CC BY-SA 4.0", reader="http://localhost:8080/") == (
        "> One.  \n> Two.\n>\n> — [Rye](http://localhost:8080/read?id=rye#p2), Uses (CC BY-SA 4.0)"
    )
    note = passage(url="file:///vault/rye.md#uses")
    assert quotation(note, WIKI, draft_uri=DRAFT).endswith("— [[Rye]]")
    assert quotation(note, MARKDOWN, draft_uri=DRAFT).endswith("— [Rye](../rye.md#uses)")


@given(awkward, awkward, awkward, awkward)
def test_a_collections_text_reads_back_as_the_same_text(text, source, licence, address):
    quoted = quotation(passage(text, source, f"https://example.org/{address}"), MARKDOWN, licence)
    assert texts(quoted) == [f"{text}\n— {source} ({licence})"]
    assert texts(heading_line(text, "", 0)) == [text]
    assert texts(topic_link(text, "", MARKDOWN)) == [text]
    html = MarkdownIt().render(quoted)
    assert html.count("<") == 8  # the quotation, two paragraphs and one link


@given(awkward, awkward)
def test_a_wikilink_shows_its_label_and_holds_no_html(entity, label):
    link = topic_link(entity, "", WIKI, label=label)
    assert texts(link) == [label]
    assert "<b>" not in MarkdownIt().render(link)


@pytest.mark.parametrize(
    ("draft", "marks"),
    [
        ("", "##"),
        ("# Title\n\nText", "##"),
        ("## Title\n\nText", "###"),
        ("# Title\n\n### One\n\n#### Deeper\n\nText", "###"),
        ("---\ntitle: T\n---\n# One\n\n# Two\n\nText", "#"),
        ("# Title\n\n### One\n\n## Two\n\n```\n# code\n```\nText", "##"),
    ],
)
def test_a_heading_takes_the_level_of_the_drafts_sections(draft, marks):
    assert heading_line("History", draft, len(draft)) == f"{marks} History"
