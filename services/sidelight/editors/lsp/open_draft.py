"""A file that an editor has open, and its edit stream. All of it runs on the server's loop."""

import asyncio
import re
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

from pygls.uris import to_fs_path

from sidelight.client import Editor, Suggestions
from sidelight.documents.filenames import title_from_name
from sidelight.documents.markdown.reader import read_markdown
from sidelight.documents.memo import Memo
from sidelight.editors.lsp.backend import Backend, Origin
from sidelight.editors.lsp.buffer import Buffer
from sidelight.editors.lsp.layout import Layout
from sidelight.errors import DeadlineError, SidelightError, UnavailableError

PATIENCE = 5.0  # seconds for which a request waits for its result
HALF_A_PAIR = re.compile("[\ud800-\udfff]")


class OpenDraft:
    def __init__(self, uri: str, buffer: Buffer, version: int) -> None:
        path = to_fs_path(uri) if uri.startswith("file:") else None
        self.origin = Origin(uri, Path(path).resolve() if path else None)
        self.buffer, self.version, self.is_closed = buffer, version, False
        self._editor: Editor | None = None
        self._title, self._memo, self._reading = "", Memo(), Lock()
        self._asking = asyncio.Lock()  # a stream has one cursor

    def change(self, buffer: Buffer, version: int) -> None:
        self.buffer, self.version = buffer, version
        if self._editor:
            with suppress(SidelightError):  # the next request opens another stream
                self._editor.replace(_whole(buffer.text))

    async def connect(self, backend: Backend) -> Layout:
        """Opens a stream, unless it has one that is fit for the draft as it now is."""
        layout = await asyncio.to_thread(self._read, self.buffer)
        path, editor = self.origin.path, self._editor
        title = title_from_name(path) if path and not layout.draft.title else ""
        # Another editor may have opened the file since. The one in use takes it back.
        is_lost = editor and editor.latest and editor.latest.about.epoch > editor.epoch
        if not self.is_closed and (not editor or editor.error or is_lost or title != self._title):
            self._disconnect()
            self._editor = backend.edit(self.origin, _whole(self.buffer.text), _whole(title))
            self._title = title
        return layout

    async def result_at(self, cursor: int) -> Suggestions:
        """The final one, for the section at the cursor."""
        async with self._asking:
            editor = self._reachable()
            editor.focus(cursor)
            return await asyncio.to_thread(editor.wait, None, PATIENCE)

    async def mentions(self) -> Suggestions:
        """A result whose mentions are in the present text. The rest of it may be older."""
        editor = self._reachable()
        revision = editor.revision

        def is_current(result: Suggestions) -> bool:
            return result.about.epoch == editor.epoch and result.about.revision >= revision

        return await asyncio.to_thread(editor.wait, is_current, PATIENCE)

    async def latest(self) -> Suggestions:
        """Whatever it has, for a writer in mid-word."""
        with suppress(DeadlineError):
            return await asyncio.to_thread(self._reachable().wait, bool, PATIENCE)
        return Suggestions()

    async def give_feedback(self, name: str, is_dismissal: bool) -> None:
        if editor := self._editor:
            (editor.dismiss if is_dismissal else editor.accept)(name)
            await asyncio.to_thread(editor.flush, PATIENCE)

    def close(self) -> None:
        self.is_closed = True
        self._disconnect()

    def _reachable(self) -> Editor:
        editor = self._editor
        if editor and editor.error:
            raise editor.error
        if not editor or (editor.reconnections and not editor.is_connected):
            raise UnavailableError("the gateway cannot be reached; still trying")
        return editor

    def _disconnect(self) -> None:
        if self._editor:
            Thread(target=self._editor.close).start()  # it may wait to store a dismissal
            self._editor = None

    def _read(self, buffer: Buffer) -> Layout:
        with self._reading:
            draft = read_markdown(_whole(buffer.text), memo=self._memo)
            self._memo.turn()
        return Layout(buffer, draft)


def _whole(text: str) -> str:
    """Of the same length, and fit for UTF-8."""
    return HALF_A_PAIR.sub("\N{REPLACEMENT CHARACTER}", text)
