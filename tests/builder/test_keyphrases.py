"""The notes here are model-written."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.builder.build import build_documents
from sidelight.builder.corpus import read_corpus
from sidelight.builder.keyphrases import spans, usage
from sidelight.builder.keyphrases.mining import with_key_phrases
from sidelight.builder.sample import EXAMPLE_DRAFT
from sidelight.documents.model import Document, Link, Paragraph, Target
from sidelight.documents.words import split, without_qualifier
from sidelight.index.store import Store

GARDEN = [
    "However, the tomatoes need potassium. Ada Okafor says that the compost heap is ready.",
    "We turned the compost heap with Ada Okafor. In later years a number of aphids came back.",
    "Aphids are eaten by ladybirds. However, Ada Okafor prefers to spray them in later years.",
    "The soil lacks potassium, so a number of beds got wood ash. One aphid was on the beans.",
    "For example, the compost heap gives potassium. We saw ladybirds and aphids, for example.",
]


def notes(texts):
    return [Document(f"n{n}", paragraphs=(Paragraph(text),)) for n, text in enumerate(texts)]


def page(title, text, **more):
    return Document(title, title, (Paragraph(text),), **more)


def linked(documents, language="english"):
    """Each document's links, by the name of their entity."""
    corpus = with_key_phrases(read_corpus(documents, language))
    links = [[] for _ in documents]
    for paragraph, entity in zip(corpus.links.paragraph, corpus.links.entity, strict=True):
        links[corpus.store.document_of[paragraph]].append(corpus.entities.names.text(entity))
    return links


def topics_in(documents, language="english"):
    return {name for names in linked(documents, language) for name in names}


@pytest.fixture(scope="module")
def articles(index):
    return list(index.part("documents", Store))


@pytest.fixture(scope="module")
def bare_articles(articles):
    return [
        Document(each.id, paragraphs=tuple(Paragraph(p.text) for p in each.paragraphs))
        for each in articles
    ]


def test_a_well_linked_collection_is_left_as_it_is(articles):
    corpus = read_corpus(articles)
    assert with_key_phrases(corpus) is corpus


def test_names_and_terms_become_topics_and_everyday_words_do_not():
    topics = topics_in(notes(GARDEN))
    assert {"Ada Okafor", "potassium", "aphids"} <= topics
    everyday = {"however", "later years", "number", "example", "ready", "ada", "okafor"}
    assert everyday.isdisjoint(map(str.lower, topics))


def test_case_and_number_make_one_entity_under_its_usual_spelling():
    names = [[name for name in each if "aphid" in name.lower()] for each in linked(notes(GARDEN))]
    assert names == [[], ["aphids"], ["aphids"], ["aphids"], ["aphids"]]


def test_a_title_or_an_alias_wins_over_a_mined_spelling():
    pages = [page("Aphid", "A pest."), page("Coccinellidae", "Beetles.", aliases=("ladybird",))]
    links = linked([*notes(GARDEN), *pages])
    assert {"Aphid", "Coccinellidae"} <= set(links[2])
    assert {"aphids", "ladybirds"}.isdisjoint(name for names in links for name in names)


def test_a_phrase_that_a_wikilink_would_take_for_a_note_is_that_note(write_notes, assistant_for):
    files = {f"{n}.md": f"# Week {n}\n\n{text}" for n, text in enumerate(GARDEN)}
    folder = write_notes({**files, "potassium.md": "# Feeding\n\nGive potassium in June."})
    answer = assistant_for(folder).suggest(SuggestRequest("My tomatoes lack potassium."))
    assert "Feeding" in {mention.entity for mention in answer.mentions}


def test_a_page_does_not_link_itself():
    links = linked([*notes(GARDEN), page("Aphid", "An aphid sucks sap, which holds potassium.")])
    assert "potassium" in links[-1] and "Aphid" not in links[-1]


def test_a_title_made_of_everyday_words_is_meant_only_in_capitals():
    filler = notes(["For example, it rained later. Later it was, for example, dry."] * 80)
    pages = [page("For Example", "A song."), page("Later", "Another song.")]
    links = linked([*filler, *pages, page("Gig", "They played For Example and then Later.")])
    assert not {"For Example", "Later"} & set(links[0])
    assert {"For Example", "Later"} <= set(links[-1])


def test_a_name_that_two_pages_share_goes_to_the_likelier_one():
    links = linked(
        [
            page("Mercury (planet)", "It is nearer to the Sun than Venus is."),
            page("Mercury (god)", "In Rome he had a temple, and in Greece he was Hermes."),
            page("Sky", "At dusk we saw Venus and, close to the Sun, also Mercury."),
            page("Myth", "What Hermes was to Greece, Mercury was to Rome."),
        ]
    )
    assert [[name for name in names if "Mercury" in name] for names in links[2:]] == [
        ["Mercury (planet)"],
        ["Mercury (god)"],
    ]


def test_real_links_stay_and_say_what_their_anchor_means():
    text = "The bed is short of potassium."
    link = Link(text.index("potassium"), len(text) - 1, "Potash", Target.ENTITY)
    links = linked([*notes(GARDEN), Document("own", paragraphs=(Paragraph(text, links=(link,)),))])
    assert links[-1].count("Potash") == 1
    assert "Potash" in links[0] and "potassium" not in links[0]


def test_pieces_of_paths_and_shortcuts_are_no_topics():
    texts = [f"Open /srv/zorblat/{n}.yaml with Ctrl+Shift, and restart Postgres." for n in range(4)]
    topics = topics_in(notes(texts))
    assert "Postgres" in topics
    assert not [name for name in topics if {"zorblat", "yaml", "Shift"} & set(split(name))]


def test_german_topics_are_nouns():
    texts = [
        "Der Teig braucht Roggenmehl, und das Roggenmehl muss frisch sein. Dann gärt er langsam.",
        "Wir kaufen Roggenmehl. Mit dem Roggenmehl, das wir kaufen, gärt alles langsam.",
        "Das Fahrrad hat einen platten Reifen, und die Werkstatt ist geschlossen.",
    ]
    topics = topics_in(notes(texts), "german")
    assert "Roggenmehl" in topics
    assert all(name[0].isupper() for name in topics)


def test_chinese_topics_are_whole_words():
    texts = [
        "花园里有帝王蝶，帝王蝶的翅膀是橙色的。每年秋天，很多人都去看帝王蝶。",
        "老师给我们讲了帝王蝶。她说，帝王蝶的幼虫只吃一种植物。",
        "明天我们坐火车去北京，下午在那里开会。",
    ]
    assert topics_in(notes(texts), "chinese") == {"帝王蝶"}


def test_the_size_of_a_batch_changes_nothing(bare_articles, monkeypatch):
    whole = linked(bare_articles)
    monkeypatch.setattr(spans, "BATCH", 1000)
    assert linked(bare_articles) == whole


def test_past_the_limit_on_phrases_the_commonest_are_kept(bare_articles, monkeypatch):
    corpus = read_corpus(bare_articles)
    text = spans.Text(corpus, corpus.names.label)
    whole = usage.count_usage(text)
    monkeypatch.setattr(usage, "MOST_PHRASES", 500)
    limited, uses = usage.count_usage(text), whole.counts[:, usage.Count.USES]
    assert 300 < len(limited.keys) <= 500 < len(whole.keys)
    assert set(limited.keys) == set(whole.keys[uses >= limited.counts[:, usage.Count.USES].min()])


def test_text_with_no_title_or_link_gives_topics_with_descriptions(bare_articles, tmp_path):
    built = build_documents(bare_articles, tmp_path)
    request = SuggestRequest(EXAMPLE_DRAFT.read_text(encoding="utf-8"))
    topics = open_assistant(built.index, "cpu").suggest(request).topics
    assert {"oyamel fir", "Ophryocystis elektroscirrha"} <= {topic.entity for topic in topics}
    assert all(topic.description for topic in topics)
    assert built.links == 0
    assert list(built.index.part("documents", Store)) == bare_articles


WORDS = ["Ada", "Okafor", "of", "the", "aphids", "Aphid", "J", ".", "'", "-", "/", "7", "蝴蝶", "é"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@settings(max_examples=100)
@given(st.lists(st.tuples(TEXTS, st.lists(TEXTS, min_size=1, max_size=3)), min_size=1, max_size=5))
def test_any_text_gives_a_corpus_whose_arrays_agree(drawn):
    documents = [
        replace(page(title, ""), id=str(n), paragraphs=tuple(map(Paragraph, texts)))
        for n, (title, texts) in enumerate(drawn)
    ]
    corpus = with_key_phrases(read_corpus(documents, "english"))
    links, entities, texts = corpus.links, corpus.entities, corpus.label_texts
    assert len(texts) == len(corpus.labels) and len(entities.page) == len(entities)
    assert np.all(np.diff(links.paragraph) >= 0)
    for paragraph, anchor in zip(links.paragraph, links.anchor, strict=True):
        assert split(texts[anchor])[0] in split(corpus.store.paragraph(paragraph).text)
    for entity in range(len(entities)):
        name = entities.names.text(entity)
        assert entities.find(name) == corpus.names.entity[entity] == entity
        assert texts[corpus.names.label[entity]] == without_qualifier(name)
