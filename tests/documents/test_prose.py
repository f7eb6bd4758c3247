from hypothesis import given, settings
from hypothesis import strategies as st

from sidelight.documents.markdown.blocks import parsed_blocks, prose_blocks

WORDS = st.sampled_from(["Moths", "fly", "é", "蛾", "import", " ", " ", "\n\n", "\n\n## Diet "])
MARKS = st.sampled_from([*"\n\r\t\0\xa0\u2028\\`*_~[]!<>&%|{}$^=:#-.5'\"", "& ", "$5", ": "])


def test_prose_with_everyday_punctuation_needs_no_parser():
    blocks = prose_blocks("# Moths\n\nAbout 5% cost $3 & fly (at night): see!\n")
    assert [(block.level, block.text[:8]) for block in blocks] == [(1, "Moths"), (0, "About 5%")]


@settings(max_examples=600)
@given(st.lists(st.one_of(WORDS, WORDS, MARKS), max_size=8))
def test_what_skips_the_parser_is_what_the_parser_would_give(pieces):
    source = "A" + "".join(pieces)
    assert prose_blocks(source) in ([], parsed_blocks(source, "", {}))
