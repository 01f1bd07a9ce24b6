"""The native ingest API: checks each call, and turns it into OTLP."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from agent_debugger.ingest.bodies import checked, parse_json
from agent_debugger.ingest.chunks import cut_one_run
from agent_debugger.ingest.ledger import Ledger
from agent_debugger.ingest.limits import NativeLimits
from agent_debugger.ingest.notes import note, refusal_note
from agent_debugger.ingest.signals import TRACES
from agent_debugger.ingest.writer import Writer
from agent_debugger.model import ids
from agent_debugger.model.errors import Conflict, Invalid, NotFound, TooLarge, Unavailable
from agent_debugger.model.json_values import dumps
from agent_debugger.model.native import STEP_ARRIVAL, STEP_BODY, NativeStep, NoteKind, RunStart
from agent_debugger.model.steps import Notice
from agent_debugger.model.times import LATEST_NS, to_ns
from agent_debugger.store.protocols import Journal


class StepBatch(msgspec.Struct):
    steps: list[NativeStep]


class _UncheckedBatch(msgspec.Struct):
    steps: list[Any]


class _RawBatch(msgspec.Struct):
    steps: list[msgspec.Raw]


class _Sent(NamedTuple):
    run_id: str
    span_id: str
    step: NativeStep
    body: bytes


class NativeReceiver:
    """Most native senders never retry, so a backlog slows them down but does not refuse them."""

    def __init__(self, journal: Journal, writer: Writer, limits: NativeLimits) -> None:
        self._journal = journal
        self._writer = writer
        self._limits = limits
        self._ledger = Ledger(journal)

    def start_run(self, body: bytes) -> str:
        start = checked(parse_json(body), RunStart)
        _check_time(start.started_at)
        run_id = secrets.token_hex(16) if start.run_id is None else ids.run_id_for(str(start.run_id))
        if start.run_id is not None:
            self._journal.admit([run_id])  # It is started anew, so nothing of it comes late.
        self._writer.write(note(run_id, "start", body))
        return run_id

    def note_on_run(self, given_id: str, kind: NoteKind, shape: type, body: bytes) -> str:
        checked(parse_json(body), shape)
        run_id = self._existing_run(given_id)
        self._writer.write(note(run_id, kind, body if body.strip() else b"{}"))
        return run_id

    def add_step(self, body: bytes) -> str:
        step = parse_json(body)
        with self._warning_of_refusal([step]):
            return self._add([checked(step, NativeStep, "The step")], [body])[0]

    def add_steps(self, body: bytes) -> list[str]:
        """All or none."""
        batch = parse_json(body)
        with self._warning_of_refusal(checked(batch, _UncheckedBatch).steps):
            return self._add(checked(batch, StepBatch).steps, _step_bodies(body, batch))

    def forget(self, run_id: str) -> None:
        self._ledger.forget(run_id)

    def _add(self, steps: list[NativeStep], bodies: list[bytes]) -> list[str]:
        run_ids = {given: self._existing_run(str(given)) for given in {step.run_id for step in steps}}
        sent = [
            _Sent(run_ids[step.run_id], _span_id(step), step, body) for step, body in zip(steps, bodies, strict=True)
        ]
        by_run = defaultdict(list)
        for each in sent:
            _check_time(each.step.started_at)
            self._check_size(each)
            by_run[each.run_id].append(each)

        self._writer.wait_for_room()
        with self._ledger.lock:
            for run_id, group in by_run.items():
                self._check_count(run_id, group)
            spans = {run_id: [self._span(each) for each in group] for run_id, group in by_run.items()}
        try:
            self._writer.write([chunk for run_id in spans for chunk in cut_one_run(TRACES, run_id, spans[run_id])])
        except Unavailable:
            for run_id in by_run:
                self._ledger.forget(run_id)
            raise
        return [ids.step_id(each.run_id, each.span_id) for each in sent]

    def _existing_run(self, given: str) -> str:
        run_id = ids.run_id_for(given)
        if not self._journal.span_counts([run_id]):
            raise NotFound(f"There is no run {given[:80]!r}. Start it with POST /api/ingest/run, and use its run_id.")
        return run_id

    def _check_size(self, sent: _Sent) -> None:
        if len(sent.body) > self._limits.step_bytes:
            raise TooLarge(f"The step {sent.step.name[:80]!r} has {len(sent.body):,} bytes. {self._limits.size_rule}")

    def _check_count(self, run_id: str, group: list[_Sent]) -> None:
        known = self._ledger.arrivals(run_id)
        new = {each.span_id for each in group if each.span_id not in known}
        if new and len(known) + len(new) > self._limits.steps_per_run:
            raise Conflict(self._limits.count_rule)

    @contextmanager
    def _warning_of_refusal(self, steps: list[Any]) -> Iterator[None]:
        """Most senders ignore answers, so each run that loses a step says so, in words that do not vary."""
        try:
            yield
        except (Invalid, NotFound, TooLarge, Conflict) as refusal:
            code, reason = {
                TooLarge: ("step_too_large", self._limits.size_rule),
                Conflict: ("too_many_steps", self._limits.count_rule),
            }.get(type(refusal), ("step_not_valid", "A step was not valid; the server's log says why."))
            warning = Notice(code, f"Steps were refused. {reason}")
            named = {ids.run_id_for(str(step.get("run_id"))) for step in steps if isinstance(step, dict)}
            known = self._journal.span_counts(named)
            self._writer.write([chunk for run_id in known for chunk in refusal_note(run_id, warning)])
            raise

    def _span(self, sent: _Sent) -> Span:
        """A retry keeps its first time of arrival, so it has the same bytes and is stored once."""
        step = sent.step
        arrival = self._ledger.arrivals(sent.run_id).setdefault(sent.span_id, self._ledger.next_arrival())
        duration = round((step.duration_ms or 0) * 1e6)
        span = Span(trace_id=bytes.fromhex(sent.run_id), span_id=bytes.fromhex(sent.span_id), name=step.name)
        span.start_time_unix_nano = to_ns(step.started_at) if step.started_at else arrival - duration
        if step.duration_ms is not None:
            span.end_time_unix_nano = span.start_time_unix_nano + duration
        if step.parent_id is not None:
            span.parent_span_id = bytes.fromhex(ids.span_id_for(str(step.parent_id)))
        span.attributes.add(key=STEP_BODY).value.bytes_value = sent.body
        span.attributes.add(key=STEP_ARRIVAL).value.int_value = arrival
        return span


def _span_id(step: NativeStep) -> str:
    return secrets.token_hex(8) if step.step_id is None else ids.span_id_for(str(step.step_id))


def _step_bodies(body: bytes, batch: dict[str, Any]) -> list[bytes]:
    """Each step's own bytes. A batch that strict JSON refuses (NaN, say) is written again from its values."""
    try:
        return [bytes(raw) for raw in msgspec.json.decode(body, type=_RawBatch).steps]
    except ValueError:
        return [dumps(step) for step in batch["steps"]]


def _check_time(moment: datetime | None) -> None:
    if moment and not 0 < to_ns(moment) < LATEST_NS:
        raise Invalid(f"`started_at` must be between the years 1970 and 2250, not {moment.isoformat()}.")
