from sidelight.v1 import assistant_pb2 as _assistant_pb2
from sidelight.v1 import candidates_pb2 as _candidates_pb2
from sidelight.v1 import passages_pb2 as _passages_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EditRequest(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class EditResponse(_message.Message):
    __slots__ = ("update", "notice")
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    update: Update
    notice: Notice
    def __init__(self, update: _Optional[_Union[Update, _Mapping]] = ..., notice: _Optional[_Union[Notice, _Mapping]] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("document_id", "cursor")
    DOCUMENT_ID_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    document_id: str
    cursor: int
    def __init__(self, document_id: _Optional[str] = ..., cursor: _Optional[int] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("update", "notice")
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    update: Update
    notice: Notice
    def __init__(self, update: _Optional[_Union[Update, _Mapping]] = ..., notice: _Optional[_Union[Notice, _Mapping]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("document_id", "event_id", "snapshot", "delta", "focus", "feedback", "deletion")
    DOCUMENT_ID_FIELD_NUMBER: _ClassVar[int]
    EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    DELTA_FIELD_NUMBER: _ClassVar[int]
    FOCUS_FIELD_NUMBER: _ClassVar[int]
    FEEDBACK_FIELD_NUMBER: _ClassVar[int]
    DELETION_FIELD_NUMBER: _ClassVar[int]
    document_id: str
    event_id: str
    snapshot: Snapshot
    delta: Delta
    focus: Focus
    feedback: Feedback
    deletion: Deletion
    def __init__(self, document_id: _Optional[str] = ..., event_id: _Optional[str] = ..., snapshot: _Optional[_Union[Snapshot, _Mapping]] = ..., delta: _Optional[_Union[Delta, _Mapping]] = ..., focus: _Optional[_Union[Focus, _Mapping]] = ..., feedback: _Optional[_Union[Feedback, _Mapping]] = ..., deletion: _Optional[_Union[Deletion, _Mapping]] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ("epoch", "revision", "text", "title", "source", "cursor")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    revision: int
    text: str
    title: str
    source: str
    cursor: int
    def __init__(self, epoch: _Optional[int] = ..., revision: _Optional[int] = ..., text: _Optional[str] = ..., title: _Optional[str] = ..., source: _Optional[str] = ..., cursor: _Optional[int] = ...) -> None: ...

class Patch(_message.Message):
    __slots__ = ("position", "deleted", "inserted")
    POSITION_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    INSERTED_FIELD_NUMBER: _ClassVar[int]
    position: int
    deleted: int
    inserted: str
    def __init__(self, position: _Optional[int] = ..., deleted: _Optional[int] = ..., inserted: _Optional[str] = ...) -> None: ...

class Delta(_message.Message):
    __slots__ = ("epoch", "base_revision", "revision", "patches", "length", "cursor")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    BASE_REVISION_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    PATCHES_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    base_revision: int
    revision: int
    patches: _containers.RepeatedCompositeFieldContainer[Patch]
    length: int
    cursor: int
    def __init__(self, epoch: _Optional[int] = ..., base_revision: _Optional[int] = ..., revision: _Optional[int] = ..., patches: _Optional[_Iterable[_Union[Patch, _Mapping]]] = ..., length: _Optional[int] = ..., cursor: _Optional[int] = ...) -> None: ...

class Focus(_message.Message):
    __slots__ = ("subscriber", "cursor", "leaves")
    SUBSCRIBER_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    LEAVES_FIELD_NUMBER: _ClassVar[int]
    subscriber: str
    cursor: int
    leaves: bool
    def __init__(self, subscriber: _Optional[str] = ..., cursor: _Optional[int] = ..., leaves: _Optional[bool] = ...) -> None: ...

class Feedback(_message.Message):
    __slots__ = ("kind", "name")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[Feedback.Kind]
        KIND_DISMISS: _ClassVar[Feedback.Kind]
        KIND_ACCEPT: _ClassVar[Feedback.Kind]
    KIND_UNSPECIFIED: Feedback.Kind
    KIND_DISMISS: Feedback.Kind
    KIND_ACCEPT: Feedback.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    kind: Feedback.Kind
    name: str
    def __init__(self, kind: _Optional[_Union[Feedback.Kind, str]] = ..., name: _Optional[str] = ...) -> None: ...

class Deletion(_message.Message):
    __slots__ = ("epoch",)
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    epoch: int
    def __init__(self, epoch: _Optional[int] = ...) -> None: ...

class About(_message.Message):
    __slots__ = ("document_id", "sequence", "epoch", "revision", "cursor", "topics_revision", "passages_revision", "is_final", "status", "missing", "collection", "event_id", "version")
    DOCUMENT_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    TOPICS_REVISION_FIELD_NUMBER: _ClassVar[int]
    PASSAGES_REVISION_FIELD_NUMBER: _ClassVar[int]
    IS_FINAL_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    COLLECTION_FIELD_NUMBER: _ClassVar[int]
    EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    document_id: str
    sequence: int
    epoch: int
    revision: int
    cursor: int
    topics_revision: int
    passages_revision: int
    is_final: bool
    status: _assistant_pb2.Status
    missing: _containers.RepeatedScalarFieldContainer[str]
    collection: str
    event_id: str
    version: str
    def __init__(self, document_id: _Optional[str] = ..., sequence: _Optional[int] = ..., epoch: _Optional[int] = ..., revision: _Optional[int] = ..., cursor: _Optional[int] = ..., topics_revision: _Optional[int] = ..., passages_revision: _Optional[int] = ..., is_final: _Optional[bool] = ..., status: _Optional[_Union[_assistant_pb2.Status, str]] = ..., missing: _Optional[_Iterable[str]] = ..., collection: _Optional[str] = ..., event_id: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class TopicList(_message.Message):
    __slots__ = ("topics",)
    TOPICS_FIELD_NUMBER: _ClassVar[int]
    topics: _containers.RepeatedCompositeFieldContainer[_assistant_pb2.Topic]
    def __init__(self, topics: _Optional[_Iterable[_Union[_assistant_pb2.Topic, _Mapping]]] = ...) -> None: ...

class SectionList(_message.Message):
    __slots__ = ("sections",)
    SECTIONS_FIELD_NUMBER: _ClassVar[int]
    sections: _containers.RepeatedCompositeFieldContainer[_passages_pb2.SectionPassages]
    def __init__(self, sections: _Optional[_Iterable[_Union[_passages_pb2.SectionPassages, _Mapping]]] = ...) -> None: ...

class HeadingList(_message.Message):
    __slots__ = ("headings",)
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    headings: _containers.RepeatedCompositeFieldContainer[_candidates_pb2.Heading]
    def __init__(self, headings: _Optional[_Iterable[_Union[_candidates_pb2.Heading, _Mapping]]] = ...) -> None: ...

class MentionChange(_message.Message):
    __slots__ = ("first", "removed", "inserted", "shift")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    INSERTED_FIELD_NUMBER: _ClassVar[int]
    SHIFT_FIELD_NUMBER: _ClassVar[int]
    first: int
    removed: int
    inserted: _containers.RepeatedCompositeFieldContainer[_assistant_pb2.Mention]
    shift: int
    def __init__(self, first: _Optional[int] = ..., removed: _Optional[int] = ..., inserted: _Optional[_Iterable[_Union[_assistant_pb2.Mention, _Mapping]]] = ..., shift: _Optional[int] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("about", "is_first", "mentions", "topics", "sections", "headings")
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    IS_FIRST_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    TOPICS_FIELD_NUMBER: _ClassVar[int]
    SECTIONS_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    about: About
    is_first: bool
    mentions: MentionChange
    topics: TopicList
    sections: SectionList
    headings: HeadingList
    def __init__(self, about: _Optional[_Union[About, _Mapping]] = ..., is_first: _Optional[bool] = ..., mentions: _Optional[_Union[MentionChange, _Mapping]] = ..., topics: _Optional[_Union[TopicList, _Mapping]] = ..., sections: _Optional[_Union[SectionList, _Mapping]] = ..., headings: _Optional[_Union[HeadingList, _Mapping]] = ...) -> None: ...

class Notice(_message.Message):
    __slots__ = ("document_id", "kind", "event_id", "epoch", "sequence", "reason")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[Notice.Kind]
        KIND_STORED: _ClassVar[Notice.Kind]
        KIND_SNAPSHOT_WANTED: _ClassVar[Notice.Kind]
        KIND_STALE_EPOCH: _ClassVar[Notice.Kind]
        KIND_DELETED: _ClassVar[Notice.Kind]
        KIND_TOO_LARGE: _ClassVar[Notice.Kind]
    KIND_UNSPECIFIED: Notice.Kind
    KIND_STORED: Notice.Kind
    KIND_SNAPSHOT_WANTED: Notice.Kind
    KIND_STALE_EPOCH: Notice.Kind
    KIND_DELETED: Notice.Kind
    KIND_TOO_LARGE: Notice.Kind
    DOCUMENT_ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    EVENT_ID_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    document_id: str
    kind: Notice.Kind
    event_id: str
    epoch: int
    sequence: int
    reason: str
    def __init__(self, document_id: _Optional[str] = ..., kind: _Optional[_Union[Notice.Kind, str]] = ..., event_id: _Optional[str] = ..., epoch: _Optional[int] = ..., sequence: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...
