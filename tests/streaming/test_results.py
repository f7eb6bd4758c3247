"""Results that are computed bit by bit, and sent as changes, against those made from nothing."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from editing import assert_same, long_text
from sidelight.assistant.api import Status
from sidelight.assistant.edition import Edition
from sidelight.assistant.stages import Stages
from sidelight.documents.memo import OutOfTurnError
from sidelight.errors import StageDownError
from sidelight.streaming.agenda import Agenda
from sidelight.streaming.live_draft import Depth, LiveDraft
from sidelight.streaming.results import Viewpoint
from sidelight.streaming.updates import Suggestions, update_between

INSERTS = [
    "",
    "🦋",
    "\r\n\r\n",
    "\n\n```\n",
    "\n\n# Moth\n\n",
    "milkweed ",
    "\n\n[x]: moth.md\n\n",
    "[x] ",
    "---\ntitle: Wasp\n---\n",
    "\n\n<!--",
]


@pytest.fixture(scope="module")
def viewpoint_of(index):
    return lambda assistant: Viewpoint(Edition(index, assistant), "")


def answered(viewpoint, text, offset, cursor):
    while True:
        try:
            return viewpoint.answer(
                LiveDraft("d", order=offset + 1, text=text), cursor, Depth.ALL
            ).result
        except OutOfTurnError:
            pass


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 5, 2500]), st.sampled_from(INSERTS)),
        max_size=6,
    )
)
def test_after_any_edits_the_subscriber_has_what_a_fresh_suggest_gives(
    viewpoint_of, assistant, suggest, edits
):
    text, viewpoint, sent, received = long_text(9000), viewpoint_of(assistant), None, Suggestions()
    for offset, (place, deleted, inserted) in enumerate([(0, 0, ""), *edits]):
        cursor = int(place * len(text))
        text = text[:cursor] + inserted + text[cursor + deleted :]
        result = answered(viewpoint, text, offset, cursor)
        received, sent = received.after(update_between(sent, result)), result
        assert_same(received.response(), suggest(text, cursor=cursor))


def test_an_edit_in_a_long_draft_sends_the_linker_one_stretch(viewpoint_of, assistant):
    seen = Counter()

    class Counting:
        resolve = staticmethod(assistant.stages.linker.resolve)

        def spot(self, request):
            seen["characters"] += sum(map(len, request.paragraphs))
            return assistant.stages.linker.spot(request)

    stages = Stages(**vars(assistant.stages) | {"linker": Counting()})
    text, viewpoint = long_text(200_000), viewpoint_of(replace(assistant, stages=stages))
    with pytest.raises(OutOfTurnError):  # so that other drafts get theirs
        viewpoint.answer(LiveDraft("d", 0, text=text), 100_000, Depth.ALL)
    answered(viewpoint, text, 0, 100_000)
    assert seen.pop("characters") > 150_000
    answered(viewpoint, text[:100_000] + " nectar " + text[100_000:], 1, 100_008)
    assert 0 < seen["characters"] < 4000


def test_in_mid_word_topics_keep_the_revision_that_they_answer(viewpoint_of, assistant, monarch):
    viewpoint = viewpoint_of(assistant)
    whole = viewpoint.answer(LiveDraft("d", order=1, revision=1, text=monarch), 0, Depth.ALL).result
    later = LiveDraft("d", order=2, revision=2, text=monarch + "Mil")
    quick = viewpoint.answer(later, 0, Depth.MENTIONS).result
    assert (quick.about.revision, quick.about.topics_revision, quick.about.is_final) == (
        2,
        1,
        False,
    )
    assert quick.topics == whole.topics and quick.sections == whole.sections
    assert viewpoint.answer(later, 0, Depth.ALL).result.about.sequence > quick.about.sequence


@pytest.mark.parametrize(
    ("typed", "is_ranked"), [("of the ", False), ("The ", True), ("moth ", True)]
)
def test_only_stop_words_confirm_the_topics_without_a_new_ranking(
    viewpoint_of, assistant, suggest, monarch, typed, is_ranked
):
    viewpoint, text = viewpoint_of(assistant), monarch + "\nLoss "
    answered(viewpoint, text, 0, len(text))
    later = LiveDraft("d", order=2, revision=2, text=text + typed)
    result = viewpoint.answer(later, len(later.text), Depth.TOPICS).result
    assert (result.about.topics_revision, result.about.revision) == (2, 2 * is_ranked)
    expected = suggest(later.text, cursor=len(later.text)).topics
    assert [topic.entity for topic in result.topics.topics] == [topic.entity for topic in expected]


def test_sequence_numbers_rise_when_a_draft_begins_again_on_a_new_log_or_the_clock_steps_back():
    before = LiveDraft("d", offset=10**6, order=LiveDraft("d").order_at(1000.0))
    assert before.order < before.order_at(999.0) < LiveDraft("d").order_at(1000.001)


def test_an_outage_that_is_met_in_mid_word_still_gives_the_other_stages_answers(
    viewpoint_of, assistant, monarch
):
    class Failing:
        resolve = staticmethod(assistant.stages.linker.resolve)

        def spot(self, request):
            if request.paragraphs and request.paragraphs[-1].endswith("Mil"):
                raise StageDownError("linker")
            return assistant.stages.linker.spot(request)

    stages = replace(assistant.stages, linker=Failing())
    viewpoint = viewpoint_of(replace(assistant, stages=stages))
    answered(viewpoint, monarch, 0, 500)
    later = LiveDraft("d", order=2, text=monarch + "Mil")
    result = viewpoint.answer(later, 500, Depth.MENTIONS).result
    assert (result.about.status, result.about.missing) == (Status.PARTIAL, ["linker"])


def test_a_draft_waits_once_however_often_it_is_edited():
    agenda = Agenda()
    for _ in range(1000):
        agenda.add("busy", Depth.TOPICS)
    agenda.add("other", Depth.ALL)
    agenda.add("busy", Depth.ALL)
    assert [agenda.take(), agenda.take()] == [("busy", Depth.ALL), ("other", Depth.ALL)]
    assert agenda.has_time_to_spare
