"""Typing and saving, in headless Chromium against real servers."""

from playwright.sync_api import expect

from editing import until
from editor import long_draft
from tab import Tab


def versions_of(file):
    return [each.read_text() for each in file.parent.glob(f"{file.stem}*.md")]


def test_a_new_user_gets_the_example_and_its_first_change_makes_a_file(
    context, private_site, token_for
):
    tab = Tab(context, private_site.url, token=token_for("new")).settled()
    assert tab.text.startswith("# The monarch butterfly\n")
    assert "token" not in tab.page.url
    assert "caterpillar" in tab.mentions()
    expect(tab.find("#connection")).to_have_text("Collection: <i>notes</i>")
    expect(tab.find("#topics .because").first).to_contain_text("Suggested by")
    assert not (private_site.drafts / "new").exists()
    tab.keys.type(" More.")
    tab.saved()
    assert (private_site.drafts / "new/The monarch butterfly.md").read_text() == tab.text


def test_undo_and_redo_go_by_words_and_by_runs_of_deletions(open_draft):
    tab = open_draft("# Monarch butterfly\n\nBirds")
    tab.select("Birds")
    tab.keys.type(" see 🦋 too")
    for _ in range(5):
        tab.keys.press("Backspace")
    seen = []
    for keys in [*["Control+z"] * 6, "Control+Shift+z", "Control+y"]:
        tab.keys.press(keys)
        seen.append(tab.text.partition("Birds")[2])
    assert seen == [" see 🦋 too", " see 🦋 ", " see ", " ", "", "", " ", " see "]
    tab.saved()
    assert tab.file.read_text() == tab.text


def test_any_series_of_edits_gives_the_server_the_same_text_and_can_be_undone(open_draft):
    """The page's own modules, on random edits that even cut surrogate pairs in half."""
    trials = open_draft().page.evaluate(
        """async () => {
          const [{ Text }, { History }] =
            [await import("/editor/text.js"), await import("/editor/history.js")];
          let seed = 1;
          const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
          const letters = ["a", "a", " ", "🦋", "🦊", "🖊", "", ""];
          return Array.from({ length: 200 }, () => {
            let [text, history, patches] = [new Text(""), new History(), []];
            for (let step = 0; step < 15; step++) {
              const [old, at] = [text.string, below(text.string.length + 1)];
              const before = old.slice(0, at) + letters[below(8)];
              const next = new Text(before + old.slice(at + below(3)));
              const cursor = below(4) ? before.length : below(next.string.length + 1);
              patches.push(text.patchTo(next, cursor));
              history.record(text.editTo(next, cursor), true);
              text = next;
            }
            let left = text.string;
            for (let e; (e = history.undo()); ) {
              left = left.slice(0, e.start) + e.inserted + left.slice(e.start + e.removed.length);
            }
            return { text: text.string, patches, left };
          });
        }"""
    )
    for trial in trials:
        text = ""
        for patch in trial["patches"]:
            start = patch["position"]
            text = text[:start] + patch["inserted"] + text[start + patch["deleted"] :]
        assert (text, trial["left"]) == (trial["text"], "")


def test_emoji_and_crlf_leave_underlines_and_the_file_right(open_draft, monarch):
    tab = open_draft(monarch.replace("A female", "👩‍🔬 e\u0301 🦋 A female").replace("\n", "\r\n"))
    mentions = tab.mentions()
    assert "caterpillar" in mentions
    # The first two share the butterfly's leading surrogate, and the next its trailing one.
    for old, new in (("🦋", "🦊"), ("🦊", "🦊🦊"), ("🦊🦊", "🖊"), ("🖊", "🦊")):
        tab.select(old, is_after=False)
        tab.keys.insert_text(new)
        assert tab.mentions() == mentions
        assert tab.settled().mentions() == mentions
    tab.saved()
    assert tab.file.read_bytes().decode() == tab.text.replace("\n", "\r\n")


def test_the_layer_stays_under_the_textarea_in_a_long_draft(open_draft):
    tab = open_draft(long_draft(6000))
    tab.select("Note 20.")
    tab.keys.insert_text("\n\n> 🦋 [a](b) **c**\tand `d`" * 30)
    tab.select(tab.text.partition("Note 30.")[2].partition("Note 70.")[0], is_after=False)
    tab.keys.press("Delete")
    assert tab.settled().find("#layer > div > div").all_text_contents() == tab.text.split("\n")
    last = tab.find("#layer .mention").last
    last.scroll_into_view_if_needed()
    box = last.evaluate("span => span.getClientRects()[0].toJSON()")
    tab.page.mouse.click(box["x"] + 1, box["y"] + box["height"] / 2)
    after = tab.draft.evaluate("area => area.value.slice(area.selectionStart)")
    assert after.startswith(last.inner_text())


def test_a_reload_straight_after_a_key_loses_nothing(open_draft):
    tab = open_draft()
    tab.select("chrysalis.")
    tab.keys.type(" Just typed.")
    text = tab.text
    tab.page.reload()
    assert tab.settled().text == text
    assert versions_of(tab.file) == [text]


def test_text_typed_while_the_server_is_dead_is_kept_and_the_page_catches_up(
    open_draft, sample_site, context
):
    stays, closes = open_draft(), open_draft()
    topic = stays.topics()[0]
    sample_site.server.kill()
    try:
        for tab in (stays, closes):
            expect(tab.find("#connection")).to_contain_text("Offline")
            tab.select("chrysalis.")
            tab.keys.type(" It eats milkweed.")
            expect(tab.find("#saved")).to_have_text("Kept in this browser")
        stays.click(f"Dismiss {topic}")
        text = closes.text
        closes.page.close()
    finally:
        sample_site.server.start()
        sample_site.server.wait_until_ready()
    assert "milkweed" in stays.settled().mentions()
    assert topic not in stays.topics()
    stays.saved()
    assert versions_of(stays.file) == [text]
    assert Tab(context, sample_site.url, draft=closes.file.name).settled().text == text
    assert versions_of(closes.file) == [text]


def test_a_change_on_disk_is_followed_and_one_that_clashes_keeps_both(open_draft, monarch):
    tab = open_draft()
    tab.file.write_text(monarch + "From disk.\n")
    expect(tab.draft).to_have_value(monarch + "From disk.\n")
    tab.page.route("**/editor/*", lambda route: route.abort())
    tab.keys.type("Mine. ")
    tab.file.write_text("Theirs.\n")
    tab.page.unroute_all()
    expect(tab.find("#notice")).to_contain_text("both versions are kept")
    assert sorted(versions_of(tab.file)) == sorted([tab.text, "Theirs.\n"])
    tab.click("Open the other")
    expect(tab.draft).to_have_value("Theirs.\n")


def test_of_two_tabs_the_one_in_use_gets_the_suggestions(open_draft, context, sample_site):
    first = open_draft()
    second = Tab(context, sample_site.url, draft=first.file.name).settled()
    until(lambda: "another tab" in (first.find("#connection").inner_text()))
    first.select("chrysalis.")
    first.keys.type(" It eats milkweed.")
    assert "milkweed" in first.settled().mentions()
    expect(second.find("#connection")).to_contain_text("another tab")
    expect(second.draft).to_have_value(first.text)


def test_the_page_asks_for_a_token_and_again_when_it_expires(context, private_site, token_for):
    tab = Tab(context, private_site.url)
    expect(tab.find("#token")).to_contain_text("needs a token")
    tab.keys.insert_text(token_for("late", seconds=6))
    tab.keys.press("Enter")
    expect(tab.find("#token")).to_contain_text("expired")
    expect(tab.find("#token")).to_be_visible()
    tab.keys.insert_text(token_for("late"))
    tab.keys.press("Enter")
    assert tab.settled().topics()


def test_a_gateway_with_no_folder_keeps_drafts_in_each_browser(context, browser, cluster):
    url = f"http://127.0.0.1:{cluster.services['gateway'].http_port}"
    tab = Tab(context, url).settled()
    tab.keys.type(" It eats milkweed.")
    expect(tab.find("#saved")).to_have_text("Saved in this browser")
    text = tab.text
    tab.page.reload()
    assert tab.settled().text == text
    with browser.new_context() as elsewhere:
        assert "milkweed" not in Tab(elsewhere, url).settled().text
    assert "milkweed" in tab.settled().mentions()
    asked = {"name": "a.md", "text": "", "version": "", "writer": "tab", "number": 1}
    assert "keeps no drafts" in context.request.post(f"{url}/editor/save", data=asked).text()
