"""Turns the shared queries into ClickHouse's SQL, and puts their parameters in."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from agent_debugger.model.json_values import loads
from agent_debugger.store.sql.filters import AMONG, LISTED

_WRITTEN = """(SELECT nullIf(run_id, '') AS run_id, nullIf(session_id, '') AS session_id, score AS name, value
    FROM annotations WHERE kind = 'score')"""

_PHRASES = [
    (re.escape(LISTED), "IN ?listed"),
    (re.escape(AMONG), "IN ?among"),
    (r"\bFROM written\b", f"FROM {_WRITTEN} AS written"),
    (r"list_filter\((\w+), lambda (\w+): (.*?\))\)\[1\]", r"nullIf(arrayFirst(\2 -> \3, \1), '')"),
    (
        r"list_position\(list_transform\((\w+), lambda (\w+): (.*?\))\), true\)",
        r"nullIf(arrayFirstIndex(\2 -> \3, \1), 0)",
    ),
    (r"list_position\((\w+), \?\)", r"nullIf(indexOf(\1, ?), 0)"),
    (r"unnest\(\[0\]\) AS at_least_one, unnest\((.*?)\) AS", r"arrayJoin(if(empty(\1), [NULL], \1)) AS"),
    (r"quantile_cont\((\w+), \[(.*?)\]\)", r"quantilesExactInclusive(\2)(\1)"),
    (r"arg_max\((\w+), (\w+), (\d+)\)", r"arrayMap(pair -> pair.2, groupArraySorted(\3)((-\2, \1)))"),
    (r"(\w+) ->> 0", r"JSONExtractString(\1, 1)"),
    (r"NULL::VARCHAR", "NULL::Nullable(String)"),
    (r"\?::\w+", "?"),
    (r" // ", " DIV "),
]
_FUNCTIONS = {
    "arg_max": "argMax",
    "arg_min": "argMin",
    "bool_and": "min",
    "contains": "position",
    "epoch_us": "identity",  # Times are stored as microseconds.
    "instr": "position",
    "left": "leftUTF8",
    "len": "length",
    "list": "groupArray",
    "list_contains": "has",
    "list_distinct": "arrayDistinct",
    "starts_with": "startsWith",
    "stddev_samp": "stddevSampStable",
    "unnest": "arrayJoin",
}
_CALL = re.compile(rf"\b({'|'.join(_FUNCTIONS)})\(")
# Lists are spelt out, since the result of a function counts as a constant only while it is small.
_UNPACKED: dict[str, Callable[[Any], Any]] = {
    "?": lambda value: value,
    "?listed": lambda ids: ids.split(","),
    "?among": loads,
}


def bound(query: str, values: Sequence[Any]) -> str:
    """The server's own parameters travel in the URL, which a list of ids would overflow."""
    pieces = _pieces(query).copy()
    pieces[1::2] = [literal(_UNPACKED[mark](value)) for mark, value in zip(pieces[1::2], values, strict=True)]
    return "".join(pieces)


def literal(value: Any) -> str:
    match value:
        case None:
            return "NULL"
        case bool() | int() | float():
            return repr(value)
        case list():
            return f"[{','.join(map(literal, value))}]"
        case str():
            # All but letters, digits and a few harmless signs go as bytes in hex, so no parser sees any syntax in it.
            return "'" + quote(value, safe="", errors="replace").replace("%", r"\x") + "'"
    raise TypeError(f"{type(value).__name__} cannot be a parameter")


@lru_cache(maxsize=512)
def _pieces(query: str) -> list[str]:
    """SQL and the marks of parameters, in turn. No recorded text is in it yet."""
    for ours, theirs in _PHRASES:
        query = re.sub(ours, theirs, query)
    return re.split(r"(\?\w*)", _CALL.sub(lambda call: f"{_FUNCTIONS[call[1]]}(", query))
