"""The fields of runs and steps, each with its kind. An engine has a type of column for each kind."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, Literal

import msgspec

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Step, StepHead, StepRow
from agent_debugger.model.times import to_ns

Kind = Literal["text", "count", "real", "flag", "time", "texts", "object", "structure"]
Fields = dict[str, Kind]


def of_kind(kind: Kind, names: str) -> Fields:
    return dict.fromkeys(names.split(), kind)


_USAGE = of_kind("count", "input_tokens output_tokens cache_read_tokens cache_write_tokens total_tokens")
_USAGE |= of_kind("real", "cost_usd duration_ms")

RUN_FIELDS: Fields = {
    **of_kind("text", "id agent name status outcome error session_id user_id version prompt_version"),
    **of_kind("text", "service environment request output forked_from forked_at fork_id"),
    **of_kind("time", "started_at ended_at received_at"),
    **of_kind("count", "error_count step_count llm_calls tool_calls tool_errors apparent_tool_errors"),
    "confidence": "real",
    **of_kind("texts", "models tools tags"),
    **_USAGE,
    "has_agent": "flag",
    "metadata": "object",
    "warnings": "structure",
}
# `whole` is the run again, as JSON. Each column that a query gives costs it 0.1 ms, which is most of a list's time.
BESIDE_RUN: Fields = {"listed_at": "count", "metadata_pairs": "texts", "traits": "texts", "whole": "object"}

STEP_FIELDS: Fields = {
    **of_kind("text", "id run_id parent_id type name agent status error apparent_error gist linked_run_id origin"),
    **of_kind("flag", "plumbing inferred"),
    **_USAGE,
    "started_at": "time",
    **of_kind("count", "size_bytes context_window"),
    "warnings": "structure",
}
STEP_INDEX = "row_number() OVER (PARTITION BY run_id ORDER BY begins) - 1"

to_run = msgspec.json.Decoder(Run).decode
to_step_head = msgspec.json.Decoder(StepHead).decode
to_step = msgspec.json.Decoder(Step).decode
to_step_row = msgspec.json.Decoder(StepRow).decode


def names(fields: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in fields)


def metadata_pair(key: str, value: Any) -> str:
    return as_text([key, as_text(value)])


def listed_at(run: Run) -> int:
    return to_ns(run.started_at or run.received_at)


def columns_of(items: Sequence[Any], fields: Iterable[str]) -> dict[str, list[Any]]:
    return {name: list(map(attrgetter(name), items)) for name in fields}


def run_columns(runs: Sequence[Run], traits: Sequence[list[str]]) -> dict[str, list[Any]]:
    """Of RUN_FIELDS and BESIDE_RUN."""
    values = columns_of(runs, RUN_FIELDS)
    values["listed_at"] = list(map(listed_at, runs))
    values["metadata_pairs"] = [
        [metadata_pair(key, value) for key, value in run.metadata.items() if _is_filterable(value)] for run in runs
    ]
    return values | {"traits": list(traits), "whole": list(runs)}


def _is_filterable(value: Any) -> bool:
    return not isinstance(value, dict | list) and len(as_text(value)) <= 4096
