"""The rules by which loadtest/unlinked.py gives credit."""

import math

import pytest

import unlinked

GIVEN = "Leeds is a city."
LATER = "It has two universities and a club, Leeds United, which plays soccer in West Yorkshire."
TASK = {"text": GIVEN, "mentioned": ["City"]}
ARTICLE = {
    "paragraphs": [
        {"text": GIVEN, "links": [[11, 15, "City"]]},
        {"text": LATER, "links": [[62, 68, "Association football"]]},
    ]
}


def hits(*topics):
    rules = unlinked.rules_for(set(), [ARTICLE])
    return [[name.strip() for name in rule.hits(topics, TASK, ARTICLE)] for rule in rules]


def test_a_name_counts_in_any_case_and_number_but_only_as_whole_words():
    assert hits("University (institution)", "York")[0] == ["university"]


def test_a_name_that_the_given_text_holds_earns_nothing():
    assert hits("Leeds", "Cities") == [[], []]


def test_one_mention_earns_once():
    assert hits("Yorkshire", "West Yorkshire", "west yorkshire")[0] == ["west yorkshire"]


def test_only_the_second_rule_counts_a_link_under_another_name():
    assert hits("Association football") == [[], ["association football"]]


def test_idf_counts_the_articles_that_name_a_topic():
    name, other = unlinked.name_of("Leeds"), {"paragraphs": [{"text": "Hull", "links": []}]}
    named, _ = unlinked.rules_for({name}, [ARTICLE, other, other])
    assert named.idf(name) == pytest.approx(math.log(3))
