"""Markdown as note apps and site generators extend it."""

import pytest

from sidelight.builder.naming import Naming
from sidelight.documents.formats import read_page
from sidelight.documents.markdown.reader import read_markdown


def texts(source):
    return [block.text for block in read_markdown(source).blocks]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A %% 5% off\n\n# no\nno %% b. <!-- no\n\nno --> C", ["A b. C"]),
        ("%%\nno\n%% A\n\n%% never closed\n\nno", ["A"]),
        ("- A %%no\n\n  no%%\n- B", ["A\nB"]),
        ("50%% off\n\nUse `%%`\n\n60%% off", ["50%% off", "Use %%", "60%% off"]),
        ("A %% no\n\n" + "No words. " * 400 + "\n\nno %%\n\n" + "b" * 600, ["A", "b" * 600]),
        ("<%* let a\n\nno %>\nIt is <% tp.date.now() %>.", ["It is […]."]),
        ("```dataview\nLIST\n```\n\n`= this.name`\n\ndue:: today", ["due: today"]),
        ("{% comment %}\nno\n\nno\n{% endcomment %}\n{% if a %}A{% endif %} {{ b }}", ["A […]"]),
        ("{% highlight c %}\nint a;\n\n{% endhighlight %}\n\n* TOC\n{:toc}\n\nA\n{: .note}", ["A"]),
        ('!!! note "Mind"\n\n    A\n\n        code\n\nB', ["Mind\nA", "B"]),
        ('=== "Linux"\n    A\n\n??? tip\n    B', ["A", "B"]),
        ('[TOC]\n\n--8<-- "a.md"\n\n--8<--\nb.md\n--8<--\n\n*[A]: An a\n\nA', ["A"]),
        ("[A](a.md){ .button target=_blank } :material-check: {a, b}", ["A {a, b}"]),
        ("> [!tip]- Mind\n> A ==b== c == d ^id-1", ["Mind\nA b c == d"]),
        ("- [ ] A^[note]\n- [x] B\n\n#tag #other/tag", ["A\nB"]),
        (
            "import A from './a'\n\n<A b={[{c: 1}]}>\nB {/* no */}\n</A>\n\nimport duty",
            ["B", "import duty"],
        ),
        (":::note\nA\n:::", ["A"]),
        ('[[a]]\n[//begin]: # "Generated"\n[a]: a.md "A"\n[//end]: # "Generated"', ["a"]),
        (
            "<div>\nA <b>b</b>\n</div>\n\n<p>C</p><p>d</p>\n\n<style>\na {}\n\n</style>",
            ["A b", "C d"],
        ),
        ("$$\na_1\n\nb_1\n$$\n\n$a_i*b_i*c$ costs $5 or $6", ["$a_i*b_i*c$ costs $5 or $6"]),
        ("A <script> tag:\n\n```\n<script></script>\n```\n\nB", ["A tag:", "B"]),
        ("Write `<br>` or `{{ a }}`", ["Write <br> or {{ a }}"]),
    ],
)
def test_comments_and_plugin_code_are_not_text(source, expected):
    assert texts(source) == expected


def test_long_runs_of_brackets_are_text():
    assert texts("[" * 20_000 + "]") == ["[" * 20_000 + "]"]


def test_a_passage_has_its_headings_own_anchor():
    source = b"# T\n\nlead\n\n## Set up!\n\na\n\n## Set up\n\nb\n\n## Last {#end}\n\nc"
    paragraphs = read_page(source, "a.md", "").paragraphs
    assert [each.anchor for each in paragraphs] == ["", "set-up", "set-up-1", "end"]
    assert paragraphs[-1].headings == ("Last",)


@pytest.mark.parametrize(
    ("name", "source", "title", "aliases"),
    [
        (
            "a.md",
            "---\ntitle: A\nalias: B, C\naliases: ['D, E', /old/]\n---",
            "A",
            ("D, E", "B", "C"),
        ),
        ("a.md", '+++\ntitle = "Given"\n+++', "Given", ()),
        ("_posts/2020-01-02-first-post.md", "", "First post", ()),
        ("sea-turtles/index.md", "", "Sea turtles", ()),
        (f"Road map {'0a' * 16}.md", "", "Road map", ()),
        ("meeting.md", "# <% tp.file.title %>", "Meeting", ()),
    ],
)
def test_titles_and_aliases(name, source, title, aliases):
    page = read_page(source.encode(), name, "")
    assert (page.title, page.aliases) == (title, aliases)


PAGES = ["index.html", "a/index.md", "a/todo.md", "b/todo.md", "b/deep/Only.md", "about.md"]
PAGES += ["_posts/2020-01-02-hello.md", "b/about.html"]


@pytest.mark.parametrize(
    ("name", "link", "expected"),
    [
        ("a/n.md", "[[todo]]", "a/todo.md"),
        ("a/n.md", "[[b/TODO#part|x]]", "b/todo.md"),
        ("a/n.md", "[[../b/todo]]", "b/todo.md"),
        ("a/n.md", "[x](Only.md)", "b/deep/Only.md"),
        ("a/n.md", "[x](../gone/todo.md)", None),
        ("a/n.md", "[x]({{ site.baseurl }}{% link b/todo.md %})", "b/todo.md"),
        ("a/n.md", "[x]({% post_url 2020-01-02-hello %})", "_posts/2020-01-02-hello.md"),
        ("a/n.md", "[x](/blog/2020/01/02/hello.html)", "_posts/2020-01-02-hello.md"),
        ("a/n.md", '[x]({{ "/about/" | relative_url }})', "about.md"),
        ("a/n.html", "See <a href=../>x</a>", "index.html"),
        ("b/n.html", "See <a href=../a/>x</a>", "a/index.md"),
        ("a/n.html", "See <a href=about.html>x</a>", None),
    ],
)
def test_a_link_finds_its_page_in_an_archive_too(name, link, expected):
    pages = [read_page(link.encode(), name, ""), *(read_page(b"", each, "") for each in PAGES)]
    naming, (found,) = Naming(pages), pages[0].paragraphs[0].links
    entity = naming.resolve(found.target, found.kind, 0)
    assert dict(zip(naming.of_document[1:], PAGES, strict=True)).get(entity) == expected


def test_a_few_words_that_only_lead_into_code_are_no_passage():
    page = read_page(b"For example:\n\n    code\n\nThat is all.", "a.md", "")
    assert [each.text for each in page.paragraphs] == ["That is all."]
