import pytest

from page_files import paragraph, run, word_file
from sidelight.documents.formats import read_page
from sidelight.errors import BadInputError


def read(body, *addresses):
    return read_page(word_file(body, addresses), "in/plan.docx", "")


def texts(body):
    return [each.text for each in read(body).paragraphs]


def test_deleted_moved_and_hidden_text_comments_and_the_contents_are_not_text():
    body = paragraph(run("Diet 3"), "Verzeichnis1") + paragraph(
        run("Moths ")
        + "<w:del><w:r><w:delText>never </w:delText></w:r></w:del>"
        + f"<w:moveFrom>{run('once ')}</w:moveFrom>{run('unseen ', '<w:vanish/>')}"
        + f"<w:ins>{run('eat')}</w:ins><w:r><w:commentReference w:id='0'/><w:tab/></w:r>"
        + run("wool.", '<w:vanish w:val="0"/>'),
        properties='<w:pPrChange><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr></w:pPrChange>',
    )
    assert texts(body) == ["Moths eat wool."]


def test_headings_come_from_styles_and_the_first_of_several_is_no_title():
    styled = [("A", "berschrift1"), ("B", "Eigene"), ("b.", ""), ("C", "berschrift1"), ("c.", "")]
    page = read("".join(paragraph(run(text), style) for text, style in styled))
    assert (page.title, [each.headings for each in page.paragraphs]) == (
        "Plan",
        [("A", "B"), ("C",)],
    )


def test_without_styles_a_bold_line_is_a_heading():
    page = read(paragraph(run("Diet", "<w:b/>")) + paragraph(run("All bold.", "<w:b/>")))
    assert [(each.headings, each.text) for each in page.paragraphs] == [(("Diet",), "All bold.")]


def test_lists_and_tables_are_one_block():
    item = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    cells = [f"<w:tc>{paragraph(run(text))}</w:tc>" for text in "abcd"]
    body = paragraph(run("You need:")) + paragraph(run("flour"), properties=item) * 2
    body += f"<w:tbl><w:tr>{cells[0]}{cells[1]}</w:tr><w:tr>{cells[2]}{cells[3]}</w:tr></w:tbl>"
    assert texts(body + paragraph(run("End."))) == [
        "You need:\nflour\nflour",
        "a | b\nc | d",
        "End.",
    ]


def test_a_hyperlink_may_be_a_field():
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = '<w:r><w:instrText> HYPERLINK "..\\wool.docx" </w:instrText></w:r>'
    (found,) = read(paragraph(begin + code + middle + run("Wool") + end + run(" is"))).paragraphs
    assert [(found.text, k.start, k.end, k.target) for k in found.links] == [
        ("Wool is", 0, 4, "wool.docx")
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (word_file("<w:p/>" * 1_000_000), "expands"),
        (word_file("<w:p>" * 300), "nested"),
        (word_file(paragraph(run("&e;")), prolog='<!DOCTYPE d [<!ENTITY e "x">]>'), "DOCTYPE"),
        (word_file("<w:p>"), "not a whole Word"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (b"", "not a whole Word"),
    ],
    ids=["bomb", "deep", "entity", "unclosed", "encrypted", "empty"],
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(BadInputError, match=message):
        read_page(data, "a.docx", "")
