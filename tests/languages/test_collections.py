"""Each Markdown file here is a small collection, written by a model: one note a title."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from processes import Server
from sidelight.assistant.api import Status, SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.assistant.remote import REMOTES, RemoteStages
from sidelight.builder.build import build

DRAFTS = {
    "german": "# Monarchfalter\n\n🦋 Der Monarchfalter gehört zu den Schmetterlingen Amerikas. "
    "Seine Raupen fliegen nicht, und anders als beim Kleinen Fuchs sind sie giftig.\n\n"
    "## Wanderungen\n",
    "bulgarian": "# Монарх\n\n🦋 Монархът е най-известната сред пеперудите в Америка. "
    "Гъсениците му са отровни, а учените мечтаят за по-леки GPS trackers.\n\n## Миграции\n",
    # The dictionary has 北美洲 and 水平 as words, and not 帝王蝶 or 马利筋.
    "chinese": "# 帝王蝶\n\n🦋帝王蝶是北美洲最有名的蝴蝶。它吃马利筋，飞行水平很高，"
    "科学家想用GPS trackers追踪它。\n\n## 迁徙\n",
}
MENTIONS = {
    "german": {
        "Schmetterlingen": "Schmetterling",
        "Raupen": "Raupe",
        "Kleinen Fuchs": "Kleiner Fuchs",
    },
    "bulgarian": {
        "пеперудите": "Пеперуда",
        "Гъсениците": "Гъсеница",
        "GPS trackers": "GPS tracker",
    },
    "chinese": {"北美": "北美", "蝴蝶": "蝴蝶", "马利筋": "马利筋", "GPS trackers": "GPS tracker"},
}
MIGRANTS = {"german": "Wanderfalter", "bulgarian": "Прелетна пеперуда", "chinese": "迁飞昆虫"}


def notes_in(language):
    text = Path(__file__).with_name(f"{language}.md").read_text(encoding="utf-8")
    return {f"{n}.md": note for n, note in enumerate(re.split(r"(?m)^(?=# )", text)[1:])}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    built = {}
    for language in DRAFTS:
        folder = tmp_path_factory.mktemp(language)
        for name, note in notes_in(language).items():
            (folder / name).write_text(note, encoding="utf-8")
        built[language] = build([folder], tmp_path_factory.mktemp("index") / "index").index
    return built


@pytest.fixture(scope="module")
def assistants(indexes):
    """All three are open at once, in one process."""
    return {language: open_assistant(index, "cpu") for language, index in indexes.items()}


def found(assistant, text):
    mentions = assistant.suggest(SuggestRequest(text)).mentions
    return {text[mention.start : mention.end]: mention.entity for mention in mentions}


@pytest.mark.parametrize("language", DRAFTS)
def test_titles_are_found_in_other_forms_and_are_then_not_suggested(indexes, assistants, language):
    assert indexes[language].manifest.language == language
    mentions = found(assistants[language], DRAFTS[language])
    assert MENTIONS[language].items() <= mentions.items()
    assert not {"fliegen", "水"} & mentions.keys()
    response = assistants[language].suggest(SuggestRequest(DRAFTS[language], max_topics=50))
    topics = {topic.entity for topic in response.topics}
    assert response.status == Status.COMPLETE
    assert MIGRANTS[language] in topics and topics.isdisjoint(MENTIONS[language].values())


@pytest.mark.parametrize(
    ("language", "word"),
    [("german", "Wanderungen"), ("bulgarian", "миграциите"), ("chinese", "迁徙")],
)
def test_a_heading_gets_its_passage_with_whole_words_marked(assistants, language, word):
    (section,) = assistants[language].suggest(SuggestRequest(DRAFTS[language])).sections
    (found,) = [p for p in section.passages[:2] if p.source == MIGRANTS[language] and p.headings]
    assert word in {found.text[span.start : span.end] for span in found.matches}


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("german", "Seidenpflanzen sind Stauden aus Nordamerika, die z. B. an Wegrändern wachsen."),
        ("chinese", "迁飞昆虫每年都要飞行很远的距离。"),
    ],
)
def test_a_topic_is_described_by_its_first_sentence(assistants, language, sentence):
    topics = assistants[language].suggest(SuggestRequest(DRAFTS[language])).topics
    assert sentence in [topic.description for topic in topics]


def test_a_draft_in_another_language_is_not_covered(assistants):
    request = SuggestRequest(DRAFTS["bulgarian"])
    assert assistants["german"].suggest(request).status == Status.NOT_COVERED


def test_without_the_linker_a_draft_is_still_read_in_the_language_of_the_index(assistants):
    assistant = assistants["bulgarian"]
    lame = replace(assistant, stages=assistant.stages.timed().without(["linker"]))
    (section,) = lame.suggest(
        SuggestRequest("Хлябовете от брашното и квас втасват с дрождите.")
    ).sections
    assert section.passages[0].source in ("Хляб", "Квас")


def test_stages_over_grpc_read_the_language_as_stages_in_process_do(indexes, assistants, tmp_path):
    index, request = indexes["chinese"], SuggestRequest(DRAFTS["chinese"])
    server = Server(tmp_path, index=index.folder)
    try:
        stages = RemoteStages(
            dict.fromkeys(REMOTES, server.wait_until_ready().address), patience=60
        )
        remote, local = (
            stages.assistant(index).suggest(request),
            assistants["chinese"].suggest(request),
        )
    finally:
        assert server.stop() == 0
    assert [m.entity for m in remote.mentions] == [m.entity for m in local.mentions]
    assert remote.sections[0].passages[0].matches == local.sections[0].passages[0].matches != []


def test_of_two_titles_with_one_stem_the_nearer_spelling_is_meant(write_notes, assistant_for):
    notes = notes_in("german") | {
        "schule.md": "# Schule\n\nIn der Schule lernen Kinder, wie man Brot backt.",
        "schueler.md": "# Schüler\n\nEin Schüler lernt, wie der Teig mit Hefe aufgeht.",
    }
    mentions = found(assistant_for(write_notes(notes)), "In Schulen backt man Brot mit Schülern.")
    assert (mentions["Schulen"], mentions["Schülern"]) == ("Schule", "Schüler")


def test_german_nouns_are_not_new_names(write_notes, assistant_for):
    notes = {
        name: f"{note}\nMehr dazu weiß [[Autor {name[:-3]}]] zu sagen."
        for name, note in notes_in("german").items()
    }
    request = SuggestRequest(DRAFTS["german"], min_confidence=0)
    mentions = assistant_for(write_notes(notes)).suggest(request).mentions
    assert mentions and not any(mention.is_new for mention in mentions)
