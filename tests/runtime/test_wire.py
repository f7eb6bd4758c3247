from google.protobuf import json_format

from sidelight.assistant.api import SuggestRequest
from sidelight.assistant.edition import Edition
from sidelight.runtime.wire import decode, encode, to_json
from sidelight.streaming.live_draft import Depth, LiveDraft
from sidelight.streaming.results import Viewpoint
from sidelight.streaming.updates import update_between
from sidelight.v1 import assistant_pb2
from sidelight.v1.edit_pb2 import EditResponse, Notice


def test_json_is_what_protobuf_itself_writes(index, assistant, suggest, monarch):
    draft = LiveDraft("d", order=2**55, text=monarch)
    result = Viewpoint(Edition(index, assistant), "").answer(draft, 0, Depth.ALL).result
    for message in (
        encode(suggest(monarch), assistant_pb2.SuggestResponse),
        EditResponse(update=update_between(None, result)),
        EditResponse(notice=Notice(kind=99)),
        assistant_pb2.SuggestRequest(cursor=0, answers=[1, 2], min_confidence=0.1),
    ):
        assert to_json(message) == json_format.MessageToDict(
            message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )


def test_a_zero_and_an_absent_number_stay_apart():
    request = SuggestRequest("a", cursor=0, exclude=["b"])
    assert decode(encode(request, assistant_pb2.SuggestRequest), SuggestRequest) == request
