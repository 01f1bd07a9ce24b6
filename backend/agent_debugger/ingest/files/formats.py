"""Tells what each object of a file is, by what it holds."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from agent_debugger.ingest.files import action_logs, flat_spans, jaeger, otlp_exports, own_exports, transcripts
from agent_debugger.ingest.files.otlp_parts import Request, content_id
from agent_debugger.ingest.files.records import Record
from agent_debugger.model.errors import Invalid

_WRAPPERS = ("data", "result", "trace", "traces", "spans", "runs", "actions", "child_spans")


class Converted(NamedTuple):
    """OTLP JSON, or the problem with what stands at `line`."""

    line: int
    end: int
    request: Request | str


class Converter:
    """Bare messages and actions in a row belong to one run, so those wait until something else comes."""

    def __init__(self) -> None:
        self._row: list[Record] = []
        self._seen: Counter[str] = Counter()

    def convert(self, records: Iterator[Record]) -> Iterator[Converted]:
        for record in records:
            if record.problem:
                yield Converted(record.line, record.end, record.problem)
            else:
                yield from self._convert(record, record.value)
        yield from self._finish_row()

    def _convert(self, record: Record, value: Any) -> Iterator[Converted]:
        if not isinstance(value, dict):
            yield Converted(record.line, record.end, "It holds something that is not an object.")
            return
        try:
            request = self._request(value)
        except Invalid as error:
            yield Converted(record.line, record.end, str(error))
            return

        if request is not None:
            yield from self._finish_row()
            yield Converted(record.line, record.end, request)
            inner = value.get("child_spans") or []
        elif _row_kind(value):
            if self._row and (self._row[-1].array, _row_kind(self._row[-1].value)) != (record.array, _row_kind(value)):
                yield from self._finish_row()
            self._row.append(Record(record.line, record.end, record.array, value))
            return
        elif (
            inner := next((value[key] for key in _WRAPPERS if isinstance(value.get(key), dict | list)), None)
        ) is None:
            yield Converted(record.line, record.end, _unknown(value))
            return
        for each in inner if isinstance(inner, list) else [inner]:
            yield from self._convert(record, each)

    def _request(self, value: dict[str, Any]) -> Request | None:
        """Transcripts and actions may have any other keys, so they are asked before other senders' formats."""
        if own_exports.is_export(value):
            return value
        if transcripts.has_messages(value) and "at" not in value:
            return transcripts.convert(value, self._run_id(value))
        if action_logs.is_action(value):
            return None
        request = otlp_exports.convert(value) or jaeger.convert(value) or flat_spans.convert(value)
        if request is None and transcripts.is_transcript(value):
            return transcripts.convert(value, self._run_id(value))
        return request

    def _finish_row(self) -> Iterator[Converted]:
        row, self._row = self._row, []
        if not row:
            return
        values = [record.value for record in row]
        if _row_kind(values[0]) == "action":
            request = action_logs.convert(values, self._run_id(values))
        else:
            request = transcripts.convert({"messages": values}, self._run_id({"messages": values}))
        yield Converted(row[0].line, row[-1].end, request)

    def _run_id(self, content: Any) -> str:
        """Two equal trials in one file are two runs."""
        first_id = content_id(content)
        self._seen[first_id] += 1
        return first_id if self._seen[first_id] == 1 else content_id([first_id, self._seen[first_id]])


def _row_kind(value: dict[str, Any]) -> str | None:
    if action_logs.is_action(value):
        return "action"
    return "message" if transcripts.is_message(value) else None


def _unknown(value: dict[str, Any]) -> str:
    keys = ", ".join(ascii(key[:30]) for key in list(value)[:6]) or "none"
    return f"It is not OTLP, a span, a transcript (with `messages`) or an action (with `action`). Its keys: {keys}."
