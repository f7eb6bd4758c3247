import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidelight.documents.formats import read_page
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.pages.plain import PlainText

LONG = "This sentence goes on" + " and on" * 20 + "."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("    One goes\non here.\n    Two\nfollows.", ["One goes on here.", "Two follows."]),
        ("\tAll of it\n\tis indented.", ["All of it is indented."]),
        (f"{LONG}\n{LONG}", [LONG, LONG]),
        (r"Put <name> in __a__, 2*3*4 in C:\_x {{y}} %%z%%", None),
        ("buy:\n\nMilk\n\nEggs\n\nAnna", ["buy:", "Milk", "Eggs", "Anna"]),
        ("# Title\n\n    It is **Markdown**.", ["It is Markdown."]),
    ],
)
def test_plain_text_is_quoted_as_it_was_written(source, expected):
    paragraphs = read_page(source.encode(), "a.txt", "").paragraphs
    assert [each.text for each in paragraphs] == (expected or [source])


def test_a_draft_may_have_headings_with_nothing_under_them():
    draft = read_markdown(PlainText("Moths\n\nDiet\n\nRange\n\nThey live", is_draft=True).markdown)
    assert (draft.title, draft.outline) == ("Moths", [(), ("Diet",), ("Range",)])


@given(
    st.lists(
        st.sampled_from([*"\n\t*<_.", "\r\n", "\n\n", "    ", "🦋", *["Word"] * 4]), max_size=30
    )
)
def test_any_word_maps_back_to_its_place_in_the_text(pieces):
    source = "".join(piece.replace("Word", f"W{n}w") for n, piece in enumerate(pieces))
    plain = PlainText(source, is_draft=True)
    for number, piece in enumerate(pieces):
        if piece == "Word":
            there, here = (text.index(f"W{number}w") for text in (plain.markdown, source))
            assert (plain.to_source(there), plain.to_markdown(here)) == (here, there)
