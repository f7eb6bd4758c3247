"""`sidelight info`"""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from sidelight.cli.build import counted
from sidelight.cli.options import IndexOption, JsonOption, open_index
from sidelight.cli.terminal import printable

if TYPE_CHECKING:
    from sidelight.index.folder import Index


def info(index: IndexOption = None, as_json: JsonOption = False) -> None:
    """Show what an index holds."""
    facts = _facts(open_index(index))
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    holds = [counted(facts[f"{thing}s"], thing) for thing in ("document", "paragraph", "link")]
    rows = {
        "Collection": [facts["collection"]],
        "Licence": [facts["licence"] or "not given"],
        "Language": [facts["language"].capitalize()],
        "Holds": [", ".join([*holds, counted(facts["entities"], "entity", "entities")])],
        "Sources": [
            f"{s['source']} ({counted(s['documents'], 'document')})" for s in facts["sources"]
        ],
        "Excluded": facts["exclude"],
        "Audience": facts["audience"],
        "Trained": facts["methods"],
        "Stale": facts["stale_methods"],
        "Version": [f"{facts['version']}, built {facts['built']}"],
        "Previous": [facts["previous_version"] or "none"],
        "Size": [f"{sum(facts['part_bytes'].values()) / 1e6:,.1f} MB"],
    }
    for heading, lines in rows.items():
        for number, line in enumerate(lines):
            print(f"{'' if number else heading:<12}{printable(line)}")


def _facts(index: "Index") -> dict[str, Any]:
    from sidelight.index.folder import read_head, read_privacy

    folder, manifest = index.folder, index.manifest
    written = (folder / "versions" / f"{index.version}.json").stat().st_mtime
    sources = zip(manifest.sources, manifest.source_documents, strict=False)
    return {
        "collection": manifest.collection,
        "licence": manifest.licence,
        "language": manifest.language,
        **vars(manifest.counts),
        "sources": [{"source": source, "documents": count} for source, count in sources],
        "exclude": read_privacy(folder).exclude,
        "audience": manifest.audience,
        "methods": manifest.methods,
        "stale_methods": [method for method in manifest.stale if method not in manifest.methods],
        "format": manifest.format,
        "version": index.version,
        "previous_version": read_head(folder).previous,
        "built": datetime.fromtimestamp(written, UTC).isoformat(timespec="seconds"),
        "part_bytes": {
            name: sum(file.stat().st_size for file in (folder / "parts" / part.folder).glob("*"))
            for name, part in manifest.parts.items()
        },
    }
