"""Decodes OTLP protobuf. One bad string fails a whole message, so a failed one is taken apart and tried in pieces."""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from agent_debugger.ingest.density import check_brackets, check_messages
from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.ingest.signals import Layout, Rejections
from agent_debugger.model.errors import Invalid

# Field numbers that traces and logs share. A resource or scope group is a header, members and a schema URL.
_HEADER, _MEMBERS, _SCHEMA_URL = 1, 2, 3
_RESOURCES = _RESOURCE_ATTRIBUTES = 1
_LENGTH_DELIMITED = 2


def decode_protobuf(layout: Layout, body: bytes, rejections: Rejections, size_limit: int = MAX_REQUEST_BYTES) -> Any:
    check_brackets(body, size_limit)
    check_messages(layout.message, body, size_limit)
    try:
        return layout.message.FromString(body)
    except DecodeError:
        pass
    try:
        return _salvage(layout, body, rejections)
    except DecodeError:
        hint = "It looks like JSON: send it as application/json." if body.lstrip()[:1] == b"{" else ""
        hint = hint or "Check the exporter's protocol, compression and path."
        raise Invalid(f"The body is not an OTLP {layout.signal} request in protobuf. {hint}") from None


def _salvage(layout: Layout, body: bytes, rejections: Rejections) -> Any:
    data = layout.message()
    for raw_resource in _fields(body, _RESOURCES):
        resource = getattr(data, layout.resources).add(schema_url=_schema_url(raw_resource))
        for header in _fields(raw_resource, _HEADER):
            for attribute in _fields(header, _RESOURCE_ATTRIBUTES):
                if not _adopt(layout, resource.resource.attributes, attribute):
                    rejections.add("A resource attribute that could not be decoded was left out.", count=0)
        for raw_scope in _fields(raw_resource, _MEMBERS):
            scope = getattr(resource, layout.scopes).add(schema_url=_schema_url(raw_scope))
            for header in _fields(raw_scope, _HEADER):
                try:
                    scope.scope.MergeFromString(header)
                except DecodeError:
                    scope.ClearField("scope")
                    rejections.add("A scope that could not be decoded was left out.", count=0)
            for item in _fields(raw_scope, _MEMBERS):
                if not _adopt(layout, getattr(scope, layout.items), item):
                    rejections.add("An item holds text that is not UTF-8, or values nested more than 30 deep.")
    return data


def _adopt(layout: Layout, members: Any, raw: bytes) -> bool:
    member = members.add()
    try:
        member.MergeFromString(raw)
        _check_depth(layout, member)
    except DecodeError:
        del members[-1]
        return False
    return True


def _check_depth(layout: Layout, member: Any) -> None:
    """A member that parses alone may still be too deep under the levels that hold it in the record."""
    probe = layout.message()
    resource = getattr(probe, layout.resources).add()
    is_attribute = member.DESCRIPTOR.name == "KeyValue"
    holder = (
        resource.resource.attributes if is_attribute else getattr(getattr(resource, layout.scopes).add(), layout.items)
    )
    holder.add().CopyFrom(member)
    layout.message.FromString(probe.SerializeToString())


def _schema_url(group: bytes) -> str:
    return b"".join(_fields(group, _SCHEMA_URL)[-1:]).decode(errors="replace")


def _fields(message: bytes, number: int) -> list[bytes]:
    fields: Any = UnknownFieldSet(Empty.FromString(message))
    return [field.data for field in fields if field.field_number == number and field.wire_type == _LENGTH_DELIMITED]
