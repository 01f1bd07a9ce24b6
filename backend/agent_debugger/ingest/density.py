"""Counts a body's objects before they are made. Two bytes can ask for an object of two hundred."""

from functools import cache
from typing import Any

from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.model.errors import TooLarge

# Real data at its size limit has fewer: an attribute in OTLP JSON is two objects in about 50 bytes.
BYTES_PER_OBJECT = 16
# A number or a short string is smaller, as sent and in memory.
VALUES_PER_OBJECT = 2

_VARINT, _LENGTH_DELIMITED = 0, 2
_WIDTHS = {1: 8, 5: 4}
# More plain fields than any OTLP message has. Protobuf takes any number, and each of the rest counts as an object.
_PLAIN_FIELDS = 32
_MAX_DEPTH = 100
_PIECE_BYTES = 1 << 20

# The fields of a message that are messages, by number.
_Shape = dict[int, "_Shape"]


class TooManyObjects(TooLarge):
    pass


def check_brackets(body: bytes, size_limit: int = MAX_REQUEST_BYTES) -> None:
    """For JSON. Brackets in strings count too, since JSON in a string is parsed later. Commas in strings are text."""
    most = _most_objects(size_limit)
    if len(body) > most and body.count(b"[") + body.count(b"{") > most:
        raise _too_many(most, "JSON objects and arrays, or is nested that deep")
    most *= VALUES_PER_OBJECT
    if len(body) > most and body.count(b",") > most and _commas_outside_strings(body) > most:
        raise _too_many(most, "JSON values")


def check_messages(message_type: Any, body: bytes, size_limit: int = MAX_REQUEST_BYTES) -> None:
    """For protobuf."""
    most = _most_objects(size_limit)
    if len(body) > 2 * most and _room_after(body, 0, len(body), _shape_of(message_type.DESCRIPTOR), most, 0) < 0:
        raise _too_many(most, "protobuf messages")


def _most_objects(size_limit: int) -> int:
    return max(size_limit, MAX_REQUEST_BYTES) // BYTES_PER_OBJECT


def _too_many(most: int, what: str) -> TooLarge:
    return TooManyObjects(f"The data holds more than {most:,} {what}. Send it in smaller parts.")


def _commas_outside_strings(body: bytes) -> int:
    unescaped = body.replace(b"\\\\", b"").replace(b'\\"', b"")
    commas = quotes = 0
    for start in range(0, len(unescaped), _PIECE_BYTES):
        parts = unescaped[start : start + _PIECE_BYTES].split(b'"')
        commas += b"".join(parts[quotes % 2 :: 2]).count(b",")
        quotes += len(parts) - 1
    return commas


def _room_after(body: bytes, at: int, end: int, shape: _Shape, room: int, depth: int) -> int:
    """Stops once there is no room. What is malformed is passed over, as the decoder does."""
    plain = 0
    while at < end - 1 and room >= 0:
        tag, at = (body[at], at + 1) if body[at] < 0x80 else _varint(body, at, end)
        number, wire_type = tag >> 3, tag & 7
        if wire_type not in (_VARINT, _LENGTH_DELIMITED):
            at += _WIDTHS.get(wire_type, 0)
        elif at < end:
            value, at = (body[at], at + 1) if body[at] < 0x80 else _varint(body, at, end)
            if wire_type == _LENGTH_DELIMITED:
                start, at = at, at + value
                if number in shape:
                    room -= 1
                    if value and depth < _MAX_DEPTH:
                        room = _room_after(body, start, min(at, end), shape[number], room, depth + 1)
                    continue
        plain += 1
        room -= plain > _PLAIN_FIELDS
    return room


def _varint(body: bytes, at: int, end: int) -> tuple[int, int]:
    value = 0
    for shift, byte in enumerate(body[at : min(at + 10, end)]):
        value |= (byte & 0x7F) << 7 * shift
        if byte < 0x80:
            return value, at + shift + 1
    return 0, end


@cache
def _shape_of(descriptor: Any) -> _Shape:
    shapes: dict[Any, _Shape] = {}

    def fill(each: Any) -> _Shape:
        if each not in shapes:
            shape = shapes[each] = {}
            shape |= {field.number: fill(field.message_type) for field in each.fields if field.message_type}
        return shapes[each]

    return fill(descriptor)
