"""Any Python value as JSON. What JSON cannot hold becomes its repr, and costs only itself."""

import dataclasses
import json
import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

MAX_DEPTH = 100
MAX_VALUES = 1_000_000
MAX_REPR = 100_000
MAX_TEXT = 10_000_000
CUT = "…"

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_INTEGER_BITS = 14_000  # Python prints and parses no more than 4,300 digits.
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def plain(value: Any) -> Any:
    """A copy made of dicts, lists and scalars. Iterators are not consumed."""
    return _Copier().copy(value)


def encoded(plain_value: Any) -> str:
    return _without_surrogates(_encode(plain_value))


def json_attribute(plain_value: Any) -> str:
    return _cut(encoded(plain_value), MAX_TEXT)


def attribute(plain_value: Any) -> str | int | float | None:
    """A scalar as it is, where protobuf can hold it; anything else as JSON."""
    if plain_value is None or isinstance(plain_value, float):
        return plain_value
    if isinstance(plain_value, int) and plain_value.bit_length() < 64:
        return plain_value
    # A reader takes text that opens with a quote for JSON.
    if isinstance(plain_value, str) and not plain_value.startswith('"'):
        return as_text(plain_value)
    return json_attribute(plain_value)


def as_text(value: Any) -> str:
    value = plain(value)
    return _without_surrogates(_cut(value, MAX_TEXT)) if isinstance(value, str) else json_attribute(value)


def as_texts(values: Any) -> list[str]:
    """One value stands for a list of one."""
    values = plain(values)
    return [as_text(each) for each in (values if isinstance(values, list) else [values])]


def without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


class _Copier:
    def __init__(self) -> None:
        self._ancestors: set[int] = set()
        # Shared references can make a small object stand for an endless document.
        self._values_left = MAX_VALUES

    def copy(self, value: Any) -> Any:
        if value is None or type(value) in (str, bool):
            return value
        if id(value) in self._ancestors:
            return f"<{type(value).__name__} that contains itself>"
        if len(self._ancestors) > MAX_DEPTH:
            return f"<{type(value).__name__} nested too deeply>"
        self._ancestors.add(id(value))
        try:
            return self._converted(value)
        except Exception:
            return _repr(value)
        finally:
            self._ancestors.discard(id(value))

    def _converted(self, value: Any) -> Any:
        match value:
            case dict():
                return self._object(value)
            case list() | tuple() | deque():
                return self._array(value)
            case Enum():
                return self.copy(value.value)
            case str():
                return str.__str__(value)
            case int():
                return int(value) if value.bit_length() < _MAX_INTEGER_BITS else hex(value)
            case float():
                return float(value) if math.isfinite(value) else json.dumps(value)
            case set() | frozenset():
                return sorted(self._array(value), key=_encode)  # Equal sets must not differ in a diff.
            case Mapping():
                return self._object(value)
            case date() | time():
                return value.isoformat()
            case UUID() | PurePath() | Decimal():
                return str(value)
            case bytes() | bytearray():
                return _repr(value[:MAX_REPR])
        if dataclasses.is_dataclass(type(value)):
            shown = [field.name for field in dataclasses.fields(value) if field.repr]  # Others may be secrets.
            return self._object({name: getattr(value, name) for name in shown})
        if hasattr(type(value), "model_dump"):
            return self.copy(value.model_dump(warnings=False))
        return _repr(value)

    def _array(self, values: Iterable[Any]) -> list[Any]:
        return [self.copy(each) for each in self._within_budget(values, CUT)]

    def _object(self, fields: Mapping[Any, Any]) -> dict[str, Any]:
        copied: dict[str, Any] = {}
        for key, value in self._within_budget(fields.items(), (CUT, CUT)):
            name = self.copy(key)
            name = name if isinstance(name, str) else _encode(name)
            copied[f"{name} ({len(copied) + 1})" if name in copied else name] = self.copy(value)
        return copied

    def _within_budget(self, items: Iterable[Any], marker: Any) -> Iterator[Any]:
        for item in items:
            self._values_left -= 1
            if self._values_left < 0:
                yield marker
                return
            yield item


def _repr(value: Any) -> str:
    try:
        return _cut(repr(value), MAX_REPR)
    except Exception:
        return f"<{type(value).__name__} whose repr failed>"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + CUT


def _without_surrogates(text: str) -> str:
    try:
        text.encode()  # Much faster than searching.
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
