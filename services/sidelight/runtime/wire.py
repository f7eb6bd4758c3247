"""Converts protobuf messages to and from dataclasses, and to JSON, field by field."""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import IntEnum
from functools import cache, partial
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from sidelight.errors import BadInputError
from sidelight.v1.array_pb2 import Array

Value = TypeVar("Value")
Encoded = TypeVar("Encoded", bound=Message)
Conversion = Callable[[Any], Any]


def encode(value: Any, message: type[Encoded], **more: Any) -> Encoded:
    try:
        return message(**plain(value), **more)
    except (UnicodeError, ValueError):
        raise BadInputError("the request has a number out of range, or a lone surrogate") from None


def decode(message: Message, shape: type[Value]) -> Value:
    decoded: Value = _decoder(shape)(message)
    return decoded


def plain(value: Any) -> Any:
    """As the dictionaries and lists that a message's constructor takes."""
    return msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=_plain_array)


def _plain_array(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.str, "shape": value.shape, "data": value.tobytes()}
    return value.item()


def _make_decoder(shape: Any) -> Conversion:
    hints = get_type_hints(shape)
    names, readers = list(hints), enumerate(map(_reader, hints.values()))
    converted = [(place, read) for place, read in readers if read]
    optional = [place for place, hint in enumerate(hints.values()) if NoneType in get_args(hint)]

    def decoder(message: Message) -> Any:
        values = [getattr(message, name) for name in names]
        for place, read in converted:
            values[place] = read(values[place])
        for place in optional:
            values[place] = values[place] if message.HasField(names[place]) else None
        return shape(*values)

    return decoder


_decoder: Callable[[Any], Conversion] = cache(_make_decoder)


def _reader(hint: Any) -> Conversion | None:
    """None for a value that is fit as it is."""
    if get_origin(hint) is list:
        read = _reader(get_args(hint)[0])
        return (lambda items: list(map(read, items))) if read else list
    if isinstance(hint, type) and is_dataclass(hint):
        return _decoder(hint)
    if isinstance(hint, type) and issubclass(hint, IntEnum):
        return partial(_member, hint)
    if hint in (str, int, float, bool):
        return None
    return lambda value: _array(value) if isinstance(value, Array) else value


def _member(kind: type[IntEnum], value: int) -> IntEnum:
    if value not in list(kind):
        raise BadInputError(f"{value} is not a valid {kind.__name__}")
    return kind(value)


def _array(message: Array) -> Any:
    try:
        if np.dtype(message.dtype).kind not in "biuf":
            raise TypeError
        return np.frombuffer(bytearray(message.data), message.dtype).reshape(message.shape)
    except (TypeError, ValueError):
        raise BadInputError("an array's type, shape and data do not agree") from None


def to_json(message: Message) -> dict[str, Any]:
    """What json_format gives with the proto's field names and empty fields, in half its time."""
    return {
        name: write(getattr(message, name)) if write else getattr(message, name)
        for name, may_be_absent, write in _json_fields(message.DESCRIPTOR)
        if not may_be_absent or message.HasField(name)
    }


@cache
def _json_fields(message: Any) -> list[tuple[str, bool, Conversion | None]]:
    return [(field.name, field.has_presence, _writer(field)) for field in message.fields]


def _writer(field: Any) -> Conversion | None:
    """None for a value that is fit as it is."""
    write = _item_writer(field)
    if field.is_repeated:
        return (lambda items: list(map(write, items))) if write else list
    return write


def _item_writer(field: Any) -> Conversion | None:
    match field.cpp_type:
        case Field.CPPTYPE_MESSAGE:
            return to_json
        case Field.CPPTYPE_ENUM:
            names = {value.number: value.name for value in field.enum_type.values}
            return lambda number: names.get(number, number)
        case Field.CPPTYPE_FLOAT:  # with no more digits than 32 bits hold
            return lambda number: float(str(np.float32(number)))
        case Field.CPPTYPE_INT64 | Field.CPPTYPE_UINT64:  # more than JavaScript can count
            return str
    return None
