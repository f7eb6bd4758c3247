"""What is shown of pages that name a subject without being about it."""

import pytest

from sidelight.assistant.api import LookupRequest
from sidelight.assistant.insertions import LinkStyle, topic_link
from sidelight.assistant.selection import select_passages
from sidelight.documents.language import ENGLISH
from sidelight.passages.api import Passage, SectionPassages

NOTES = {
    "walk.md": "# Walk\n\nWe crossed [[tephra]] again, and then more tephra, before it got dark.",
    "ash.md": "# Ash\n\nIt falls.\n\n## Kinds\n\nSome is fine. [[Tephra]] is any rock that a "
    "volcano throws into the air.",
}


def test_an_entity_with_no_page_is_explained_by_a_passage_and_leads_to_it(
    write_notes, assistant_for
):
    assistant = assistant_for(write_notes(NOTES))
    (about,) = assistant.lookup(LookupRequest(["tephra"])).entities
    assert about.sentence == "Tephra is any rock that a volcano throws into the air."
    assert about.url.endswith("/ash.md#kinds:~:text=Tephra")
    # The passage's note is not the entity's page.
    assert topic_link("Tephra", about.url, LinkStyle.WIKILINK) == "[[Tephra]]"
    assert topic_link("Tephra", about.url, LinkStyle.MARKDOWN) == "Tephra"


@pytest.mark.parametrize(
    ("text", "shows"),
    [
        ("As a boy he admired players such as Ada Marsh.", False),
        ("Brook grew up in Leeds. At ten Brook heard Ada Marsh play.", False),
        ("Brook wrote of the early life of Ada Marsh, whom Brook knew.", True),
        ("Brook met Ada Marsh at school, where Marsh taught Brook the horn.", True),
        ("Ada Marsh was born on a farm, and left it at twelve.", True),
    ],
)
def test_a_passage_that_only_drops_the_subjects_name_does_not_show(text, shows):
    passage = Passage("p", text, "Tom Brook", "", 0.7, "brook", ["Career"], [])
    ranked, draft = [SectionPassages(["Early life"], [passage])], ENGLISH.terms_of("A trumpeter.")
    (section,) = select_passages(ranked, "Ada Marsh", draft, [], 3, ENGLISH)
    assert bool(section.passages) == shows
