import io

import cbor2
import pytest

from sidelight.documents import car
from sidelight.errors import BadInputError

PARAGRAPH = [0, b"p1", [[0, "Some eat wool."]]]
PICTURE = [2, "moth.jpg", [[1, PARAGRAPH]]]
FACTS = [[0], ["Moths"], [1], ["Moth (disambiguation)"]]
PAGE = [0, "Moth", b"enwiki:Moth", [PICTURE, [0, "Diet", b"Diet", [[3, 1, PARAGRAPH]]]], [0], FACTS]


def file_of(kind, *records, **options):
    items = b"".join(cbor2.dumps(record, **options) for record in records)
    return cbor2.dumps(["CAR", [kind], []]) + b"\x9f" + items + b"\xff"


def read(data):
    return list(car.read_documents(io.BytesIO(data), "a.cbor"))


def test_articles_keep_their_redirects_and_paragraph_ids_and_other_pages_stay_out():
    data = file_of(0, [0, "Category:Moths", b"enwiki:C", [], [1], []], PAGE)
    (page,) = read(data)
    assert car.is_car(data[:6]) and not car.is_car(b'{"CAR": 1}')
    assert (page.aliases, page.url) == (("Moths",), "https://en.wikipedia.org/wiki/Moth")
    assert [(each.id, each.headings) for each in page.paragraphs] == [("p1", ("Diet",))]


def test_a_file_of_paragraphs_gives_passages_under_their_own_ids():
    (document,) = read(file_of(2, PARAGRAPH))
    assert (document.id, document.title, document.paragraphs[0].id) == ("p1", "", "p1")


def test_a_file_cut_anywhere_is_an_error():
    whole = file_of(0, PAGE, PAGE)
    for end in range(len(whole)):
        with pytest.raises(BadInputError, match=r"a\.cbor: not a whole"):
            read(whole[:end])


def test_shared_values_deep_nesting_and_huge_records_are_refused():
    children = [[1, PARAGRAPH]]
    for _ in range(60):
        children = [[0, "A", b"A", children]] * 2
    shared = file_of(0, [0, "Moth", b"m", children], value_sharing=True)
    deep = file_of(0)[:-1] + b"\x81" * 100_000
    for data in (shared, deep, file_of(2, [0, b"p", [[0, "a" * 33_000_000]]])):
        with pytest.raises(BadInputError):
            read(data)
