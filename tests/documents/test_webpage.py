import pytest

from sidelight.documents.formats import read_page
from sidelight.errors import TooLargeError
from sidelight.index.store import address_of

TEXT = "<p>Moths fly at night, and some of them eat wool.</p>"
MENU = "".join(f'<li><a href="{name}.html">{name}</a></li>' for name in ("Home", "Shop", "Jobs"))
SITES = {
    "sphinx": f"""<title>2. Moths — Zoo 1.0 documentation</title><div class=related>Index</div>
        <div role=main><section id=moths><h1><span class=section-number>2. </span>Moths</h1>
        <section id=diet><span id=old></span><h2>Diet<a class=headerlink href=#diet>¶</a></h2>
        {TEXT}<pre>code</pre></section></section></div><div class=footer>© Zoo</div>""",
    "mkdocs": f"""<title>Moths - Zoo</title><header>Zoo</header><main><div class=md-sidebar>Menu
        </div><article><h1 id=moths>Moths</h1><h2 id=diet>Diet</h2>{TEXT}
        <aside class=md-source-file>Last update</aside></article></main>""",
    "confluence": f"""<title>Zoo : Moths</title><h1><span id=title-text> Zoo : Moths </span></h1>
        <div id=content><div class=page-metadata>Created by A</div>
        <div id=main-content class="wiki-content group"><div class=toc-macro>Diet</div>
        <h1 id=diet>Diet</h1>{TEXT}</div><div class=pageSection><h2>Comments:</h2>No</div></div>""",
    "notion": f"""<title>Moths</title><article><header><h1 class=page-title>Moths</h1>
        <table class=properties><tr><th>Tags<td>A</table></header>
        <div class=page-body><h1 id=diet>Diet</h1>{TEXT}</div></article>""",
    "mediawiki": f"""<title>Moths - Zoo</title><h1 id=firstHeading>Moths</h1>
        <div id=mw-content-text><table class=infobox><tr><td>Order</table><div id=toc>Contents</div>
        <h2><span class=mw-headline id=diet>Diet</span><span class=mw-editsection>[edit]</span></h2>
        {TEXT.replace("night,", "night,<sup class=reference>[1]</sup>")}</div>""",
    "plain": f"""<title>Moths | Zoo</title><div id=header><h1>Zoo</h1></div><table><tr>
        <td><b>Menu</b><ul>{MENU}</ul><td><h2>Moths</h2><a name=diet></a><h3>Diet</h3>{TEXT}
        <p style="display: none">Unseen</p><script>run()</script></table>""",
    "wrapped": f"""<div class="page sidebar"><h1>Moths</h1><div class=section id=diet>
        <h2>Diet</h2></body></html>{TEXT}</div><div class=sidebar>Elsewhere</div></div>""",
}


def read(source, name="zoo/moths.html"):
    return read_page(source.encode(), name, "file:///m.html")


def texts(source):
    return [each.text for each in read(source).paragraphs]


@pytest.mark.parametrize("site", SITES)
def test_a_page_gives_its_own_title_text_and_anchor_and_nothing_of_its_site(site):
    page = read(SITES[site])
    assert page.title == "Moths"
    assert [(p.headings, p.text, address_of(page, 0, p)) for p in page.paragraphs] == [
        (("Diet",), TEXT[3:-4], "file:///m.html#diet")
    ]


def test_a_heading_without_an_id_gets_no_made_up_anchor():
    page = read(f"<title>T</title><h2 id=a>A</h2><h2>B</h2>{TEXT}")
    assert address_of(page, 0, page.paragraphs[0]) == "file:///m.html"


def test_a_section_named_like_a_menu_is_kept():
    assert texts(f"<div class=section id=navigation><h2>Navigation</h2>{TEXT}</div>")


def test_a_definition_lies_under_its_term_and_the_section_goes_on_after_it():
    page = read("""<h2 id=api>API</h2><dl><dt class=sig id=zoo.feed>feed(x)</dt>
        <dd><p>Feeds x.</p><p>Twice.</p></dd></dl><p>That is all.</p>""")
    assert [(each.headings, each.text, each.anchor) for each in page.paragraphs] == [
        (("API", "feed(x)"), "feed(x): Feeds x.", "zoo.feed"),
        (("API", "feed(x)"), "Twice.", "zoo.feed"),
        (("API",), "That is all.", "api"),
    ]


def test_a_list_or_a_table_is_one_block_with_its_lead_in():
    source = "<p>You need:<ul><li>flour</ul><ul><li><p>salt</ul>One<br>line<br><br>Two"
    source += "<table><tr><th>a<th>b<tr><td><p>c<td>d</table>"
    assert texts(source) == ["You need:\nflour\nsalt", "One line", "Two", "a | b\nc | d"]


def test_links_lead_to_pages_terms_and_functions():
    (found,) = read("""<p>Here is a sentence with <a href="../a%20b.html#x">one</a>,
        <a href="https://x.test/">the web</a>, <a href="#top">here</a>,
        <a class=reference href="g.html#term-type-hint">hints</a> and
        <a class=reference href="f.html#len" title=len>len()</a> among its words.""").paragraphs
    assert [(found.text[k.start : k.end], k.target) for k in found.links] == [
        ("one", "a b.html"),
        ("hints", "type hint"),
        ("len()", "len"),
    ]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (f"<meta name=Sidelight content=false>{TEXT}", "a.html"),
        ('<meta http-equiv=refresh content="0; url=b.html"><p>Redirecting', "a.html"),
        ("<h1>Search</h1><p>Turn on JavaScript.", "search.html"),
    ],
)
def test_private_pages_redirects_and_search_pages_stay_out(source, name):
    assert read(source, name) is None


def test_a_declared_code_page_is_used():
    data = "<meta charset=windows-1251><p>Молците летят през нощта.".encode("cp1251")
    assert read_page(data, "a.html", "").paragraphs[0].text == "Молците летят през нощта."


def test_entities_of_the_pages_own_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("password")
    source = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{secret.as_uri()}">]><p>Before &e; after'
    assert texts(source)[-1] == "Before &e; after"


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(TooLargeError, match="nested"):
        read("<div>" * depth + "text")
