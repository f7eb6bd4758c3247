"""What was dismissed in each draft, in a file that any number of language servers share."""

from pathlib import Path
from threading import Lock

from sidelight.errors import BadInputError, UnavailableError
from sidelight.streaming.database import naming_failures, open_database

FORMAT = 1
SCHEMA = "CREATE TABLE IF NOT EXISTS dismissed (draft, name, PRIMARY KEY (draft, name));"


class Dismissals:
    def __init__(self, file: Path) -> None:
        self._file, self._using = file, Lock()
        with naming_failures(file):
            self._database = open_database(file, FORMAT, SCHEMA, patience=5)

    def add(self, document: str, name: str) -> None:
        self._run("INSERT OR IGNORE INTO dismissed VALUES (?, ?)", document, name)

    def of(self, document: str) -> set[str]:
        return set(self._run("SELECT name FROM dismissed WHERE draft = ?", document))

    def _run(self, statement: str, *values: str) -> list[str]:
        try:
            with naming_failures(self._file), self._using, self._database:
                return [row[0] for row in self._database.execute(statement, values)]
        except UnavailableError as error:  # which a stream would take for an outage, and not show
            raise BadInputError(str(error)) from None
