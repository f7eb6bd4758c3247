from hypothesis import given
from hypothesis import strategies as st

from sidelight.builder.tokenising import Numbering, tokens_of
from sidelight.documents.words import split

PIECES = st.sampled_from([*"aBé1 \n\t-.+#'\u0301", "  ", "C++", "蝴蝶", "пеперуда", "🦋"])


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), max_size=5))
def test_a_build_splits_text_as_a_draft_is_split(texts):
    words = Numbering()
    tokens = tokens_of(texts, words)
    assert list(tokens.sizes) == [len(split(text)) for text in texts]
    assert [list(words)[n] for n in tokens.items] == [t for text in texts for t in split(text)]
