import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from sidelight.documents.markdown.reader import read_markdown
from sidelight.editors.lsp.buffer import Buffer
from sidelight.editors.lsp.layout import Layout


def after(marked, edit_at):
    """The cursor is at the ^."""
    buffer = Buffer(marked.replace("^", ""))
    edit = edit_at(Layout(buffer, read_markdown(buffer.text)), marked.index("^"))
    return edit and buffer.changed(edit.range, edit.new_text).text


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("^", "[[a|b]]\n"),
        ("One t^wo.", "One two [[a|b]]."),
        ("^**One** two", "**One** [[a|b]] two"),
        ("One ^", "One [[a|b]]"),
        ("One^ two", "One [[a|b]] two"),
        ("^- One two", "- One [[a|b]] two"),
        ("A [li^nk to](x.md), `c`", "A [link to](x.md) [[a|b]], `c`"),
        ("`co^de here` two", "`code here` [[a|b]] two"),
        ("## He^ad\nText", "## Head\n\n[[a|b]]\n\nText"),
        ("One\n^\nTwo", "One\n\n[[a|b]]\n\nTwo"),
        ("```\nco^de\n\nmore\n```\n", "```\ncode\n\nmore\n```\n\n[[a|b]]\n"),
        ("---\nti^tle: T\n---\nText\n", "---\ntitle: T\n---\nText\n\n[[a|b]]\n"),
        ("---\nti^tle: T\n---\n", "---\ntitle: T\n---\n\n[[a|b]]\n"),
        ("| h |\n|---|\n| o^ne |", "| h |\n|---|\n| one [[a\\|b]] |"),
    ],
)
def test_a_link_goes_where_it_breaks_nothing(marked, expected):
    assert after(marked, lambda layout, at: layout.adding_link(at, "[[a|b]]")) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("O^ne\ntwo\n\nThree", "One\ntwo\n\n> Q\n\nThree"),
        ("- O^ne\n- two\n\nThree", "- One\n- two\n\n> Q\n\nThree"),
        ("Head^\r\n====\r\nText", "Head\r\n====\r\n\r\n> Q\r\n\r\nText"),
        ("One\n\n^\n\nTwo", "One\n\n> Q\n\nTwo"),
        ("Text.\n\n" * 500 + "O^ne\n\n" + "Text.\n\n" * 500, None),
    ],
    ids=range(5),
)
def test_a_quotation_goes_after_the_block_at_the_cursor(marked, expected):
    expected = expected or marked.replace("O^ne", "One\n\n> Q")
    assert after(marked, lambda layout, at: layout.adding_block(at, "> Q")) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("# T\n^## A\n### B\nx\n## C", "# T\n## A\n### B\nx\n\n## New\n\n## C"),
        ("---\n^title: T\n---\n# T\nx\n", "---\ntitle: T\n---\n# T\nx\n\n## New\n"),
    ],
)
def test_a_heading_takes_no_text_from_another_section(marked, expected):
    assert after(marked, lambda layout, at: layout.adding_heading(at, "New")) == expected


@pytest.mark.parametrize(
    "marked", ["[[^rye]]", "[old\n^rye](https://example.org/a)", "## ^rye", "Wow!^rye", "^r*ye*"]
)
def test_a_mention_is_not_linked_where_that_would_spoil_markup(marked):
    assert after(marked, lambda layout, at: layout.replacing(at, at + 3, "[[rye]]")) is None


texts = st.lists(st.sampled_from(["a", "é", "🦋", "\n", "\r\n", "\f", "\u2028"]))


@given(texts, texts, texts, texts, st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_a_change_lands_where_it_was_made(head, old, tail, new, encoding):
    head, old, tail, new = map("".join, (head, old, tail, new))
    buffer = Buffer(head + old + tail, encoding)
    span = buffer.range(len(head), len(head + old))
    assert buffer.offset(span.start) == len(head)
    assert buffer.changed(span, new).text == head + new + tail


def test_an_edit_may_fall_between_the_halves_of_a_pair():
    second_half = Range(Position(0, 2), Position(0, 3))
    assert Buffer("a🐛b").changed(second_half, "\udc1d").text == "a🐝b"
