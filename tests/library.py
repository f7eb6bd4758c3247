"""Notes and their index, for tests that publish new versions under a running server."""

import shutil

from sidelight.builder.build import build
from sidelight.builder.sample import COLLECTION
from sidelight.index.folder import HEAD


class Library:
    def __init__(self, parent):
        self.notes = shutil.copytree(COLLECTION / "butterflies", parent / "notes")
        self.folder = parent / "index"
        self.publish()

    def publish(self, **options):
        """Returns the version."""
        return build([self.notes], self.folder, **options).index.version

    def add(self, name):
        """A name early in the alphabet gives the other documents new numbers."""
        (self.notes / f"{name}.md").write_text(f"# {name}\n\n{name} is a kind of [[moth]].\n")

    def delete(self, name):
        (self.notes / f"{name}.md").unlink()

    def publish_damaged(self, part):
        """It is built aside, so that no server sees it whole."""
        aside = shutil.copytree(self.folder, self.folder.with_name("aside"))
        entry = build([self.notes], aside).index.manifest.parts[part]
        file = max((aside / "parts" / entry.folder).iterdir(), key=lambda f: f.stat().st_size)
        content = file.read_bytes()
        file.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
        for new in [*aside.glob("parts/*"), *aside.glob("versions/*")]:
            if not (self.folder / new.relative_to(aside)).exists():
                new.rename(self.folder / new.relative_to(aside))
        (aside / HEAD).replace(self.folder / HEAD)
