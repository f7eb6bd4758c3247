"""What holds for every reader of single pages. One page is written in each format and read back."""

import io
import pickle
import subprocess
import sys
import textwrap
from html import escape

import cbor2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from page_files import paragraph, pdf_file, run, word_file
from sidelight.cli.drafts import as_markdown
from sidelight.documents import car
from sidelight.documents.formats import read_draft, read_page
from sidelight.documents.markdown.reader import read_markdown
from sidelight.errors import BadInputError, TooLargeError
from sidelight.index.entities import reference

WORDS = ["moth", "café", "naïve", "“quoted”", "R&D", "3.5", "it’s", "well-known", "wool,", "€9"]
PLAIN, BOLD, LINK, BEFORE_COMMENT = range(4)
PHRASES = st.tuples(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), st.integers(0, 3)
)
SENTENCES = st.lists(PHRASES, max_size=8).map(
    lambda phrases: [("These are the words", PLAIN), *phrases, ("to the end.", PLAIN)]
)
# The paragraphs of the lead, and then those of each section.
PAGES = st.lists(st.lists(SENTENCES, min_size=1, max_size=2), min_size=3, max_size=4)
EXAMPLE = [[[("Un café — “naïve”, près de", PLAIN), ("l’été", LINK), ("là.", BOLD)]]] * 3


def marked_up(page, title, heading, block, phrase):
    parts = [title]
    for number, paragraphs in enumerate(page):
        parts += [heading.format(f"Part {'ABCD'[number]}")] * (number > 0)
        parts += [block(" ".join(phrase(*each) for each in phrases)) for phrases in paragraphs]
    return "\n\n".join(parts) + "\n"


def markdown(page):
    forms = ["{}", "**{}**", "[[Wool|{}]]", "{} %%hidden%% <!-- too -->{{% tag %}}"]
    return marked_up(page, "# Moths", "## {}", str, lambda text, form: forms[form].format(text))


def html(page):
    forms = ["{}", "<b>{}</b>", '<a href="wool.html#top"> <i>{}</i>\n</a>', "{}<!-- hidden -->"]
    start = "<meta charset=utf-8><title>Moths | Site</title><nav>Home</nav><h1>Moths</h1>"
    return marked_up(
        page, start, "<h2>{}</h2>", "<p>{}".format, lambda t, form: forms[form].format(escape(t))
    )


def wikitext(page):
    forms = ["{}", "'''{}'''", "[[wool|{}]]", "{}<ref>hidden</ref><!-- too -->"]
    return marked_up(page, "", "== {} ==", str, lambda text, form: forms[form].format(text))


def text(page):
    def wrapped(words):
        return textwrap.indent(textwrap.fill(words, 40, break_on_hyphens=False), " " * 6)

    return marked_up(page, "Moths", "{}", wrapped, lambda words, _: words)


def word(page):
    def phrase(words, form):
        halves = "".join(
            run(escape(half), "<w:b/>" * (form == BOLD)) for half in (words[:2], words[2:])
        )
        hidden = f"<w:del>{run('hidden')}</w:del>" * (form == BEFORE_COMMENT)
        linked = f'<w:hyperlink r:id="0">{halves}</w:hyperlink>' if form == LINK else halves
        return linked + hidden + run(" ")

    title, heading = paragraph(run("Moths"), "Titel"), paragraph(run("{}"), "berschrift1")
    return word_file(marked_up(page, title, heading, paragraph, phrase), ["wool.docx"])


def pdf(page):
    lines, height = [(72, 760, 20, "Moths")], 740
    for block in marked_up(page, "", "#{}", str, lambda words, _: words).split("\n\n")[1:]:
        for line in textwrap.wrap(block, 70, break_on_hyphens=False):
            lines.append((72, height := height - 12, 14 if line[0] == "#" else 10, line.strip("#")))
        height -= 12
    return pdf_file([lines])


def car_file(page):
    def children(paragraphs):
        def body(words, form):
            return [1, [0, "Wool", [], b"enwiki:Wool", words]] if form == LINK else [0, words]

        spaced = ([part for each in p for part in (body(*each), [0, " "])][:-1] for p in paragraphs)
        return [[1, [0, b"id", bodies]] for bodies in spaced]

    sections = [[0, f"Part {n}", b"id", children(s)] for n, s in zip("BCD", page[1:], strict=False)]
    record = [0, "Moths", b"enwiki:Moths", children(page[0]) + sections, [0], []]
    return cbor2.dumps(["CAR", [0]]) + b"\x9f" + cbor2.dumps(record) + b"\xff"


TEXTS = {".md": markdown, ".html": html, ".wiki": wikitext, ".txt": text}
WRITERS = {**TEXTS, ".docx": word, ".pdf": pdf, ".cbor": car_file}


def written(page, suffix):
    data = WRITERS[suffix](page)
    return data.encode() if isinstance(data, str) else data


def read(data, suffix):
    if suffix == ".cbor":
        return next(car.read_documents(io.BytesIO(data), "moths.cbor"), None)
    return read_page(data, f"moths{suffix}", "")


def contents(paragraphs):
    return [
        (path, each.text, [(each.text[k.start : k.end], reference(k.target)) for k in each.links])
        for path, each in paragraphs
    ]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_page_gives_its_text_without_markup_and_links_that_slice_to_their_anchors(suffix):
    @settings(max_examples=8 if suffix == ".pdf" else 30, derandomize=True, deadline=None)
    @given(PAGES)
    def check(page):
        has_links = suffix not in (".txt", ".pdf")
        expected = [
            ((f"Part {'ABCD'[number]}",) * (number > 0), " ".join(words for words, _ in phrases))
            for number, paragraphs in enumerate(page)
            for phrases in paragraphs
        ]
        document = read(written(page, suffix), suffix)
        found = contents((each.headings, each) for each in document.paragraphs)
        assert (document.title, [each[:2] for each in found]) == ("Moths", expected)
        # Two links in a row to one page may be read as one.
        anchors = [words for part in page for p in part for words, form in p if form == LINK]
        links = [link for each in found for link in each[2]]
        assert " ".join(anchor for anchor, _ in links) == " ".join(anchors * has_links)
        assert {target for _, target in links} <= {"wool"}

    check()


@pytest.mark.parametrize("suffix", [*TEXTS, ".docx"])
@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_file_is_read_or_refused_and_its_links_stay_in_bounds(suffix, seed):
    whole = written(EXAMPLE, suffix)
    for cut in range(seed, len(whole), len(whole) // 25):
        for data in (
            whole[:cut],
            whole[:cut] + whole[cut + 7 :],
            whole[:cut] + b"\xff" + whole[cut + 1 :],
        ):
            try:
                document = read(data, suffix)
            except BadInputError:
                continue
            for each in document.paragraphs:
                assert all(0 <= k.start < k.end <= len(each.text) for k in each.links)


@pytest.mark.parametrize("suffix", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_line_ends_and_capitals_in_the_suffix_change_nothing(suffix, encoding):
    source = TEXTS[suffix](EXAMPLE)
    usual = read(source.encode(), suffix)
    other = read(source.replace("\n", "\r\n").encode(encoding), suffix.upper())
    assert "Un café — “naïve”" in usual.paragraphs[0].text
    assert (other.title, other.paragraphs) == (usual.title, usual.paragraphs)


def test_utf_8_is_never_taken_for_windows_1252():
    source = "Go → there. " + "Plain words and more. " * 300
    assert read(source.encode(), ".md").paragraphs[0].text.startswith("Go → there.")


@pytest.mark.parametrize("suffix", TEXTS)
def test_a_huge_or_a_binary_file_is_refused(suffix):
    with pytest.raises(TooLargeError, match=r"^larger than"):
        read(b"a" * 16_000_001, suffix)
    with pytest.raises(BadInputError, match=r"^binary"):
        read(bytes(range(256)) * 4, suffix)


@pytest.mark.parametrize(
    "start",
    [
        "---\nsidelight: false\n---",
        "\ufeff\n---\r\nSidelight : 'No'  # private\r\n---",
        '---\n"sidelight": OFF\n---',
        "---\ntitle: [broken\nsidelight: false\n---",
        "---\nsidelight:false\n---",
        "---\n  sidelight:\n    - false\n---",
        "---\n{title: A, sidelight: false}\n---",
        "---\ntitle: Never closed\nsidelight: false",
        "+++\nsidelight = false\n+++",
    ],
)
@pytest.mark.parametrize("suffix", TEXTS)
def test_a_page_may_ask_to_stay_out(start, suffix):
    assert read(f"{start}\nPrivate words.".encode(), suffix) is None


@pytest.mark.parametrize(
    "source",
    [
        "---\nsidelight: true\n---\nA",
        "---\nsidelight: notes\n---\nA",
        "---\na: b\n---\nsidelight: no",
    ],
)
def test_other_properties_and_the_text_keep_no_page_out(source):
    assert read(source.encode(), ".md").paragraphs


def test_the_address_becomes_the_file_or_the_url_and_workers_can_return_the_document():
    pages = [read_page(b"A", "a.md", to) for to in ("file:///a.md", "https://x.test/a", "")]
    assert [(page.file, page.url) for page in pickle.loads(pickle.dumps(pages))] == [
        ("file:///a.md", ""),
        ("", "https://x.test/a"),
        ("", ""),
    ]


SIGNS = [*"*_`[]()<>!#-+=|\\{}%$^&:~", "1.", "%%", "==", "&amp;", " ", "a", "b", "import '", "///"]
RUNS = st.tuples(st.lists(st.sampled_from(SIGNS), max_size=5).map("".join), st.integers(0, 3))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(RUNS, max_size=6))
def test_a_converted_draft_keeps_its_text_and_its_links_whatever_signs_it_holds(runs):
    forms = ["{}", '<a href="a%20b.html">{}</a>', "<code>{}</code>", "<li>{}</li>"]
    source = "".join(forms[form].format(escape(signs)) for signs, form in runs)
    draft, _ = read_draft(f"<h1>T</h1><h2>H</h2><div>{source} word</div>".encode(), "a.html")
    again = read_markdown(as_markdown(draft))
    assert contents(again.walk()) == contents(draft.walk())


def test_reading_markdown_imports_no_other_formats_library():
    code = "import sys, sidelight.cli.drafts; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "sidelight.documents.formats" in loaded.split()
    assert not {"lxml", "pypdfium2", "cbor2", "sidelight.documents.wiki.wikitext"} & {
        *loaded.split()
    }
