import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from library import Library
from sidelight.builder.sample import COLLECTION
from sidelight.editors.lsp.dismissals import Dismissals
from sidelight.errors import UnavailableError
from sidelight.index.folder import HEAD


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture(scope="module")
def editor(start_shared_editor, index, state):
    return start_shared_editor("--index", index.folder, "--state", state)


@pytest.fixture
def draft(editor, tmp_path, monarch):
    return editor.open(tmp_path / "draft.md", monarch)


def test_a_mention_shows_what_the_collection_says_of_it(draft):
    assert "/chrysalis.md" in (card := draft.card("hrysalis")) and "pupa" in card
    assert draft.hover("millions") is None


def test_a_heading_shows_topics_and_passages_for_its_own_section(draft):
    card = draft.card("## Migration")
    assert "Topics not covered yet" in card and "**Passages: Migration**\n\n> " in card
    assert "Passages: Life cycle" in draft.card("Life cycle")


def test_places_stay_right_among_emoji_crlf_and_characters_that_end_no_line(
    editor, tmp_path, monarch
):
    text = monarch.replace("A female", "\u2028\f🦋 A female").replace("\n", "\r\n")
    draft = editor.open(tmp_path / "naïve 🦋.md", text)
    draft.card("chrysalis")
    draft.type("🐛🐛 milkweed, ", before="on the underside")
    span = editor.until(lambda: draft.hover("milkweed")).range
    assert draft.text[draft.offset(span.start) : draft.offset(span.end)] == "milkweed"
    draft.choose("milkweed", "Link to Milkweed")
    draft.choose("milkweed", "Insert passage")
    path = os.path.relpath(COLLECTION / "butterflies" / "milkweed.md", tmp_path)
    assert f"🐛🐛 [milkweed]({path}), on the" in draft.text
    assert "chrysalis.\r\n\r\n> " in draft.text and "\n" not in draft.text.replace("\r\n", "")


def test_a_link_is_written_in_the_drafts_style_and_only_once(editor, tmp_path, monarch):
    draft = editor.open(tmp_path / "draft.md", monarch.replace("nectar", "[[nectar]]"))
    draft.choose("chrysalis", "Link to")
    assert "jade-green [[chrysalis]]." in draft.text
    assert not draft.menu("chrysalis", ["refactor.sidelight.link"])


def test_what_is_inserted_is_not_offered_again(draft):
    topic = draft.choose("underside", "Insert topic:")
    assert f"underside [{topic}](" in draft.text
    assert f"Insert topic: {topic}" not in (menu := draft.menu("underside")) and menu


def test_a_topic_does_not_split_a_name(editor, tmp_path, monarch):
    draft = editor.open(
        tmp_path / "draft.md", monarch + "\nThey rest on [[oyamel fir]]s. An oyamel fir is tall."
    )
    topic = draft.choose("oyamel fir is", "Insert topic:")
    assert "An oyamel fir [[" in draft.text and f"{topic}]] is tall." in draft.text


def test_a_heading_goes_after_the_section(editor, tmp_path):
    text = "# Bagel rolls\n\nA ring of bread dough, with flour and yeast.\n\n## Names\n\nMany.\n"
    draft = editor.open(tmp_path / "draft.md", text)
    heading = draft.choose("ring", "Insert heading:")
    assert f"yeast.\n\n## {heading}\n\n## Names" in draft.text


def test_completion_puts_topics_before_mentions_before_the_rest(draft):
    draft.card("## Threats")
    items = draft.complete(draft.type("\nSee [[")).items
    reasons = [item.detail for item in sorted(items, key=lambda item: item.sort_text)]
    assert list(dict.fromkeys(reasons)) == ["not covered yet", "mentioned", None]
    (item,) = draft.complete(draft.type("oyamel f")).items
    draft.change(item.text_edit.range, item.text_edit.new_text)
    assert draft.text.endswith("See [[oyamel-fir|Oyamel fir]]")
    assert draft.complete(draft.type(" and [mil")) is None


def test_completion_leaves_brackets_that_the_editor_has_closed(editor, tmp_path):
    draft = editor.open("untitled:Untitled-1", "[[]]")
    cursor = draft.type("milkw", before="]]")
    (item,) = editor.until(lambda: draft.complete(cursor)).items
    assert item.text_edit.new_text == "Milkweed"


def test_a_note_is_not_offered_to_itself(editor, tmp_path):
    note = COLLECTION / "butterflies" / "milkweed.md"
    draft, copy = (editor.open(path, "# Milkweed\n\n") for path in (note, tmp_path / "copy.md"))
    assert "/milkweed.md" in copy.card("Milkweed") and "/milkweed.md" not in draft.card("Milkweed")
    assert not draft.complete(draft.type("[[milkw")).items


def test_the_file_names_the_subject_until_the_draft_has_a_title(editor, tmp_path):
    draft = editor.open(tmp_path / "sourdough.md", "## History\n\n## Uses\n")
    assert "/bread/" in draft.card("History")
    draft.type("# Kubernetes pods\n\n", before="## History")
    assert "does not cover this draft" in draft.card("History")
    assert not draft.menu("History") and editor.hears("sidelight build FOLDER")


def test_fixes_on_saving_get_nothing(draft):
    assert draft.card("chrysalis") and not draft.menu("chrysalis", ["source.fixAll"])


def test_a_draft_past_the_limit_is_refused_until_it_is_shortened(editor, tmp_path, monarch):
    draft = editor.open(tmp_path / "draft.md", monarch + "\n```\n" + "x" * 4_000_000)
    editor.until(lambda: draft.hover("chrysalis") or "more than 4,000,000" in str(editor.messages))
    assert editor.hears("more than 4,000,000 characters")
    draft.change(lsp.Range(draft.at("```"), draft.position(len(draft.text))), "")
    assert "pupa" in draft.card("chrysalis")


def test_dismissals_hold_in_a_second_editor_and_no_text_is_stored_or_logged(
    editor, start_editor, index, state, tmp_path, monarch
):
    text = monarch + "\nZanzibar\n"
    first = editor.open(tmp_path / "draft.md", text)
    topic = first.choose("eggs", "Dismiss topic:")
    passage = first.choose("eggs", "Dismiss passage:")
    other = start_editor("--index", index.folder, "--state", state)
    second = other.open(tmp_path / "draft.md", text)
    later = second.choose("eggs", "Dismiss topic:")
    first.type(" ")
    for draft in (first, second):
        offered = {title.partition(": ")[2] for title in draft.menu("eggs")}
        assert offered and offered.isdisjoint({topic, passage, later})

    other.tell("textDocument/unheardOf", {"text": text})
    other.client.protocol.get_message_type = lambda _: None  # so that it sends what is not valid
    other.tell("textDocument/didChange", {"textDocument": text, "contentChanges": text})
    with pytest.raises(JsonRpcException):
        other.ask("workspace/executeCommand", {"command": "none", "arguments": [text]})
    log = other.quit()
    assert "internal error" in log and "Zanzibar" not in log
    assert all(b"Zanzibar" not in file.read_bytes() for file in state.iterdir())


def test_an_open_draft_follows_the_index_and_keeps_its_dismissals(start_editor, tmp_path, monarch):
    library = Library(tmp_path)
    editor = start_editor("--index", library.folder)
    draft = editor.open(tmp_path / "draft.md", monarch)
    topic = draft.choose("eggs", "Dismiss topic:")
    name = re.findall(r"/notes/([\w-]+)\.md", draft.card("## Life cycle"))[-1]
    library.delete(name)
    library.publish()
    editor.until(lambda: f"/{name}.md" not in draft.card("## Life cycle"))
    assert f"Dismiss topic: {topic}" not in (menu := draft.menu("eggs")) and menu


def test_dismissals_from_a_newer_release_are_left_alone(tmp_path):
    Dismissals(file := tmp_path / "dismissals.sqlite")
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(UnavailableError, match="newer"):
        Dismissals(file)


def test_the_editor_is_answered_while_the_index_loads(start_editor, index, tmp_path, monarch):
    folder = shutil.copytree(index.folder, tmp_path / "index")
    (head := folder / HEAD).unlink()
    os.mkfifo(head)  # reading it never ends
    editor = start_editor("--index", folder)
    draft = editor.open(tmp_path / "draft.md", monarch)
    draft.type("More words.")
    assert draft.hover("chrysalis") is None and editor.hears("still loading")
    assert editor.quit() == ""


def test_a_missing_index_is_told_in_the_editor(start_editor, tmp_path):
    assert start_editor("--index", tmp_path / "absent").hears(str(tmp_path / "absent"))
