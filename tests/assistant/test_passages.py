from collections import Counter

import pytest

from sidelight.assistant.api import Status, SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder.build import build_documents
from sidelight.builder.training.grounds import bare
from sidelight.index.store import Store

FLIGHT = "The snow goose flies south each autumn along the flyway, and winters on coastal marshes."


def shown(response):
    return [passage for section in response.sections for passage in section.passages]


def test_each_heading_gets_passages_that_bear_on_it(suggest, monarch):
    sections = {section.headings[-1]: section.passages for section in suggest(monarch).sections}
    assert list(sections) == [
        "Life cycle",
        "Migration",
        "Predators and defence",
        "Threats and conservation",
    ]
    for heading, word in (
        ("Migration", "mexico"),
        ("Predators and defence", "bird"),
        ("Life cycle", "egg"),
    ):
        assert any(word in passage.text.lower() for passage in sections[heading])


def test_a_passage_is_its_sources_own_text_with_a_link_to_the_place(suggest, monarch, index):
    store = index.part("documents", Store)
    for passage in shown(suggest(monarch)):
        document = store.document(store.find(passage.document))
        paragraph = document.paragraphs[int(passage.id.rpartition("#")[2])]
        assert (passage.text, passage.source, passage.headings) == (
            paragraph.text,
            document.title,
            list(paragraph.headings),
        )
        assert passage.url.startswith(document.file) and ("#" in passage.url) == bool(
            passage.headings
        )


def test_matches_mark_the_words_of_the_title_and_heading(suggest):
    (section,) = suggest("# Monarch butterfly\n\n## Migration").sections
    marked = {
        p.text[span.start : span.end].lower()[:6] for p in section.passages for span in p.matches
    }
    assert marked and marked <= {"monarc", "butter", "migrat"}


def test_a_draft_without_headings_gets_passages_for_its_subject(suggest):
    (section,) = suggest(
        "A sourdough starter is flour and water, fermented by wild yeast and bacteria."
    ).sections
    assert section.headings == [] and section.passages[0].document.startswith("bread/")


def test_no_passage_shows_twice_and_one_source_does_not_crowd_out_the_rest(suggest, monarch):
    passages = shown(suggest(monarch))
    assert len({passage.id for passage in passages}) == len(passages) >= 8
    assert max(Counter(passage.source for passage in passages).values()) <= len(passages) / 2


def test_text_that_is_already_in_the_draft_or_excluded_is_not_offered_back(suggest, monarch):
    quoted, dismissed, *_ = shown(suggest(monarch))
    again = shown(suggest(f"{monarch}\n> {quoted.text}", exclude=[dismissed.id]))
    assert again and not {quoted.id, dismissed.id} & {passage.id for passage in again}


def test_near_duplicates_collapse(write_notes, assistant_for):
    notes = {f"{n}.md": f"# Snow goose {n}\n\n{FLIGHT} Seen {n}." for n in range(3)}
    notes |= {f"x{n}.md": f"# Other {n}\n\nCheese ripens in cellar w{n}." for n in range(9)}
    response = assistant_for(write_notes(notes)).suggest(
        SuggestRequest("# Snow goose\n\n## Autumn flyway")
    )
    assert len(shown(response)) == 1


def test_a_collection_of_bare_paragraphs_serves_passages(index, tmp_path, monarch):
    built = build_documents(bare(list(index.part("documents", Store))), tmp_path / "bare")
    response = open_assistant(built.index).suggest(SuggestRequest(monarch))
    assert response.status == Status.COMPLETE
    assert len(shown(response)) >= 6
    assert all(
        p.document.startswith("butterflies/") and p.url.startswith("/read?")
        for p in shown(response)
    )


@pytest.mark.parametrize("heading", ["", "Of the and", "迁徙", "?!", "word " * 500])
def test_an_odd_heading_gets_only_passages_on_the_subject(suggest, monarch, heading):
    response = suggest(f"{monarch}\n## {heading}\n")
    assert response.status == Status.COMPLETE and len(response.sections) >= 4
    assert all(passage.document.startswith("butterflies/") for passage in shown(response))


def test_two_hundred_headings_each_get_a_section(suggest, monarch):
    response = suggest(monarch + "".join(f"\n## Migration part {n}\n" for n in range(196)))
    assert len(response.sections) == 200
    assert len({passage.id for passage in shown(response)}) == len(shown(response)) > 8
