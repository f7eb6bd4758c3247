"""The drafts and their dismissals, in SQLite."""

from collections.abc import Collection, Iterable
from pathlib import Path

from sidelight.streaming.database import naming_failures, open_database
from sidelight.v1.log_pb2 import StoredDraft

FORMAT = 1
SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = TRUNCATE;  -- deleted text must leave the journal
PRAGMA secure_delete = ON;  -- and the free pages
CREATE TABLE IF NOT EXISTS drafts (
    id TEXT PRIMARY KEY,
    part INTEGER NOT NULL,
    position INTEGER NOT NULL,
    logged INTEGER,  -- the position of its one live record in the changelog
    expires_from REAL,  -- when it was last touched; NULL once only dismissals are left
    is_answered INTEGER NOT NULL,
    record BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS by_expiry ON drafts (expires_from);
"""
SAVE = """
INSERT INTO drafts VALUES (?1, ?2, ?3, NULL, ?4, ?5, ?6) ON CONFLICT (id) DO UPDATE
SET position = ?3, expires_from = ?4, is_answered = ?5, record = ?6 WHERE ?3 >= position
"""

Placed = tuple[int, StoredDraft]  # with its partition


class DraftStore:
    """For one thread at a time. Nothing is durable before `commit`."""

    def __init__(self, file: Path | None) -> None:
        """With no file, it is in memory."""
        with naming_failures(file):
            self._db = open_database(file, FORMAT, SCHEMA, patience=0.5)

    def load(self, document: str) -> StoredDraft | None:
        found = self._select("id = ?", document)
        return found[0][1] if found else None

    def save(self, partition: int, draft: StoredDraft) -> None:
        """Unless the store has a later state."""
        is_kept = bool(draft.dismissed) and not draft.HasField("text")
        expires_from = None if is_kept else draft.touched
        values = draft.offset, expires_from, draft.is_answered, draft.SerializeToString()
        self._db.execute(SAVE, (draft.document_id, partition, *values))

    def remove(self, document: str, offset: int) -> None:
        self._db.execute("DELETE FROM drafts WHERE id = ? AND position = ?", (document, offset))

    def swap_logged(self, document: str, offset: int) -> int | None:
        """Notes a changelog record of a saved draft. Returns the offset of one now superseded."""
        query = self._db.execute("SELECT logged FROM drafts WHERE id = ?", (document,))
        logged: int | None = query.fetchone()[0]
        if logged is not None and logged >= offset:
            return offset if logged > offset else None
        self._db.execute("UPDATE drafts SET logged = ? WHERE id = ?", (offset, document))
        return logged

    def untouched_since(self, time: float, most: int) -> list[Placed]:
        return self._select("expires_from < ? LIMIT ?", time, most)

    def unanswered(self, partitions: Iterable[int]) -> list[Placed]:
        return [row for p in partitions for row in self._select("NOT is_answered AND part = ?", p)]

    def last_offset(self) -> int:
        return int(self._db.execute("SELECT max(position) FROM drafts").fetchone()[0] or 0)

    def keep_only(self, partitions: Collection[int]) -> None:
        marks = ",".join("?" * len(partitions))
        self._db.execute(f"DELETE FROM drafts WHERE part NOT IN ({marks})", list(partitions))

    def commit(self) -> None:
        self._db.commit()

    def close(self) -> None:
        self._db.close()

    def _select(self, condition: str, *values: object) -> list[Placed]:
        rows = self._db.execute(f"SELECT part, record FROM drafts WHERE {condition}", values)
        return [(partition, StoredDraft.FromString(record)) for partition, record in rows]
