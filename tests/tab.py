"""The web editor as the browser's tests drive it."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from editing import PATIENCE
from processes import Server

expect.set_options(timeout=1000 * PATIENCE)


@dataclass
class Site:
    server: Server
    drafts: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server.http_port}"


class Tab:
    def __init__(self, context, url, file=None, **fragment):
        self.page, self.file = context.new_page(), file
        self.find, self.keys = self.page.locator, self.page.keyboard
        self.draft = self.find("#draft")
        self.page.goto(f"{url}/#{urlencode(fragment)}")

    @property
    def text(self):
        return self.draft.input_value()

    def settled(self):
        expect(self.find("#connection")).to_contain_text("Collection")
        expect(self.find("#panel")).to_have_attribute("aria-busy", "false")
        return self

    def select(self, words, is_after=True):
        self.draft.evaluate(
            """async (area, [words, isAfter]) => {
              const end = area.value.indexOf(words) + words.length;
              area.focus();
              area.setSelectionRange(isAfter ? end : end - words.length, end);
              await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            }""",
            [words, is_after],
        )

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=isinstance(name, str)).first.click()

    def topics(self):
        return self.find("#topics .name").all_inner_texts()

    def saved(self):
        expect(self.find("#saved")).to_contain_text("Saved")

    def mentions(self):
        return self.find("#layer .mention").all_inner_texts()
