"""What makes an event valid. The gateway and the worker check it alike."""

from secrets import token_hex

from sidelight.assistant.api import LONGEST_DRAFT, LONGEST_TITLE
from sidelight.errors import BadInputError, TooLargeError
from sidelight.runtime.logs import VALID_ID
from sidelight.v1.edit_pb2 import Event, Feedback, Focus

LONGEST_DOCUMENT_ID = 512  # bytes
LONGEST_SOURCE = 4096
MOST_PATCHES = 1000  # in one delta; each costs a copy of the text
LARGEST_EVENT = 4 * LONGEST_DRAFT + 100_000  # bytes
LAST_NUMBER = 2**53  # of epochs and revisions, which JavaScript must be able to count


def check_event(event: Event) -> None:
    """No message quotes the event."""
    kind = event.WhichOneof("body")
    if not 0 < len(event.document_id.encode()) <= LONGEST_DOCUMENT_ID:
        raise BadInputError(f"document_id must have from 1 to {LONGEST_DOCUMENT_ID} bytes")
    if not VALID_ID.fullmatch(event.event_id):
        raise BadInputError("event_id must be 1 to 64 letters, digits or . _ : -")
    if kind is None:
        raise BadInputError("the event has no body")
    if event.ByteSize() > LARGEST_EVENT:
        raise TooLargeError(f"the event is larger than {LARGEST_EVENT:,} bytes")
    body = getattr(event, kind)
    if kind in ("snapshot", "delta", "deletion"):
        if not (kind != "deletion") <= body.epoch < LAST_NUMBER:
            raise BadInputError("epoch must be positive, and below 2^53")
        if kind != "deletion" and not 0 <= body.revision < LAST_NUMBER:
            raise BadInputError("revision must be from 0 to 2^53")
    match kind:
        case "snapshot":
            _refuse_over("the draft", len(body.text), LONGEST_DRAFT)
            _refuse_over("the title", len(body.title), LONGEST_TITLE)
            _refuse_over("the source", len(body.source), LONGEST_SOURCE)
        case "delta":
            if body.revision < body.base_revision + bool(body.patches):
                raise BadInputError("a delta's revision must be above its base")
            _refuse_over("the delta", len(body.patches), MOST_PATCHES, "patches")
        case "focus":
            if body.subscriber and not VALID_ID.fullmatch(body.subscriber):
                raise BadInputError("subscriber must be up to 64 letters, digits or . _ : -")
        case "feedback":
            if body.kind not in (Feedback.KIND_DISMISS, Feedback.KIND_ACCEPT) or not body.name:
                raise BadInputError("feedback needs a kind and a name")
            _refuse_over("the name", len(body.name), LONGEST_TITLE)


def focus_event(
    document: str, subscriber: str = "", cursor: int | None = None, leaves: bool = False
) -> Event:
    """With only a document, it asks for the latest result."""
    focus = Focus(subscriber=subscriber, cursor=cursor, leaves=leaves)
    return Event(document_id=document, event_id=token_hex(8), focus=focus)


def needs_edit_right(event: Event) -> bool:
    """A reader may ask for results, and move a cursor of its own."""
    moves_writer = not event.focus.subscriber and event.focus.HasField("cursor")
    return not event.HasField("focus") or moves_writer


def _refuse_over(what: str, size: int, limit: int, unit: str = "characters") -> None:
    if size > limit:
        raise TooLargeError(f"{what} has more than {limit:,} {unit}")
