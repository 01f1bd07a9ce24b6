"""JSON as agents really write it: with NaN, lone surrogates and integers of any size."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from agent_debugger.model import as_written

MAX_DEPTH = 200

_SURROGATE = re.compile("[\ud800-\udfff]")
_OPENS_CONTAINER = re.compile(r"\s*[\[{]")


def _spelled(value: Any) -> msgspec.Raw:
    if not isinstance(value, as_written.WrittenNumber):
        raise TypeError(f"{type(value).__name__} cannot be written as JSON")
    return msgspec.Raw(value.text)


def _written_float(literal: str) -> float | str:
    return finite(as_written.number(literal))


_decode = msgspec.json.Decoder().decode
_decode_as_written = msgspec.json.Decoder(float_hook=_written_float).decode

dumps = msgspec.json.Encoder(enc_hook=_spelled).encode
canonical = msgspec.json.Encoder(order="sorted", enc_hook=float).encode


class BadJson(ValueError):
    pass


def loads(text: bytes | str) -> Any:
    """Parses JSON into values that any strict encoder takes. Raises BadJson."""
    try:
        try:
            value = _decode_as_written(text) if as_written.is_wanted() else _decode(text)
        except ValueError:
            value = _without_surrogates(json.loads(text, parse_constant=str, parse_float=_float, strict=False))
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        too_long = "integer string conversion" in str(error)
        raise BadJson("it holds an integer of over 4,300 digits" if too_long else str(error)) from None
    if len(text) > 2 * MAX_DEPTH and _brackets(text) > MAX_DEPTH and _is_deeper_than(value, MAX_DEPTH):
        raise _too_deep()
    return value


def decoded(value: Any) -> Any:
    """The object or array that a string holds as JSON; any other value as it is."""
    if isinstance(value, str) and _OPENS_CONTAINER.match(value):
        try:
            return as_written.with_text(loads(value), value) if as_written.is_wanted() else loads(value)
        except BadJson:
            pass
    return value


def finite(number: float) -> float | str:
    """JSON has no NaN or infinity, so those become their names."""
    return number if math.isfinite(number) else json.dumps(number)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else dumps(value).decode()


def leaves(value: Any) -> list[str]:
    """Every key and scalar in reading order, with JSON inside strings decoded."""
    found: list[str] = []
    _add_leaves(found, [value], 0)
    return found


def joined_leaves(value: Any) -> str:
    return value if isinstance(value, str) and value[:1].isalnum() else " ".join(leaves(value))


def _add_leaves(found: list[str], values: Iterable[Any], depth: int) -> None:
    for value in values:
        if isinstance(value, str) and (
            value[:1].isalnum() or depth >= MAX_DEPTH or isinstance(value := decoded(value), str)
        ):
            found.append(value)
        elif type(value) is int:
            found.append(str(value))
        elif isinstance(value, dict):
            for key, item in value.items():
                found.append(key)
                _add_leaves(found, (item,), depth + 1)
        elif isinstance(value, list):
            _add_leaves(found, value, depth + 1)
        elif value is not None:
            found.append(dumps(value).decode())


def _too_deep() -> BadJson:
    return BadJson(f"it is nested more than {MAX_DEPTH} levels deep")


def _float(literal: str) -> float | str:
    return finite(float(literal))


def _brackets(text: bytes | str) -> int:
    if isinstance(text, str):
        return text.count("[") + text.count("{")
    return text.count(b"[") + text.count(b"{")


def _is_deeper_than(value: Any, limit: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limit):
        if not level:
            break
        children = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in children if isinstance(item, dict | list)]
    return bool(level)


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_without_surrogates(item) for item in value]
    if isinstance(value, dict):
        return {_without_surrogates(key): _without_surrogates(item) for key, item in value.items()}
    return value
