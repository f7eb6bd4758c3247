import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidelight.documents.sources.folders import find_files
from sidelight.documents.sources.reader import local_source
from sidelight.documents.sources.reading import Reading

TREE = ["a.md", "b.md", "a b.md", "x/a.md", "x/b.md", "x/y/a.md", "x/y/c.md", "y/b.md", "y/x/c.md"]
STEPS = st.sampled_from(["x", "y", "*", "**", "a.md", "*.md", "[ab].md", "?", "a b.md", "[!a]*"])
PATTERNS = st.builds(
    lambda start, steps, end: start + "/".join(steps) + end,
    st.sampled_from(["", "", "/", "!", "!/", "#"]),
    st.lists(STEPS, min_size=1, max_size=3),
    st.sampled_from(["", "", "/", "  "]),
)
RULES = st.lists(PATTERNS, max_size=4).map("\n".join)


def found(source, exclude=(), reading=None):
    return {f.name for f in find_files([local_source(source)], exclude, reading or Reading())}


@pytest.fixture(scope="module")
def repository(tmp_path_factory, program):
    folder = tmp_path_factory.mktemp("repository")
    subprocess.run([program("git"), "init", "-q", folder], check=True)
    for name in TREE:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Text.")
    return folder


@settings(max_examples=200)
@given(RULES, RULES)
def test_what_git_ignores_stays_out_and_nothing_else(repository, outer, inner):
    (repository / ".gitignore").write_text(outer)
    (repository / "x/.gitignore").write_text(inner)
    command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.md"]
    listed = subprocess.check_output(command, cwd=repository, text=True)
    assert found(repository) == set(listed.splitlines())


def test_the_rules_of_the_enclosing_repository_and_vault_hold(write_notes):
    rules = {
        ".git/info/exclude": "mine.md",
        ".gitignore": "*.private.md\r\n/docs/drafts/\r\n".encode("utf-16"),
        ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["docs/Inbox/", r"/\d{4}-\d\d/"]}),
    }
    notes = ["a.md", "mine.md", "b.private.md", "drafts/c.md", "inbox/d.md", "log/2024-05.md"]
    assert found(write_notes(rules | {f"docs/{n}": "Text." for n in notes}) / "docs") == {"a.md"}


def test_an_ignored_folder_that_is_named_is_read_and_the_other_rules_still_hold(write_notes):
    files = {".git/HEAD": "", ".gitignore": "data/**\nb.md", "data/x/a.md": "", "data/x/b.md": ""}
    reading = Reading()
    assert found(write_notes(files) / "data/x", reading=reading) == {"a.md"}
    assert "You named it" in reading.notes[0]


def test_a_folder_whose_rules_cannot_be_read_stays_out(write_notes):
    folder = write_notes({"a.md": "", "v/.obsidian/app.json": "{", "v/b.md": ""})
    reading = Reading()
    assert found(folder, reading=reading) == {"a.md"} and "app.json" in reading.skipped[0]


@pytest.mark.parametrize(
    "glob", ["y", "y/", "./x/y", "x/y/*", "x/y/**", "/x/y", "**/c.md", "C.MD", "{root}/x/y"]
)
def test_an_exclusion_may_be_written_in_many_ways_and_no_gitignore_overrules_it(write_notes, glob):
    folder = write_notes({"a.md": "", "x/y/c.md": "", ".gitignore": "!c.md\n!y/"})
    assert found(folder, [glob.format(root=folder)]) == {"a.md"}


def test_a_site_generators_copies_stay_out(write_notes):
    names = ["mkdocs.yml", "docs/a.md", "site/a.md", "docs/site/b.md"]
    assert found(write_notes(dict.fromkeys(names, ""))) == {"docs/a.md", "docs/site/b.md"}


def test_an_exclusion_holds_for_files_that_the_shell_has_named(write_notes):
    folder = write_notes(dict.fromkeys(TREE, ""))
    sources = [local_source(folder / name) for name in ("a.md", "b.md", "x/y/c.md")]
    assert [file.name for file in find_files(sources, ["b.md", "x/"], Reading())] == ["a.md"]
