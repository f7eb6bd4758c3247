from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidelight.documents.filenames import title_from_name
from sidelight.documents.markdown.blocks import read_blocks
from sidelight.documents.markdown.pieces import references_in
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.model import Target


def texts(source):
    return [block.text for block in read_markdown(source).blocks]


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("---\ntitle: Given\n---\n# Heading", "Given"),
        ("\ufeff---\r\nTitle: '1984'\r\n---\r\ntext", "1984"),
        ("# First\n\n## Second", "First"),
        ("Underlined\n===\n\ntext", "Underlined"),
        ("## Over all\n\n### Below", "Over all"),
        ("## One\n\n## Its equal", ""),
        ("---\ntitle: [half typed\n---\n# Heading", "Heading"),
        ("#\xa0Pasted", "Pasted"),
        ("Only text.", ""),
    ],
)
def test_the_title_is_the_front_matters_or_the_heading_over_the_others(source, title):
    assert read_markdown(source).title == title


def test_heading_paths_leave_out_the_title_and_follow_the_levels():
    draft = read_markdown("# T\n\nlead\n\n## A\n\n#### B\n\nunder b\n\n## C\n\nunder c")
    paths = {block.text: path for path, block in draft.walk() if not block.level}
    assert paths == {"lead": (), "under b": ("A", "B"), "under c": ("C",)}


def test_links_keep_their_labels_and_lose_their_anchors():
    source = "[[A#x]], [[b/C|see]], [d](../D%20e.md#y), [ref], [web](https://x.org)"
    source += " ![[pic.png]]\n\n[ref]: F.md"
    (block,) = read_markdown(source, "top/inner/note.md").blocks
    assert [
        (block.text[link.start : link.end], link.target, link.kind) for link in block.links
    ] == [
        ("A", "A", Target.NOTE),
        ("see", "b/C", Target.NOTE),
        ("d", "top/D e.md", Target.PATH),
        ("ref", "top/inner/F.md", Target.PATH),
    ]


def test_code_blocks_comments_and_markup_are_not_text():
    source = "A **bold** &amp; <b>tag</b>[^1].%%aside%%\n\n```\ncode\n```\n\n<!-- hidden -->"
    source += "\n\n%%\nsecret\n\nmore\n%%\n\n`[[kept]]`"
    assert texts(source) == ["A bold & tag.", "[[kept]]"]
    assert not read_markdown(source).blocks[1].links


def test_a_list_or_a_table_is_one_block_with_its_lead_in():
    assert texts("You need:\n\n- flour\n- salt\n\nThen.\n\n|a|b|\n|-|-|\n|c|d|") == [
        "You need:\nflour\nsalt",
        "Then.",
        "a | b\nc | d",
    ]


def test_prose_between_two_rules_is_not_front_matter():
    assert texts("---\nJust a sentence\n\n---\nand more") == ["Just a sentence", "and more"]


PIECES = [
    "**",
    "_",
    "`",
    "[",
    "](x.md)",
    "[[",
    "]]",
    "|",
    "\\",
    "&amp;",
    "<b>",
    "> ",
    "- ",
    "# ",
    "1. ",
]
PIECES += [
    "\n",
    "\r\n",
    "\n\n",
    "\r",
    "\t",
    "  ",
    " ",
    "🦋",
    "e\u0301",
    "\0",
    "|-|-|\n",
    "!",
    "<br>",
    "%%",
    "{{ a }}",
    "==",
    "!!! note\n    ",
    "[!tip]",
]


@given(st.lists(st.sampled_from([*PIECES, *[" WORD "] * 8]), max_size=30))
def test_any_word_maps_back_to_its_place_in_the_source(pieces):
    source = "".join(piece.replace("WORD", f"w{n}w") for n, piece in enumerate(pieces))
    for block in read_markdown(source).blocks:
        for number in range(len(pieces)):
            if (start := block.prose.find(word := f"w{number}w")) >= 0:
                assert source[slice(*block.source_span(start, start + len(word)))] == word


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("monarch-butterfly.md", "Monarch butterfly"),
        ("Untitled 2.md", ""),
        ("2024-05-01.md", ""),
        ("my_draft_v2.txt", ""),
        ("Newton.md", "Newton"),
        ("-", ""),
    ],
)
def test_only_a_telling_file_name_is_a_title(name, title):
    assert title_from_name(Path(name)) == title


BLOCKS = ["Plain words. " * 60, "## Heading", "```", "~~~", "<!--", "-->", "%%", "- item", "1. one"]
BLOCKS += ["    indented", "You need:", "[ref] here", "[ref]: F.md", "> quoted", "|a|\n|-|\n|b|"]


@given(st.lists(st.sampled_from([*BLOCKS, *BLOCKS[:1] * 8]), max_size=40), st.sampled_from("\n\r"))
def test_reading_in_stretches_gives_the_blocks_of_the_whole(blocks, line_end):
    source = ("\n\n" if line_end == "\n" else "\r\n\r\n").join(blocks)
    whole = read_blocks(source, "", references_in(source))
    draft = read_markdown(source)
    placed = [
        (block.text, block.links, start + block.run_sources[0][0])
        for start, stretch in zip(draft.starts, draft.stretches, strict=True)
        for block in stretch.blocks
    ]
    assert placed == [(block.text, block.links, block.run_sources[0][0]) for block in whole]


def test_text_with_no_empty_line_is_still_read_in_stretches():
    assert len(read_markdown("One line of plain text.\n" * 2000).stretches) > 10
