"""Finds the JSON objects in a text: one a line, one after another, or in arrays."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agent_debugger.ingest.files.own_exports import essentials
from agent_debugger.model.json_values import MAX_DEPTH, BadJson, loads

# Files that were joined may each have brought a byte order mark; \x1e starts a record of a JSON sequence.
_GAP = re.compile("[\\s,\ufeff\x1e\x1a]*")
# Brackets that close an array, or open one that may hold objects.
_BRACKETS = re.compile(r"(?:\]|\[(?=\s*(?:[{\[\]]|$))){1,1000}")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
# Reporting an error costs a pass over the text before it, so after many each object is cut out first.
_CAREFUL_ERRORS = 200

_scan = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode


@dataclass(slots=True)
class Record:
    """An object, or the `problem` that kept one from being read. `array` tells apart the arrays that hold them."""

    line: int
    end: int
    array: int
    value: Any = None
    problem: str | None = None


def records(text: str) -> Iterator[Record]:
    at = counted = errors = array = 0
    line = 1
    while (at := _after_gap(text, at)) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if brackets := _BRACKETS.match(text, at):
            at, array = brackets.end(), array + 1
            continue
        try:
            end = _end_of_object(text, at, nearby=errors > _CAREFUL_ERRORS)
        except BadJson as error:
            errors += text[at] == "{"
            at = _next_record(text, at)
            yield Record(line, at, array, problem=str(error))
        else:
            yield _parsed(text[at:end], Record(line, end, array))
            at = end


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _end_of_object(text: str, at: int, nearby: bool) -> int:
    if text[at] != "{":
        raise BadJson(f"It is not a JSON object: it starts with {text[at : at + 30].partition(chr(10))[0]!a}.")
    try:
        if nearby:
            return at + _scan(text[at : _next_record(text, at)])[1]
        return _scan(text, at)[1]
    except RecursionError:
        raise BadJson(f"It is nested more than {MAX_DEPTH} levels deep.") from None
    except json.JSONDecodeError as error:
        is_cut = not nearby and (error.pos >= len(text) or error.msg.startswith("Unterminated"))
        cause = "the file ends before the object does" if is_cut else error.msg.removesuffix(" at")
        place = "" if nearby else f" (line {error.lineno}, column {error.colno})"
        raise BadJson(f"It is not valid JSON: {cause[0].lower()}{cause[1:]}{place}.") from None


def _parsed(source: str, record: Record) -> Record:
    if not source.isascii() and _NOT_UTF8.search(source):
        record.problem = "It is not UTF-8 text. Save the file as UTF-8."
        return record
    try:
        record.value = essentials(source) or loads(source)
    except BadJson as error:
        record.problem = f"It is not valid JSON: {error}."
    return record


def _next_record(text: str, at: int) -> int:
    """The next line, or past an object that is spread over lines: the next line that is indented no further."""
    if text[at] != "{" or text[at + 1 : _line_end(text, at)].strip():
        return _line_end(text, at)
    indent = at - text.rfind("\n", 0, at) - 1
    following = re.compile(rf"\n[ \t]{{0,{min(indent, 1000)}}}(?=\{{)").search(text, at)
    return following.end() if following else len(text)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end
