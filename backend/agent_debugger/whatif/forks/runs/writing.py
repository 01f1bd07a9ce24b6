"""One sample's run, step by step.

Its clock is that of an agent: a recorded step takes as long as it did, a live one as long as it does, and waiting for a
retry or for the user takes no time. So its duration compares with its parent's.
"""

import time
from typing import Any

from msgspec import Struct, structs
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from agent_debugger.dialects.fork import DETAILS, Continues, Details
from agent_debugger.ingest.chunks import cut_one_run
from agent_debugger.ingest.notes import note
from agent_debugger.ingest.signals import TRACES
from agent_debugger.ingest.writer import Writer
from agent_debugger.model import ids
from agent_debugger.model.json_values import dumps
from agent_debugger.model.native import MAX_NAME_LENGTH, STEP_ARRIVAL, STEP_BODY, NoteKind, RunFork, RunStart
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Origin, Step
from agent_debugger.model.times import LATEST_NS, from_ns, to_ns
from agent_debugger.store.protocols import Chunk
from agent_debugger.whatif.forks.runs.copies import Copy
from agent_debugger.whatif.recording.parts import Call, Recorded


class Cursor(Struct):
    """Where the writing has got to. Times are nanoseconds; `placed_at` is that of the last step."""

    run_id: str
    began_at: int = 0
    clock: int = 0
    placed_at: int = 0
    spans: int = 0
    parent_id: str | None = None
    agent: str | None = None


class RunWriter:
    """Nothing is on disk until `flush`."""

    def __init__(self, writer: Writer, cursor: Cursor) -> None:
        self.cursor = cursor
        self._writer = writer
        self._spans: list[Span] = []
        self._notes: list[Chunk] = []
        self._span_ids: dict[str, str] = {}
        # What is added to the recorded times of this turn's steps, by the call that asked for them.
        self._shifts: dict[Call | None, int] = {}

    @property
    def duration_ms(self) -> float:
        return min((self.cursor.clock - self.cursor.began_at) / 1e6, 10**12)

    def begin(self, parent: Run, call: Call, fork_id: str, name: str, earlier: list[Copy]) -> None:
        """The forked call starts now. The run joins no session, whose totals it would change."""
        cursor, now = self.cursor, time.time_ns()
        latest_start = max((_start(copy.of.step) for copy in earlier), default=0)
        shift = now - (_start(call.step) or latest_start or now)
        began_at = to_ns(parent.started_at) + shift if call.step.started_at and parent.started_at else now
        cursor.began_at = max(1000, min(now, began_at))
        cursor.placed_at = cursor.began_at - 1
        self._copy(earlier, shift)
        cursor.clock, cursor.agent = max(now, cursor.placed_at + 1), call.step.agent
        cursor.parent_id = self._span_id_of(call.parent)
        start = RunStart(
            agent=(parent.agent or "unknown agent")[:MAX_NAME_LENGTH],
            name=name,
            user_id=parent.user_id and parent.user_id[:MAX_NAME_LENGTH],
            version=parent.version and parent.version[:MAX_NAME_LENGTH],
            tags=parent.tags,
            metadata=parent.metadata,
            started_at=from_ns(cursor.began_at),
        )
        self.note("start", start)
        self.note("fork", RunFork(parent.id, call.step.id, fork_id))

    def add(self, body: dict[str, Any], origin: Origin, seconds: float | None) -> None:
        """`body` is a native step's."""
        cursor = self.cursor
        start = max(cursor.clock, cursor.placed_at + 1)
        cursor.clock = start + round((seconds or 0) * 1e9)
        end = 0 if seconds is None else cursor.clock
        self._write(body, Details(origin, cursor.agent), cursor.parent_id, start, end)
        if body["type"] == "llm_call":
            self._shifts.clear()

    def add_recorded(self, copies: list[Copy], asker: Call | None) -> None:
        """Calls that ran side by side do so again."""
        start = _start(copies[0].of.step)
        shift = self.cursor.clock - start if start else 0
        if asker and start:
            shift = self._shifts.setdefault(asker, shift)
        self._copy(copies, shift)

    def note(self, kind: NoteKind, body: Struct) -> None:
        self._notes += note(self.cursor.run_id, kind, dumps(body))

    def flush(self) -> None:
        """Blocks. Raises Unavailable."""
        self._writer.wait_for_room()
        self._writer.write(cut_one_run(TRACES, self.cursor.run_id, self._spans) + self._notes)
        self._spans, self._notes = [], []

    def _copy(self, copies: list[Copy], shift: int) -> None:
        cursor, included = self.cursor, {copy.of for copy in copies}
        for copy in copies:
            step, details = copy.of.step, structs.replace(copy.details)
            start = min(max(_start(step) + shift, 1), LATEST_NS) if step.started_at else 0
            has_end = start and step.duration_ms is not None and copy.has_ended
            end = min(start + round((step.duration_ms or 0) * 1e6), LATEST_NS) if has_end else 0
            if copy.continues:
                same_tools = "tools" not in copy.body["input"] and bool(copy.continues.recorded_tools)
                details.continues = Continues(self._span_ids[copy.continues.step.id], copy.kept, same_tools)
            parent_id = self._span_id_of(copy.of.parent) if copy.of.parent in included else cursor.parent_id
            self._span_ids[step.id] = self._write(self._with_own_causes(copy.body), details, parent_id, start, end)
            cursor.clock = max(cursor.clock, end)

    def _with_own_causes(self, body: dict[str, Any]) -> dict[str, Any]:
        """Or the parent's steps would list each sample among their effects."""
        causes = (self._span_ids[each] for each in body.get("caused_by", ()) if each in self._span_ids)
        return body | {"caused_by": [ids.step_id(self.cursor.run_id, span_id) for span_id in causes] or None}

    def _span_id_of(self, recorded: Recorded | None) -> str | None:
        return self._span_ids.get(recorded.step.id) if recorded else None

    def _write(self, body: dict[str, Any], details: Details, parent_id: str | None, start: int, end: int) -> str:
        """Steps keep the order that they are written in, whatever their times."""
        cursor = self.cursor
        details.timed = start > cursor.placed_at
        cursor.spans, cursor.placed_at = cursor.spans + 1, max(start, cursor.placed_at + 1)
        span = Span(trace_id=bytes.fromhex(cursor.run_id), span_id=cursor.spans.to_bytes(8), name=body["name"])
        span.parent_span_id = bytes.fromhex(parent_id or "")
        span.start_time_unix_nano, span.end_time_unix_nano = start, end
        known = {name: value for name, value in body.items() if value is not None}
        span.attributes.add(key=STEP_BODY).value.bytes_value = dumps(known | {"run_id": cursor.run_id})
        span.attributes.add(key=STEP_ARRIVAL).value.int_value = cursor.placed_at
        span.attributes.add(key=DETAILS).value.bytes_value = dumps(details)
        self._spans.append(span)
        return span.span_id.hex()


def _start(step: Step) -> int:
    return to_ns(step.started_at) if step.started_at else 0
