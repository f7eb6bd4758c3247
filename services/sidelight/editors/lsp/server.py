"""Speaks the protocol: keeps the open drafts, loads in the background, and reports what fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from operator import attrgetter
from threading import Thread
from typing import Any, BinaryIO, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from sidelight.assistant.insertions import LinkStyle
from sidelight.documents.markdown.reader import SUFFIXES
from sidelight.editors.lsp.actions import ACCEPT, DISMISS, KINDS
from sidelight.editors.lsp.answers import Answers
from sidelight.editors.lsp.backend import Backend
from sidelight.editors.lsp.buffer import Buffer
from sidelight.editors.lsp.completion import typed_name
from sidelight.editors.lsp.open_draft import PATIENCE, OpenDraft
from sidelight.errors import InternalError, SidelightError, UnavailableError
from sidelight.runtime.logs import log_fault

Answer = TypeVar("Answer")
Question = Callable[[Answers, OpenDraft, lsp.Position], Awaitable[Answer]]
LOADING = "sidelight-loading"


class Server(LanguageServer):
    def __init__(self, load: Callable[[], Backend], links: LinkStyle | None, reader: str) -> None:
        super().__init__("sidelight", version("sidelight"))
        self._load, self._links, self._reader = load, links, reader
        self._drafts: dict[str, OpenDraft] = {}
        self._loaded, self._said = Future[Backend](), dict[str, str]()
        self._loaded.set_running_or_notify_cancel()  # so that no cancelled request cancels it
        self._tasks = set[asyncio.Task[None]]()
        syncing: dict[str, Callable[..., Any]] = {
            lsp.TEXT_DOCUMENT_DID_OPEN: self._open,
            lsp.TEXT_DOCUMENT_DID_CHANGE: self._change,
            lsp.TEXT_DOCUMENT_DID_CLOSE: self._close,
        }
        self.protocol.fm.builtin_features.update(syncing)  # in place of pygls's copy of the text
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.feature(lsp.INITIALIZED)(partial(self._start))
        self.feature(lsp.TEXT_DOCUMENT_HOVER)(partial(self._hover))
        kinds = lsp.CodeActionOptions(code_action_kinds=KINDS)
        self.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, kinds)(partial(self._actions))
        triggers = lsp.CompletionOptions(trigger_characters=["["])
        self.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(partial(self._complete))
        self.command(ACCEPT)(partial(self._accept))
        self.command(DISMISS)(partial(self._dismiss))

    def serve(self, given: BinaryIO, sent: BinaryIO) -> None:
        for name in ("pygls", "asyncio"):  # even their errors quote the messages that they carry
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        self.start_io(given, sent)

    def report_server_error(self, error: Exception, source: object) -> None:
        log_fault(error)

    async def _start(self, _: lsp.InitializedParams) -> None:
        Thread(target=self._load_backend, daemon=True).start()
        progress, shows = self.work_done_progress, self._can("window.work_done_progress")
        if shows:
            with suppress(JsonRpcException):
                await progress.create_async(LOADING)
                progress.begin(LOADING, lsp.WorkDoneProgressBegin("Loading the collection"))
        try:
            await asyncio.wrap_future(self._loaded)
        except SidelightError as error:
            self._say(error, "")
        if shows:
            progress.end(LOADING, lsp.WorkDoneProgressEnd())

    def _load_backend(self) -> None:
        try:
            self._loaded.set_result(self._load())
        except SidelightError as error:
            self._loaded.set_exception(error)
        except Exception as error:
            self._loaded.set_exception(InternalError(log_fault(error)))

    def _open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        self._close(params)
        if opened.language_id == "markdown" or opened.uri.lower().endswith(SUFFIXES):
            encoding = lsp.PositionEncodingKind(self.workspace.position_encoding).value
            draft = OpenDraft(opened.uri, Buffer(opened.text, encoding), opened.version)
            self._drafts[opened.uri] = draft
            self._tasks.add(task := asyncio.create_task(self._follow(draft)))
            task.add_done_callback(self._tasks.discard)

    async def _follow(self, draft: OpenDraft) -> None:
        """From the start, so that a long draft has been read by the first question."""
        with suppress(SidelightError):  # a question will bring it up
            await draft.connect(await asyncio.wrap_future(self._loaded))

    def _change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        if draft := self._drafts.get(params.text_document.uri):
            buffer = draft.buffer
            for change in params.content_changes:
                if isinstance(change, lsp.TextDocumentContentChangePartial):
                    buffer = buffer.changed(change.range, change.text)
                else:
                    buffer = Buffer(change.text, buffer.encoding)
            draft.change(buffer, params.text_document.version)

    def _close(
        self, params: lsp.DidOpenTextDocumentParams | lsp.DidCloseTextDocumentParams
    ) -> None:
        if draft := self._drafts.pop(params.text_document.uri, None):
            draft.close()

    async def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        return await self._ask(Answers.hover, params.text_document.uri, params.position)

    async def _actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        context, uri = params.context, params.text_document.uri
        wanted = [
            kind
            for kind in KINDS
            if any(f"{kind}.".startswith(f"{only}.") for only in context.only or [kind])
        ]
        if not wanted:  # such as the fixes that an editor runs on saving
            return []
        is_invoked = context.trigger_kind == lsp.CodeActionTriggerKind.Invoked
        actions = await self._ask(Answers.actions, uri, params.range.start, is_invoked)
        return [action for action in actions or () if action.kind in wanted]

    async def _complete(self, params: lsp.CompletionParams) -> lsp.CompletionList | None:
        draft = self._drafts.get(params.text_document.uri)
        if not draft or typed_name(draft.buffer, draft.buffer.offset(params.position)) is None:
            return None  # editors ask on every word
        return await self._ask(Answers.complete, params.text_document.uri, params.position)

    async def _accept(self, uri: str, name: str) -> None:
        with suppress(SidelightError):  # it is only counted
            if draft := self._drafts.get(uri):
                await draft.give_feedback(name, is_dismissal=False)

    async def _dismiss(self, uri: str, name: str) -> None:
        try:
            if draft := self._drafts.get(uri):
                await draft.connect((await self._answers()).backend)
                await draft.give_feedback(name, is_dismissal=True)
        except SidelightError as error:
            self._say(error, uri, again=True)

    async def _ask(
        self, question: Question[Answer], uri: str, position: lsp.Position, is_invoked: bool = False
    ) -> Answer | None:
        """There is no answer for a text that has changed meanwhile."""
        if not (draft := self._drafts.get(uri)):
            return None
        asked_of = draft.buffer
        try:
            answer = await question(await self._answers(), draft, position)
        except Exception as error:
            if draft.buffer is asked_of and not draft.is_closed:
                is_ours = isinstance(error, SidelightError)
                self._say(error if is_ours else InternalError(log_fault(error)), uri, is_invoked)
            return None
        self._said.pop(uri, None)
        return answer if draft.buffer is asked_of and not draft.is_closed else None

    async def _answers(self) -> Answers:
        try:
            backend = await asyncio.wait_for(asyncio.wrap_future(self._loaded), PATIENCE)
        except TimeoutError:
            raise UnavailableError("the collection is still loading") from None
        checks_versions = self._can("workspace.workspace_edit.document_changes")
        return Answers(backend, self._links, self._reader, checks_versions)

    def _say(self, error: Exception, uri: str, again: bool = False) -> None:
        """Once, since editors ask at every move of the cursor; again if the writer asked."""
        if again or str(error) not in self._said.values():
            self._said[uri] = str(error)
            message = lsp.ShowMessageParams(lsp.MessageType.Warning, f"Sidelight: {error}")
            self.window_show_message(message)

    def _can(self, capability: str) -> bool:
        with suppress(AttributeError):  # any step may be absent
            return bool(attrgetter(capability)(self.client_capabilities))
        return False
