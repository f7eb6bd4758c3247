import pytest

from sidelight.assistant.api import Answer, Status, SuggestRequest
from sidelight.errors import BadInputError, TooLargeError


def entities(response):
    return [topic.entity for topic in response.topics]


def test_the_example_is_told_of_milkweed_before_the_obvious(suggest, monarch):
    response = suggest(monarch)
    assert response.status == Status.COMPLETE
    assert "Milkweed" in entities(response) and "Insect" not in entities(response)
    scores = [topic.score for topic in response.topics]
    assert scores == sorted(scores, reverse=True)


def test_each_topic_has_a_sentence_from_its_page_a_link_and_reasons(suggest, monarch, assistant):
    store = assistant.stages.candidates.store
    for topic in suggest(monarch).topics:
        page = store.document(store.find(topic.url))
        assert page.title == topic.entity and page.paragraphs[0].text.startswith(topic.description)
        assert topic.description.endswith(".") and topic.because


@pytest.mark.parametrize(
    "said",
    [
        "milkweeds",
        "MILKWEED",
        "[[Asclepias]]",
        "asclepias",
        "[it](milkweed.md)",
        "\n\n|a|\n|-|\n|milkweed|",
    ],
)
def test_what_the_draft_says_is_not_suggested_under_any_of_its_names(suggest, monarch, said):
    assert "Milkweed" not in entities(suggest(f"{monarch}\nAlso {said}"))


def test_a_mention_far_from_the_cursor_stays_out(suggest, monarch):
    text = monarch + "\nIt flies on.\n" * 3000 + "\nmilkweed"
    topics = entities(suggest(text, cursor=50))
    assert topics and "Milkweed" not in topics


def test_topics_alone_are_those_of_the_whole_answer(suggest, monarch):
    text = f"{monarch}\nIts milkweeds."
    alone = suggest(text, answers=[Answer.TOPICS])
    assert entities(alone) == entities(suggest(text)) and not alone.mentions


def test_excluded_entities_are_absent_and_as_many_topics_come_back(suggest, monarch):
    first = entities(suggest(monarch, max_topics=5))
    second = entities(suggest(monarch, max_topics=5, exclude=[name.upper() for name in first]))
    assert len(second) == 5 and not set(first) & set(second)


def test_topics_follow_the_section_at_the_cursor(suggest, monarch):
    def place(entity, words):
        return [
            *entities(suggest(monarch, cursor=monarch.index(words), max_topics=40)),
            entity,
        ].index(entity)

    assert place("Aposematism", "never try") < place("Aposematism", "which way")
    assert place("Sun compass", "which way") < place("Sun compass", "never try")


def test_the_drafts_own_document_is_left_out_of_everything(suggest):
    text = (
        "This plant has a white latex that poisons most insects, but monarch caterpillars eat it."
    )
    with_it, without = suggest(text), suggest(text, source="butterflies/milkweed.md")
    assert "Milkweed" in entities(with_it)
    assert without.topics and "Milkweed" not in entities(without)
    assert "Milkweed" not in {reason for topic in without.topics for reason in topic.because}
    assert "Milkweed" not in {passage.source for passage in without.sections[0].passages}


def test_specific_topics_come_before_one_that_most_pages_link(write_lines, assistant_for):
    def article(number):
        subject = [
            "glacier ice moraine",
            "jazz trumpet swing",
            "chess gambit rook",
            "cheese rennet curd",
        ][number % 4]
        targets = ["United States", f"Special {number % 4}"]
        later = {"text": "Here, there.", "links": [[0, 4, targets[0]], [6, 11, targets[1]]]}
        return {
            "id": number,
            "title": f"Page {number}",
            "paragraphs": [{"text": f"{subject} w{number}"}, later],
        }

    assistant = assistant_for(write_lines(map(article, range(60))))
    assert entities(assistant.suggest(SuggestRequest("jazz trumpet swing")))[0] == "Special 1"


def test_two_names_for_one_thing_show_once(write_lines, assistant_for):
    def article(number):
        text = "Recording Guild, RG, Vinyl."
        links = [
            [0, 15, "Recording Guild"],
            [17, 19, ["Recording Guild", "RG"][number % 4 // 2]],
            [21, 26, "Vinyl"],
        ]
        about = {"text": f"album single chart w{number}" if number % 2 else f"moss fern w{number}"}
        return {
            "id": number,
            "paragraphs": [about, {"text": text, "links": links}][: 1 + number % 2],
        }

    shown = entities(
        assistant_for(write_lines(map(article, range(40)))).suggest(
            SuggestRequest("album single chart")
        )
    )
    assert "Vinyl" in shown and len({"RG", "Recording Guild"} & set(shown)) == 1


def test_headings_that_similar_documents_have_are_offered_unless_present(suggest):
    text = "# Uranus\n\nAn ice giant planet far from the Sun, with rings and many moons.\n"
    offered = [heading.text for heading in suggest(text).headings]
    assert "Exploration" in offered
    assert "Exploration" not in [
        heading.text for heading in suggest(text + "## exploration").headings
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Kubernetes\n\nThe scheduler assigns pods to nodes, and rolls out new containers.",
        "# History of jazz\n\nJazz grew out of ragtime and blues in New Orleans.\n\n## Early life",
        "Квартальный отчёт о продажах и планы на следующий год.",
    ],
)
def test_a_subject_that_the_collection_lacks_gets_no_suggestions(suggest, text):
    response = suggest(text)
    assert response.status == Status.NOT_COVERED
    assert not (response.topics or response.sections or response.headings or response.mentions)


@pytest.mark.parametrize("text", ["", " \r\n\n", "---\ntags: a\n---\n", "***", "#"])
def test_an_empty_draft_gets_an_empty_answer(suggest, text):
    response = suggest(text)
    assert (response.status, response.mentions, response.topics, response.sections) == (
        Status.COMPLETE,
        [],
        [],
        [],
    )


def test_the_cursor_does_not_change_which_headings_come_first(suggest, monarch):
    text = monarch.partition("## ")[0] + "## Folklore\n\nTales tell of souls that come home."
    offered = (suggest(text, cursor=cursor).headings[:2] for cursor in (None, len(text)))
    without, with_cursor = ({heading.text for heading in each} for each in offered)
    assert len(without) == 2 and with_cursor == without


def test_a_title_alone_is_enough(suggest):
    assert "Milkweed" in entities(suggest("", title="Monarch butterfly"))


def test_only_the_wanted_answers_come_back(suggest, monarch):
    response = suggest(monarch, answers=[Answer.TOPICS])
    assert entities(response) == entities(suggest(monarch))
    assert not (response.mentions or response.sections or response.headings)


@pytest.mark.parametrize(
    "wrong",
    [
        {"cursor": 99},
        {"cursor": -1},
        {"max_topics": 101},
        {"min_confidence": 2},
        {"methods": ["nope"]},
        {"methods": ["ppmi"]},
    ],
)
def test_a_request_out_of_range_is_refused(suggest, wrong):
    with pytest.raises(BadInputError):
        suggest("# Monarch butterfly", **wrong)


@pytest.mark.parametrize("text", ["x" * 4_000_001, "## a\n" * 5001], ids=["characters", "headings"])
def test_a_draft_past_a_limit_is_refused(suggest, text):
    with pytest.raises(TooLargeError):
        suggest(text)
