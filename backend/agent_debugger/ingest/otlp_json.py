"""Decodes OTLP JSON, one item at a time, so that a bad span costs only itself."""

import base64
import json
import re
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError

from agent_debugger.ingest.density import check_brackets
from agent_debugger.ingest.signals import Layout, Rejections
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import BadJson, loads

_ID_KEYS = ("traceId", "spanId", "parentSpanId", "trace_id", "span_id", "parent_span_id")
_HEX = re.compile("(?:[0-9a-fA-F]{2})*")
# Protobuf parses 100 levels, and the record holds an item three levels down.
_MAX_DEPTH = 96


def decode_json(layout: Layout, body: bytes, rejections: Rejections) -> Any:
    check_brackets(body)
    try:
        request = loads(_as_text(body, rejections)) if body.strip() else {}
    except BadJson as error:
        raise Invalid(f"The body is not valid JSON: {error}.") from None
    data = from_value(layout, request, rejections)
    if request and not request.keys() & {layout.resources, _camel(layout.resources)}:
        warning = f"Nothing was recorded, because a request to /v1/{layout.signal} needs `{_camel(layout.resources)}`."
        rejections.add(warning, count=0)
    return data


def from_value(layout: Layout, request: Any, rejections: Rejections) -> Any:
    data = layout.message()
    for raw_resource in _members(request, layout.resources):
        resource = getattr(data, layout.resources).add()
        raw_scopes = _members(raw_resource, layout.scopes)
        _fill_header(resource, raw_resource, "resource", rejections)
        for raw_scope in raw_scopes:
            scope = getattr(resource, layout.scopes).add()
            raw_items = _members(raw_scope, layout.items)
            _fill_header(scope, raw_scope, "scope", rejections)
            items = getattr(scope, layout.items)
            for raw_item in raw_items:
                if not isinstance(raw_item, dict):  # An item that is added and deleted keeps its memory.
                    rejections.add("An item is not valid OTLP: it is not an object.")
                elif problem := _fill(items.add(), _with_base64_ids(raw_item)):
                    del items[-1]
                    rejections.add(f"An item is not valid OTLP: {problem}")
    return data


def _as_text(body: bytes, rejections: Rejections) -> str:
    encoding = json.detect_encoding(body)
    try:
        return body.decode(encoding)
    except UnicodeDecodeError:
        rejections.add("Text that is not valid UTF-8 was kept with U+FFFD in place of the bad bytes.", count=0)
        return body.decode(encoding, errors="replace")


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _members(holder: Any, name: str) -> list[Any]:
    camel = _camel(name)
    members = (holder.get(camel) or holder.get(name) or []) if isinstance(holder, dict) else None
    if not isinstance(members, list):
        raise Invalid(f"The body is not an OTLP request: expected an object whose `{camel}` is a list.")
    return members


def _fill_header(group: Any, raw: dict[str, Any], name: str, rejections: Rejections) -> None:
    if problem := _fill(group, {key: raw[key] for key in (name, "schemaUrl") if key in raw}):
        group.Clear()
        rejections.add(f"A {name} that is not valid OTLP was left out: {problem}", count=0)


def _fill(message: Any, raw: dict[str, Any]) -> str | None:
    """Gives the problem, if there is one."""
    for attempt in (lambda: raw, lambda: _with_wide_integers_as_text(raw)):
        message.Clear()
        try:
            ParseDict(attempt(), message, ignore_unknown_fields=True, max_recursion_depth=_MAX_DEPTH)
        except (ParseError, ValueError, TypeError, OverflowError) as error:
            problem = str(error).rpartition("field: ")[2][:200]
        else:
            return None
    return problem


def _with_base64_ids(item: Any) -> Any:
    """OTLP writes ids in hex, where protobuf's own JSON, which some senders use, has base64."""
    if not isinstance(item, dict):
        return item
    item = dict(item)
    for key in _ID_KEYS:
        if isinstance(value := item.get(key), str) and _HEX.fullmatch(value):
            item[key] = base64.b64encode(bytes.fromhex(value)).decode()
    if isinstance(links := item.get("links"), list):
        item["links"] = [_with_base64_ids(link) for link in links]
    return item


def _with_wide_integers_as_text(value: Any) -> Any:
    """JavaScript sends every whole number as an intValue, however large."""
    match value:
        case {"intValue": int() | float() | str() as number} if not _fits(number):
            return {"stringValue": str(number)}
        case dict():
            return {key: _with_wide_integers_as_text(item) for key, item in value.items()}
        case list():
            return [_with_wide_integers_as_text(item) for item in value]
    return value


def _fits(number: float | str) -> bool:
    try:
        return -(2**63) <= int(number) < 2**63
    except ValueError:
        return False
