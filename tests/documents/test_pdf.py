import pytest

from page_files import pdf_file
from sidelight.documents.formats import read_page
from sidelight.errors import BadInputError
from sidelight.index.store import address_of

ENCRYPTED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'a' * 64}>/U<{'b' * 64}>>>"


def page(number, *lines):
    """An indent marks a paragraph, and # a heading."""
    body = [
        (
            90 if text[0] == " " else 72,
            700 - 14 * row,
            14 if text[0] == "#" else 11,
            text.strip("# "),
        )
        for row, text in enumerate(lines)
    ]
    return [(72, 760, 9, f"Annual report, part {number}"), *body, (300, 40, 11, f"- {number} -")]


def test_paragraphs_are_joined_across_lines_and_pages_without_running_heads():
    pages = [
        page(
            1, "#1 Diet", "The well-known moth lays eggs, and the cater-", "pillars of this well-"
        ),
        page(
            2,
            "known kind eat wool for several weeks on end.",
            " Adults eat nothing at all, and they",
            "die soon.",
        ),
        page(3, "#2 Range", "They live wherever people do."),
    ]
    document = read_page(pdf_file(pages), "report.pdf", "file:///r.pdf")
    first = "The well-known moth lays eggs, and the caterpillars of this well-known kind eat wool"
    assert [(p.headings, p.text, address_of(document, 0, p)) for p in document.paragraphs] == [
        (("Diet",), f"{first} for several weeks on end.", "file:///r.pdf#page=1"),
        (("Diet",), "Adults eat nothing at all, and they die soon.", "file:///r.pdf#page=2"),
        (("Range",), "They live wherever people do.", "file:///r.pdf#page=3"),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pdf_file([[], [(300, 40, 11, "2")]]), "no text; if it is a scan"),
        (pdf_file([page(1, "Secret")], ENCRYPTED), "encrypted"),
        (pdf_file([page(1, "Cut short")])[:200], "not a whole PDF"),
        (b"", "not a whole PDF"),
    ],
    ids=["scan", "encrypted", "cut", "empty"],
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(BadInputError, match=message):
        read_page(data, "a.pdf", "")
