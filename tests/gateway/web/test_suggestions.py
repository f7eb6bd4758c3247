"""The panel, the cards and the reading pane, in headless Chromium against real servers."""

import re

import pytest
from playwright.sync_api import expect

from library import Library
from processes import Server
from sidelight.assistant.insertions import escaped
from tab import Site, Tab


def test_typing_a_topic_underlines_it_and_takes_it_from_the_panel(open_draft):
    tab = open_draft()
    tab.select("chrysalis.")
    topic = tab.settled().topics()[0]
    below = tab.find("#headings").bounding_box()["y"]
    tab.keys.type(f" See {topic} too. ")
    assert topic not in tab.settled().topics()
    assert topic in tab.mentions()
    assert tab.find("#headings").bounding_box()["y"] == below


def test_passages_follow_the_cursor_and_open_in_the_reading_pane(open_draft):
    tab = open_draft()
    tab.select("which way is south.")
    expect(tab.settled().find("#section")).to_have_text("for Migration")
    assert tab.find("#passages mark").count()
    passage = tab.find("#passages p").first.inner_text().removeprefix("… ")
    tab.find("#passages .name").first.click()
    expect(tab.find("#reader .target")).to_contain_text(passage)
    expect(tab.find("#reader .target")).to_be_in_viewport()
    tab.keys.press("Escape")
    expect(tab.find("#passages .name").first).to_be_focused()


def test_a_mentions_card_describes_it_and_links_it_by_keyboard(open_draft):
    tab = open_draft()
    box = tab.find(".mention", has_text="caterpillar").bounding_box()
    tab.page.mouse.move(box["x"] + 9, box["y"] + 9)
    expect(tab.find("#card")).to_contain_text(re.compile("Caterpillar.*larva"))
    tab.select("chrys")
    expect(tab.find("#card h3")).to_have_text("Chrysalis")
    for key in ("Tab", "Tab", "Enter"):
        tab.keys.press(key)
    expect(tab.draft).to_have_value(re.compile(r"jade-green \[chrysalis\]\(http[^)]+\)\.\n"))


@pytest.mark.parametrize(
    ("link", "inserted"),
    [("", r"\[{}\]\(http://127\S+\)"), ("[[Nectar]]\n", r"\[\[(\S+\|)?{}\]\]")],
)
def test_a_topic_is_inserted_in_the_drafts_style_and_undo_takes_back_only_that(
    open_draft, monarch, link, inserted
):
    tab = open_draft(monarch + link)
    tab.select("try another.")
    tab.keys.type(" Compare")
    topic, before = tab.settled().topics()[0], tab.text
    tab.click(f"Insert {topic}")
    expect(tab.draft).to_have_value(re.compile(f"Compare {inserted.format(topic)}\n"))
    with_link = tab.text
    tab.keys.type("too")
    tab.keys.press("Control+z")
    assert tab.text == with_link
    tab.keys.press("Control+z")
    assert tab.text == before


def test_a_heading_goes_after_the_section_at_the_cursor(open_draft, monarch):
    opening = monarch.partition("## ")[0]
    tab = open_draft(opening + "## Folklore\n\nOne.\n\nTwo.\n\n## Last\n")
    tab.select("One.")
    heading = tab.settled().find("#headings button").first
    name, before = heading.inner_text(), tab.text
    heading.click()
    expect(tab.draft).not_to_have_value(before)
    tab.keys.type("Under it.")
    assert tab.text.endswith(f"Two.\n\n## {name}\n\nUnder it.\n\n## Last\n")


def test_markup_in_a_source_stays_text_and_its_quotation_has_source_and_licence(
    open_draft, private_site, token_for, monarch, markup
):
    text = f"{monarch}\n{markup}\n\n## Zymurgy\n\nNew\nlines.\n\n## Last\n"
    tab = open_draft(text, private_site, "quoter/", token=token_for("quoter"))
    tab.select("New")
    passage = tab.settled().find("#passages li", has_text=markup)
    assert "Zymurgy" in passage.locator("mark").all_inner_texts()
    passage.locator(".name").click()
    expect(tab.find("#reader-name")).to_contain_text("<b>Zymurgy</b>")
    expect(tab.find("#reader .target")).to_contain_text(markup)
    assert tab.find("main :is(img, script, b, i, a)").count() == 0
    tab.keys.press("Escape")
    passage.get_by_text("Quote", exact=True).click()
    expect(tab.draft).not_to_have_value(text)
    quotation = tab.text.partition("lines.\n\n")[2].removesuffix("\n\n## Last\n")
    assert quotation.startswith("> 🦋🦋 Zymurgy") and quotation.endswith("(CC0 1.0)")
    assert escaped(markup) in quotation and "javascript" not in quotation
    tab.keys.press("Control+z")
    assert tab.text == text


def test_a_draft_that_is_in_the_collection_is_not_offered_to_itself(
    context, private_site, token_for, monarch
):
    def sources_for(name):
        (private_site.drafts / name).write_text(f"{monarch}\n## Hibernacula\n\nHere")
        tab = Tab(context, private_site.url, draft=name, token=token_for("author")).settled()
        tab.select("Here")
        expect(tab.settled().find("#section")).to_have_text("for Hibernacula")
        return tab.find("#passages .name").all_inner_texts()

    assert "Hibernacula" in sources_for("author/Other.md")
    assert "Hibernacula" not in sources_for("author/Hibernacula.md")


def test_a_dismissal_holds_in_another_browser(open_draft, browser, sample_site):
    tab = open_draft()
    topic = tab.topics()[0]
    tab.click(f"Dismiss {topic}")
    assert topic not in tab.topics()
    expect(tab.find("#topics .close").first).to_be_focused()
    tab.select("chrysalis.")
    tab.settled()
    with browser.new_context() as elsewhere:
        other = Tab(elsewhere, sample_site.url, draft=tab.file.name).settled()
        other.find("#more").click()
        assert len(other.topics()) > 4 and topic not in other.topics()


def test_a_new_draft_on_another_subject_shows_how_to_index_ones_own(open_draft, sample_site):
    tab = open_draft()
    tab.find("#drafts-button").click()
    expect(tab.find("#kept")).to_contain_text(str(sample_site.drafts))
    tab.keys.type("Kubernetes: ../ingress\n")
    expect(tab.draft).to_have_value("# Kubernetes: ../ingress\n\n")
    tab.keys.insert_text("A controller routes HTTP requests to pods, and terminates TLS.")
    expect(tab.settled().find("#uncovered")).to_contain_text("sidelight build FOLDER")
    expect(tab.find("#uncovered")).to_be_visible()
    assert tab.topics() == tab.mentions() == []
    tab.saved()
    assert (sample_site.drafts / "Kubernetes .. ingress.md").read_text() == tab.text


def test_a_narrow_screen_has_the_draft_above_the_panel_and_no_sideways_scroll(open_draft):
    tab = open_draft()
    tab.page.set_viewport_size({"width": 340, "height": 700})
    desk, panel = (tab.find(name).bounding_box() for name in ("#desk", "#panel"))
    assert desk["y"] + desk["height"] <= panel["y"] + 1
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 340
    tab.click("Suggestions")
    expect(tab.find("#panel")).to_be_hidden()


def test_a_deleted_page_leaves_the_panel_and_the_reading_pane_with_no_key(open_draft, tmp_path):
    library = Library(tmp_path)
    server = Server(tmp_path, index=library.folder, drafts=tmp_path / "drafts")
    try:
        tab = open_draft(site=Site(server.wait_until_ready(), tmp_path / "drafts"))
        source = tab.find("#passages .name").first.inner_text()
        tab.find("#passages .name").first.click()
        expect(tab.find("#reader-name")).to_have_text(source)
        name = source.lower().replace(" ", "-")
        with (library.notes / f"{name}.md").open("a") as note:
            note.write("\nA quokka has read this.\n")
        library.publish()
        expect(tab.find("#reader-text")).to_contain_text("quokka")
        library.delete(name)
        library.publish()
        expect(tab.find("#reader")).to_be_hidden()
        assert source not in tab.find("#passages .name").all_inner_texts()
    finally:
        assert server.stop() == 0
