"""What the editor's page asks for beside the public API. Each call is a POST of JSON."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal
from urllib.parse import parse_qs, quote, urlsplit

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from sidelight.assistant.edition import Editions
from sidelight.assistant.insertions import (
    LinkStyle,
    heading_line,
    link_style,
    quotation,
    topic_link,
)
from sidelight.builder.sample import COLLECTION, EXAMPLE_DRAFT
from sidelight.documents.model import Document
from sidelight.errors import BadInputError, ForbiddenError
from sidelight.gateway.desk import Desk
from sidelight.gateway.http_server import guarded, read_body
from sidelight.gateway.hub import Admit
from sidelight.gateway.web.drafts import Draft, DraftsFolder, Receipt, Save
from sidelight.gateway.web.page import page_routes
from sidelight.index.table import ABSENT
from sidelight.passages.api import Passage
from sidelight.runtime.tokens import Grant


class Nothing(Struct):
    pass


class Opening(Struct):
    name: str
    version: str | None = None  # that the page has; the same text is not sent again


class Source(Struct):
    address: str  # a document's id, or the url of a topic or a passage


class Insertion(Struct):
    kind: Literal["link", "heading", "quotation"]
    text: str  # the draft's
    cursor: int = 0
    source: str = ""  # the draft's file
    reader: str = ""  # this server's address, as the browser knows it
    name: str = ""  # the entity, or the heading
    url: str = ""
    label: str = ""
    passage: Passage | None = None


@dataclass(frozen=True)
class WebEditor:
    editions: Editions
    folder: DraftsFolder | None  # without one, the browser keeps the drafts

    def routes(self, admit: Admit) -> list[BaseRoute]:
        route = partial(self._route, Desk(), admit)
        return [
            *page_routes(),
            route("session", Nothing, self._session),
            route("open", Opening, self._open),
            route("save", Save, self._save),
            route("source", Source, self._source),
            route("insertion", Insertion, self._insertion),
        ]

    def _route(
        self, desk: Desk, admit: Admit, name: str, shape: type, call: Callable[..., object]
    ) -> Route:
        def answer(body: bytes, grant: Grant) -> Response:
            try:
                asked: Any = msgspec.json.decode(body, type=shape)
            except (msgspec.DecodeError, UnicodeError):
                raise BadInputError(f"the body is not the JSON that /editor/{name} takes") from None
            return Response(msgspec.json.encode(call(asked, grant)), media_type="application/json")

        async def endpoint(request: Request) -> Response:
            return await desk.run(None, answer, await read_body(request), request.state.grant)

        checked = guarded(f"editor/{name}", endpoint, admit)
        return Route(f"/editor/{name}", checked, methods=["POST"])

    def _session(self, _: Nothing, grant: Grant) -> object:
        def is_allowed(name: str) -> bool:
            try:
                grant.require_document(name, to_edit=True)
            except ForbiddenError:
                return False
            return True

        return {
            "user": grant.sub,
            "editable": grant.edit,
            "folder": str(self.folder.path) if self.folder else "",
            "drafts": self.folder.names(is_allowed) if self.folder else [],
            "example": EXAMPLE_DRAFT.read_text(encoding="utf-8"),
        }

    def _open(self, opening: Opening, grant: Grant) -> Draft | None:
        grant.require_document(opening.name, to_edit=True)
        draft = self._drafts().read(opening.name)
        return None if draft.version == opening.version else draft

    def _save(self, save: Save, grant: Grant) -> Receipt:
        return self._drafts().save(save, partial(grant.require_document, to_edit=True))

    def _drafts(self) -> DraftsFolder:
        if not self.folder:
            raise BadInputError("this server keeps no drafts; start it with --drafts DIR")
        return self.folder

    def _source(self, source: Source, _: Grant) -> object:
        if not (document := self._document_at(source.address)):
            return None
        paragraphs = [{"text": p.text, "headings": p.headings} for p in document.paragraphs]
        return {"title": document.title or document.id, "paragraphs": paragraphs}

    def _insertion(self, asked: Insertion, _: Grant) -> str:
        if not 0 <= asked.cursor <= len(asked.text):
            raise BadInputError("the cursor is outside the text")
        if asked.kind == "heading":
            return heading_line(asked.name, asked.text, asked.cursor)
        style = link_style(asked.text)

        def address(url: str) -> str:
            """A path to a file is of no use from a browser's draft, or into the installation."""
            is_far = url.startswith(COLLECTION.resolve().as_uri() if asked.source else "file:")
            if style == LinkStyle.MARKDOWN and is_far and (document := self._document_at(url)):
                return f"/read?id={quote(document.id)}"
            return url

        if asked.kind == "link":
            url = address(asked.url)
            return topic_link(asked.name, url, style, asked.source, asked.label, asked.reader)
        if not asked.passage:
            raise BadInputError("a quotation needs a passage")
        passage = replace(asked.passage, url=address(asked.passage.url))
        licence = self.editions.current.assistant.licence
        return quotation(passage, style, licence, asked.source, asked.reader)

    def _document_at(self, address: str) -> Document | None:
        store, names = self.editions.current.store, [address, address.partition("#")[0]]
        if address.startswith("/read?"):
            names += parse_qs(urlsplit(address).query).get("id", [])
        found = (number for number in map(store.find, names) if number != ABSENT)
        return next(map(store.document, found), None)
