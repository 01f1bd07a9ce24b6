"""Redacts our own typed values. What a person or an agent wrote is redacted; what holds them together is not."""

import json
import re
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from msgspec import Struct, structs

from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.model import ids
from agent_debugger.model.as_written import as_written
from agent_debugger.model.json_values import BadJson, as_text, dumps, loads

Record = TypeVar("Record")

_STRUCTURE = re.compile(
    r"(?!session_id|user_id)(?:.*_)?ids?|reply_to|forked_from|forked_at|type|kind|code|status|ending|outcome|verdict|origin|continues"
    r"|started_at|duration_ms|.*_tokens|usage|confidence"
)


def redacted(redactor: Redactor, record: Record) -> Record:
    """A dataclass or a Struct, with any others that it holds."""
    given: Any = record
    is_struct = isinstance(record, Struct)
    changes = {}
    for field in structs.fields(given) if is_struct else fields(given):
        if not _STRUCTURE.fullmatch(field.name):
            value = getattr(record, field.name)
            changes[field.name] = _value(redactor, value) if field.type is Any else _part(redactor, value)
    changed: Record = structs.replace(given, **changes) if is_struct else replace(given, **changes)
    return changed


def redacted_body(redactor: Redactor, body: bytes, shape: type[Struct], run_id: str) -> bytes:
    """The JSON of a native call. It stays verbatim if it holds nothing to redact."""
    in_utf8 = body.decode(json.detect_encoding(body), errors="replace").encode()
    if (whole := redactor.raw(in_utf8)) == in_utf8:
        return body
    try:
        with as_written():
            given = loads(body)
    except BadJson:
        return whole
    if not isinstance(given, dict):
        return whole
    kept = {}
    for name, value in given.items():
        if name in shape.__struct_fields__:
            kept[name] = _field(redactor, name, value, run_id)
        else:
            kept[redactor.text(name)] = _value(redactor, value, name)
    return dumps(kept)


def _field(redactor: Redactor, name: str, value: Any, run_id: str) -> Any:
    """A name that a client chose for a run or a step gives way to the id that it stands for, so that links hold."""
    if (result := _value(redactor, value, name)) == value:
        return value
    match name:
        case "run_id":
            return run_id
        case "step_id" | "parent_id" | "caused_by" if isinstance(value, list):
            return [ids.cause_id(run_id, as_text(each), native=True) for each in value]
        case "step_id" | "parent_id" | "caused_by":
            return ids.cause_id(run_id, as_text(value), native=True)
        case "metadata" if isinstance(value, dict) and result.get("run_id") != value.get("run_id"):
            return result | {"run_id": ids.run_id_for(as_text(value["run_id"]))}
    return value if _STRUCTURE.fullmatch(name) else result


def _part(redactor: Redactor, value: Any) -> Any:
    if _is_record(value):
        return redacted(redactor, value)
    if isinstance(value, list):
        return [_part(redactor, each) for each in value]
    if isinstance(value, dict) and any(map(_is_record, value.values())):
        return {key: _part(redactor, each) for key, each in value.items()}
    return _value(redactor, value) if isinstance(value, str | dict | tuple) else value


def _value(redactor: Redactor, value: Any, name: str = "") -> Any:
    if isinstance(value, str):
        return redactor.text(value, name)
    written = dumps({name: value})
    if (result := redactor.raw(written)) == written:
        return value
    with as_written():
        return loads(result).popitem()[1]


def _is_record(value: Any) -> bool:
    return isinstance(value, Struct) or is_dataclass(value)
