import bz2
import gzip
import subprocess
import sys
from xml.sax.saxutils import escape

import pytest
import smart_open
from hypothesis import given, settings
from hypothesis import strategies as st

from sidelight.documents.model import Document, Link, Paragraph, Target
from sidelight.documents.sources.reader import Reading, read_sources
from sidelight.errors import BadInputError


def page(title, *texts, ns=0, redirect=""):
    target = f'<redirect title="{redirect}"/>' if redirect else ""
    revisions = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in texts)
    return f"<page><title>{title}</title><ns>{ns}</ns>{target}{revisions}</page>\n"


def dump(*pages, version="0.11", case="first-letter", base="https://example.org/wiki/Main_Page"):
    return f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/">
    <siteinfo><base>{base}</base><case>{case}</case><namespaces>
    <namespace key="0"/><namespace key="1">Беседа</namespace>
    <namespace key="6">Файл</namespace><namespace key="14">Категория</namespace>
    </namespaces></siteinfo>{"".join(pages)}</mediawiki>"""


MOTH = dump(page("Luna moth", "It eats [[birch]]es."))


@pytest.fixture
def read(tmp_path):
    def read(data, name="wiki.xml"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return list(read_sources([tmp_path / name], Reading()))

    return read


@pytest.mark.parametrize("version", ["0.10", "0.11"])
def test_an_article_becomes_a_document_from_its_last_revision(read, version):
    paragraph = Paragraph("It eats birches.", links=(Link(8, 15, "Birch", Target.ENTITY),))
    assert read(dump(page("Luna moth", "Old.", "It eats [[birch]]es."), version=version)) == [
        Document("Luna moth", "Luna moth", (paragraph,), "https://example.org/wiki/Luna_moth")
    ]


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_a_compressed_dump_reads_as_a_plain_one(read, tmp_path, suffix):
    path = tmp_path / f"packed.xml{suffix}"
    with smart_open.open(path, "wb") as file:
        file.write(MOTH.encode())
    assert list(read_sources([path], Reading())) == read(MOTH)


@pytest.mark.parametrize("name", ["wiki.bz2", "wiki.part1.bz2"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_named_dump_is_known_by_its_content(read, name, encoding):
    assert read(bz2.compress(MOTH.encode(encoding)), name) == read(MOTH)


def test_a_named_file_with_no_suffix_may_still_be_json_lines(read):
    assert read('{"id": "a", "text": "<mediawiki>"}', "export")[0].id == "a"


def test_other_xml_in_a_folder_is_another_format(tmp_path):
    files = {
        "a.xml": MOTH,
        "b.xml-p1p9": dump(page("Oak", "A tree.")),
        "c.xml": "<svg/>",
        "d.xml": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    reading = Reading()
    assert [document.id for document in read_sources([tmp_path], reading)] == ["Luna moth", "Oak"]
    assert reading.other_formats == {".xml": 2}


@pytest.mark.parametrize("kept", [20, -20])
def test_a_truncated_dump_in_a_folder_is_not_skipped(tmp_path, kept):
    (tmp_path / "wiki.xml").write_bytes(MOTH.encode()[:kept])
    with pytest.raises(BadInputError, match="cut short"):
        list(read_sources([tmp_path], Reading()))


def test_redirects_are_followed_and_become_aliases(read):
    moth, birch = read(
        dump(
            page("Moth", "[[betula]] [[loop]] [[chat]]"),
            page("Betula", "", redirect="Birches"),
            page("Birches", "", redirect="Birch"),
            page("Loop", "", redirect="Loop"),
            page("Chat", "", redirect="Беседа:Moth"),
            page("Birch", "A tree."),
        )
    )
    assert [link.target for link in moth.paragraphs[0].links] == ["Birch", "Loop"]
    assert birch.aliases == ("Betula", "Birches")


def test_a_case_sensitive_wiki_keeps_first_letters(read):
    (document,) = read(dump(page("moth", "[[birch]]"), case="case-sensitive"))
    assert document.paragraphs[0].links[0].target == "birch"


def test_the_dumps_own_namespace_names_are_known(read):
    (document,) = read(dump(page("A", "[[файл:x|y]]See [[Беседа:A|talk]].[[Категория:B]]")))
    assert document.paragraphs == (Paragraph("See talk."),)


def test_only_articles_are_documents(read):
    pages = (
        page("Беседа:Moth", "Talk.", ns=1),
        page("Mercury", "It may be:\n{{Disambiguation|geo}}"),
        page("Moth", "It flies.{{disambiguation needed}}<!-- {{dab}} -->"),
    )
    assert [document.id for document in read(dump(*pages))] == ["Moth"]


@pytest.mark.parametrize(
    ("base", "url"),
    [
        ("https://example.org/wiki/Help:Start/en", "https://example.org/wiki/A/B_%26_C%3F"),
        (
            "http://example.org/index.php?title=Main",
            "http://example.org/index.php?title=A/B_%26_C%3F",
        ),
        ("https://example.org/Main", "https://example.org/A/B_%26_C%3F"),
        ("", ""),
    ],
)
def test_a_pages_url_follows_the_base(read, base, url):
    assert read(dump(page("A/B &amp; C?", "Text."), base=base))[0].url == url


FAULTS = [
    ("wiki.xml", MOTH.removesuffix("</mediawiki>"), "cut short"),
    ("wiki.xml", MOTH.replace("</title>", "</name>"), "mismatched tag"),
    ("wiki.xml", MOTH.replace("<ns>0</ns>", ""), "<ns>"),
    ("wiki.xml", MOTH.replace("eats", "<b>eats</b>"), "not escaped"),
    ("wiki.xml", '<?xml version="1.0" encoding="odd"?>' + MOTH, "encoding"),
    ("wiki.xml", "<svg/>", "not a format"),
    ("wiki", '<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + MOTH, "entities"),
    ("wiki.xml", "<mediawiki>" + "<a>" * 1_000, "nested"),
    ("wiki.xml", dump(page("Deep", "{{a|" * 99 + "}}" * 99)), "'Deep'.*nested"),
    ("wiki.xml.bz2", bz2.compress(MOTH.encode())[:-9], "ended"),
    ("wiki.xml.gz", gzip.compress(MOTH.encode())[:-4], "ended"),
]


@pytest.mark.parametrize(("name", "data", "cause"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_bad_dump_is_one_line_that_names_file_and_cause(read, tmp_path, name, data, cause):
    with pytest.raises(BadInputError) as raised:
        read(data, name)
    path, _, rest = str(raised.value).partition(name)
    assert path.startswith(str(tmp_path))
    assert "\n" not in rest
    raised.match(cause)


def test_an_endless_element_is_refused(read):
    with pytest.raises(BadInputError, match="longer than"):
        read("<mediawiki><page>" + "a" * 17_000_000)


def test_the_wikitext_parser_is_not_imported_until_a_dump_is_read():
    code = "import sys, sidelight.documents.sources.reader\n"
    code += "sys.exit('mwparserfromhell' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_redirects_hold_across_the_parts_of_one_wiki_and_no_further(write_notes):
    parts = {
        "a.xml": dump(page("Moth", "[[betula]]"), page("Birch", "A tree.")),
        "b.xml": dump(page("Betula", "#REDIRECT [[birch#Bark]]")),
        "c.xml": dump(page("Ant", "[[betula]]"), base="https://example.com/wiki/Main"),
    }
    moth, birch, ant = read_sources([write_notes(parts)], Reading())
    assert [d.paragraphs[0].links[0].target for d in (moth, ant)] == ["Birch", "Betula"]
    assert birch.aliases == ("Betula",)


def test_one_absurd_page_is_skipped_and_named(write_notes):
    wiki, reading = dump(page("Deep", "{{a|" * 99 + "}}" * 99), page("Oak", "A tree.")), Reading()
    assert [d.id for d in read_sources([write_notes({"a.xml": wiki})], reading)] == ["Oak"]
    assert "page 'Deep': brackets are nested" in reading.skipped[0]


def test_pages_that_workers_parse_come_in_order_and_alike(read, monkeypatch):
    wiki = dump(*(page(f"Page {n}", f"It is [[page {n + 1}|next]].") for n in range(60)))
    expected = read(wiki)
    monkeypatch.setattr("sidelight.documents.parallel.WORTH_A_POOL", -1)
    monkeypatch.setattr("sidelight.documents.wiki.mediawiki.BATCH", 100)
    assert read(wiki) == expected and len(expected) == 60


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.text("abé字🦋&", min_size=1, max_size=4).map("X{}".format), st.booleans()),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_dumps_links_slice_to_their_anchors_however_it_was_saved(
    tmp_path_factory, links, encoding, line_end
):
    text = "\n".join(
        f"'''So''' [[{'Old' if is_moved else 'New'} {number}|{anchor} ]]<ref>r</ref> {{{{odd}}}}."
        for number, (anchor, is_moved) in enumerate(links)
    )
    moved = [page(f"Old {n}", "", redirect=f"New {n}") for n in range(len(links))]
    path = tmp_path_factory.mktemp("dump") / "wiki.xml"
    path.write_bytes(dump(page("A", text), *moved).replace("\n", line_end).encode(encoding))
    ((paragraph,),) = (document.paragraphs for document in read_sources([path], Reading()))
    assert paragraph.text == " ".join(f"So {anchor} […]." for anchor, _ in links)
    assert [(paragraph.text[at.start : at.end], at.target) for at in paragraph.links] == [
        (anchor, f"New {number}") for number, (anchor, _) in enumerate(links)
    ]


@settings(max_examples=60)
@given(st.integers(len("<mediawiki"), len(MOTH.encode()) - 1))
def test_a_dump_cut_anywhere_is_an_error(tmp_path_factory, length):
    folder = tmp_path_factory.mktemp("cut")
    (folder / "a.md").write_text("A note.")
    (folder / "wiki.xml").write_bytes(MOTH.encode()[:length])
    with pytest.raises(BadInputError, match="cut short"):
        list(read_sources([folder], Reading()))
