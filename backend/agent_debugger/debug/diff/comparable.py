"""A step without what may differ between two equal runs: ids, times, token counts, metadata and dialect."""

import re
import zlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agent_debugger.debug.diff.setup import Setup
from agent_debugger.debug.diff.turns import context_change, output_of
from agent_debugger.debug.payloads import Payloads
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.conversation import final_text, last_request
from agent_debugger.model.json_values import canonical
from agent_debugger.model.steps import UNKNOWN_MODEL, Step, StepRow

_EXCEPTION_NAME = re.compile(r"[\w.]*(?:Error|Exception): ")


@dataclass(slots=True)
class Comparable:
    """`given` existed at the step's start and `result` at its end.

    A key that is absent was not recorded, and is not compared. A model call's `options` are its settings and tools:
    they do not count for alignment, and only its `new_options` are compared.
    """

    row: StepRow
    given: dict[str, Any]
    result: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)
    new_options: set[str] = field(default_factory=set)
    prompt: str | None = None
    timed: bool = True
    has_children: bool = False
    was_retried: bool = False
    # The first of the parallel calls that this one is among.
    batch: str | None = None
    # Only steps of one role can be two versions of each other. A call to another model is still that call.
    role: tuple[str, str] = field(init=False)
    encoded: tuple[bytes, bytes] = field(init=False)
    # Equal for steps that were given the same, whatever came of it.
    call: int = field(init=False)

    def __post_init__(self) -> None:
        self.role = self.step.type, "" if self.step.type == "llm_call" else self.step.name
        self.encoded = canonical(self.given), canonical(self.result)
        self.call = zlib.crc32(self.encoded[0], zlib.crc32(canonical(self.role)))

    @property
    def step(self) -> Step:
        return self.row.step

    @property
    def identity(self) -> int:
        return hash((self.role, self.encoded))


class Side(NamedTuple):
    rows: list[StepRow]
    steps: list[Comparable]
    setup: Setup


def read_side(rows: list[StepRow], payloads: Payloads, with_plumbing: bool) -> Side:
    side, parents = Side(rows, [], Setup()), {row.step.parent_id for row in rows}
    # A failed call is passed over as a baseline, so that its retry looks like a call that worked at once.
    baselines: dict[str | None, Reading] = {}
    for row in (row for row in rows if with_plumbing or not row.step.plumbing):
        reading = payloads.reading(row)
        if row.step.type == "llm_call":
            before = baselines.pop(row.sources.previous_call_id, None) or Reading()
            baselines[row.step.id] = before if row.step.error else reading
            comparable = _model_call(row, reading, before)
            comparable.options, comparable.new_options = side.setup.add(comparable.given.get("model"), reading, before)
        else:
            comparable = _exchange(row, reading)
        comparable.timed, comparable.has_children = reading.timed, row.step.id in parents
        side.steps.append(comparable)
    return side


def _exchange(row: StepRow, reading: Reading) -> Comparable:
    """An agent's state is full of ids and counts, so it is compared on what it was asked and what it said."""
    asked, output = reading.input, reading.output
    if row.step.type == "sub_agent" and not reading.native:
        asked, output = reading.request or last_request(reading.messages), reading.answer or final_text(reading.replies)
    given, result = {"input": asked}, {"output": output}
    if not reading.native:
        given = {} if asked is None else given
        result = {} if output is None and not row.step.error else result
    return Comparable(row, given, result | _error(row.step))


def _model_call(row: StepRow, reading: Reading, before: Reading) -> Comparable:
    given: dict[str, Any] = {} if row.step.name == UNKNOWN_MODEL else {"model": row.step.name.rpartition("/")[2]}
    if context := reading.context():
        given |= context_change(context, before)
    elif reading.native:
        given["input"] = reading.input
    known = bool(reading.replies or reading.native or row.step.error)
    result = {"output": output_of(reading.replies)} if known else {}
    prompt = context[0].text if context and context[0].is_instruction else None
    return Comparable(row, given, result | _error(row.step), prompt=prompt)


def _error(step: Step) -> dict[str, Any]:
    return {"error": step.error and _EXCEPTION_NAME.sub("", step.error, count=1)}
