"""Lists the files of a source that are worth reading and are not private."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from sidelight.documents.marker import INDEX_MARKER
from sidelight.documents.sources.compressed import blaming
from sidelight.documents.sources.kinds import format_name, is_worth_opening
from sidelight.documents.sources.privacy import Rules, is_hidden, read_rules, rules_around
from sidelight.documents.sources.reading import File, Reading, Source
from sidelight.errors import BadInputError

DEEPEST_FOLDER = 64


def find_files(sources: Sequence[Source], exclude: Sequence[str], reading: Reading) -> list[File]:
    """In a fixed order. A file that two sources hold counts for the first."""
    found: dict[str, File] = {}
    root = os.path.commonpath([source.path.parent for source in sources] or [Path("/")])
    for source in sources:
        if len(sources) > 1 and _is_excluded(source.path, exclude, root):  # as in `build *`
            reading.hidden.add(str(source.path))
            reading.withheld += 1
            continue
        for file in _files_of(source, exclude, reading):
            found.setdefault(file.path, file)
    return list(found.values())


def _is_excluded(source: Path, exclude: Sequence[str], root: str) -> bool:
    rules = Rules.excluding(exclude, root)
    steps = (str(step) for step in (source, *source.parents) if len(str(step)) > len(root))
    return any(rules.hides(step, os.path.isdir(step)) for step in steps)


def _files_of(source: Source, exclude: Sequence[str], reading: Reading) -> Iterator[File]:
    path = str(source.path)
    with blaming(source.label):
        around, is_ignored = rules_around(source.path) if source.url is None else (Rules(), False)
    if is_ignored:
        reading.notes.append(f"An ignore rule covers {source.label}. You named it, so it is read.")
    if source.path.is_dir():
        rules = Rules(around.git, around.others + Rules.excluding(exclude, path).others)
        yield from _walk(source, path, "", rules, reading)
    else:
        yield File(source, path, normalize("NFC", source.short_name), is_named=True)


def _walk(
    source: Source, folder: str, prefix: str, rules: Rules, reading: Reading
) -> Iterator[File]:
    label = f"{source.label}/{prefix}".rstrip("/")
    try:
        if prefix.count("/") > DEEPEST_FOLDER:
            raise BadInputError(f"{label}: folders are nested more than {DEEPEST_FOLDER} deep")
        with blaming(label):
            entries = sorted(os.scandir(folder), key=lambda entry: (_is_folder(entry), entry.name))
        if any(entry.name == INDEX_MARKER and entry.is_file() for entry in entries):
            return
        rules = rules.within(folder, read_rules)
        entries = [entry for entry in entries if not is_hidden(entry.name)]
        private = {entry.path for entry in entries if rules.hides(entry.path, _is_folder(entry))}
    except BadInputError as error:
        reading.fail(folder, str(error))
        return
    reading.hidden |= private
    reading.withheld += len(private)
    for entry in entries:
        name = prefix + normalize("NFC", entry.name)
        if entry.path in private:
            continue
        if entry.is_symlink():  # it may lead anywhere, or round in a loop
            reading.fail(entry.path, f"{source.label}/{name}: a symbolic link")
        elif name.encode(errors="replace").decode() != name:
            reading.skipped.append(f"{source.label}/{name!r}: the name is not UTF-8")
        elif entry.is_dir():
            yield from _walk(source, entry.path, f"{name}/", rules, reading)
        elif entry.is_file() and is_worth_opening(name):
            yield File(source, entry.path, name)
        else:
            reading.other_formats[format_name(name)] += 1


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False)
