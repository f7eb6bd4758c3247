import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from sidelight.documents.language import ENGLISH, language_named
from sidelight.documents.languages.detection import detect_language
from sidelight.documents.languages.rules import CODES
from sidelight.documents.sentences import sentence_ends
from sidelight.documents.words import INSIDE, TOKEN, key_of, split, split_with_spans
from sidelight.errors import BadInputError

SPACED = "abZé1_+#-–.,'’“…€£°×÷µª½ \n\t\xa0\u0301\u200bЖ😀ɏ"


@given(st.text(SPACED) | st.text(st.characters(max_codepoint=0x24F)))
def test_the_fast_pattern_splits_as_the_general_one_does(text):
    assert split(text) == TOKEN.findall(text)


@given(st.text("北京大学蝴蝶的𠮷食べるアメリカーผีเสื้อ。，a1 😀\n\u0301\ud800"))
def test_spans_are_exact_and_lose_no_letter_in_scripts_without_spaces(text):
    tokens, starts, ends = split_with_spans(text)
    pieces = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert tokens == split(text) and (starts[1:] >= ends[:-1]).all()
    assert all(t.removeprefix(INSIDE).startswith(p) for t, p in zip(tokens, pieces, strict=True))
    assert [*filter(str.isalnum, "".join(pieces))] == [*filter(str.isalnum, text)]


def test_english_keys_are_those_that_the_shipped_weights_know():
    forms = ENGLISH.forms_of(split("The Butterflies’ migrations"))
    assert forms.exact.tolist() == [*map(key_of, ["The", "Butterflies", "'", "migrations"])]
    assert forms.folded.tolist() == [*map(key_of, ["the", "butterfly", "'", "migration"])]
    assert forms.term.tolist() == [0, key_of("butterfli"), 0, key_of("migrat")]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("chinese", "蝴蝶在墨西哥的森林里", ["蝴蝶", "墨西哥", "森林", "里"]),
        ("chinese", "這個Docker images是軟體", ["docker", "imag", "軟體"]),
        ("japanese", "幼虫はアメリカに生息する", ["幼虫", "アメリカ", "生息"]),
        ("thai", "ผีเสื้อในทวีป", ["ผีเสื้อ", "ทวีป"]),
        ("bulgarian", "Пеперудите и the trackers", ["пеперуд", "tracker"]),
        ("german", "Die Zeit der Häuser", ["zeit", "haus"]),
    ],
)
def test_terms_are_the_stems_of_words_that_are_not_stop_words(name, text, words):
    assert language_named(name).terms_of(text).tolist() == [*map(key_of, words)]


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("german", "Schmetterling Schmetterlinge Schmetterlingen, Fuß Füße FUSS"),
        ("turkish", "Irmak ırmaklar, İzmir izmir"),
        ("russian", "Бабочка бабочками, город городов"),
        (
            "bulgarian",
            "пеперуда пеперудата пеперуди пеперудите, град града градът градове градовете, "
            "история историята истории историите, цвят цвета цветът цветове, вятър вятъра ветрове, "
            "метър метри, ученик ученикът ученици учениците, учител учителят учители, "
            "музей музеят музеите, резултат резултата резултатът резултати резултатите, "
            "лопата лопатата лопати, нощ нощта нощите, остров острова островите, "
            "важен важна важният важното, вода водата, биолог биолози",
        ),
    ],
)
def test_the_forms_of_a_word_fold_alike_and_other_words_do_not(name, families):
    folded = [set(map(language_named(name).fold, each.split())) for each in families.split(",")]
    assert [each for each in folded if len(each) > 1] == []
    assert len(set.union(*folded)) == len(folded)


def test_every_language_of_snowball_is_there_with_stop_words():
    assert set(Stemmer.algorithms()) - set(CODES) == {"english", "porter", "dutch_porter"}
    assert [name for name in CODES if len(language_named(name).stop_words) < 20] == []


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(BadInputError, match=r"klingon.*english.*german"):
        language_named("klingon")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("english", "The larvae feed on the leaves of a plant."),
        ("english", "alpha beta gamma delta lorem ipsum kubectl nginx"),
        ("english", "Besançon, Kraków, São Paulo, Ludwig van Beethoven, Rio de Janeiro"),
        ("english", "1 2 3 ..."),
        ("english", ""),
        ("french", "Les chenilles se nourrissent des feuilles de la plante où elles sont nées."),
        ("dutch", "De rupsen eten van de bladeren van een plant waarop ze zijn geboren."),
        ("russian", "Гусеницы питаются листьями растения, на котором они появились на свет."),
        ("japanese", "幼虫は生まれた植物の葉を食べて、秋になると南へ飛んでいきます。"),
        ("yiddish", "די קינדער זענען אין שטוב און ער איז ניט מיט זיי"),
        ("bulgarian", "Пуснете скрипта, който ще създаде базата: run the script in the shell"),
    ],
)
def test_the_language_is_told_from_the_words(name, text):
    uses = Counter(split(text))
    assert detect_language(list(uses), list(uses.values())).name == name


@pytest.mark.parametrize(
    "sentences",
    [
        ["Sie kam am 3. Mai, z. B. nach Rom.", " „Er blieb.“", " Das war 1990.", " Gut."],
        ["Той живее в гр. Русе.", " Тя не."],
        ["他说：“走吧。”", "我们走了！"],
        ["वह घर गया।", " मैं नहीं।"],
        ["הוא הלך.", " היא באה."],
    ],
)
def test_sentences_end_by_the_customs_of_their_language(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in pairwise([0, *sentence_ends(text)]) if a < b] == sentences


def test_english_loads_nothing_for_other_languages(index):
    script = """
import sys
from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.local import open_assistant
from sidelight.documents.languages.detection import detect_language
assert open_assistant(sys.argv[1], "cpu").suggest(SuggestRequest("# Monarch butterfly")).topics
detect_language(["the", "café"], [1, 1])
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script, index.folder], text=True)
    others = {"icu4py", "py3langid", "stopwordsiso", "bm25s", "sidelight.documents.languages.rules"}
    assert others.isdisjoint(loaded.split())
