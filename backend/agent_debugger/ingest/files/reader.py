"""Reads a file of any known format as batches of OTLP."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from agent_debugger.ingest.chunks import CHUNK_BYTES, Entry, by_run
from agent_debugger.ingest.density import check_brackets
from agent_debugger.ingest.files.formats import Converter
from agent_debugger.ingest.files.own_exports import ExportedChunk, ExportReader, is_export
from agent_debugger.ingest.files.records import records
from agent_debugger.ingest.files.unpacking import as_text, unpacked
from agent_debugger.ingest.otlp_json import from_value
from agent_debugger.ingest.otlp_protobuf import decode_protobuf
from agent_debugger.ingest.signals import LOGS, TRACES, Layout, Rejections
from agent_debugger.model.annotations import Annotation
from agent_debugger.model.errors import Invalid
from agent_debugger.model.ids import NO_RUN

MAX_LISTED_PROBLEMS = 100

_BATCH_ITEMS = 1000


@dataclass
class ImportProblem:
    """Something that was left out. A binary file has no lines."""

    line: int | None
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


@dataclass
class Imported:
    """`problems` lists the first hundred of `problem_count`."""

    run_ids: list[str] = field(default_factory=list)
    problems: list[ImportProblem] = field(default_factory=list)
    problem_count: int = 0
    spans: int = 0


class Batch(NamedTuple):
    """A part of one of our own exports has `exported` chunks in place of `runs`."""

    layout: Layout
    runs: dict[str, list[Entry]]
    share_read: float
    exported: Sequence[ExportedChunk] = ()


class _Decoded(NamedTuple):
    line: int | None
    layout: Layout
    data: Any
    rejections: Rejections
    share_read: float


class FileReader:
    def __init__(self, content: bytes, limit: int) -> None:
        """`limit` is on the size once decompressed."""
        self.result = Imported()
        self.annotations: list[Annotation] = []
        self._content = unpacked(content, limit)
        check_brackets(self._content, limit)
        self._limit = self._room = limit
        self._run_ids: dict[str, None] = {}

    def batches(self) -> Iterator[Batch]:
        """Fills in `result`. Raises Invalid at the end if the file gave nothing at all."""
        waiting: dict[Layout, dict[str, list[Entry]]] = {TRACES: {}, LOGS: {}}
        items = size = 0
        for found in self._entries():
            if isinstance(found, Batch):
                yield found
                continue
            layout, run_id, entry, share_read = found
            waiting[layout].setdefault(run_id, []).append(entry)
            self._run_ids[run_id] = None
            self.result.spans += layout is TRACES
            items, size = items + 1, size + entry.item.ByteSize()
            if items >= _BATCH_ITEMS or size >= CHUNK_BYTES:
                yield from (Batch(kind, runs, share_read) for kind, runs in waiting.items() if runs)
                waiting, items, size = {TRACES: {}, LOGS: {}}, 0, 0
        yield from (Batch(kind, runs, 1.0) for kind, runs in waiting.items() if runs)

        self.result.run_ids = [run_id for run_id in self._run_ids if run_id != NO_RUN]
        if not self.result.run_ids and not self.annotations:
            cause = self.result.problems[0] if self.result.problems else "It holds no spans, transcripts or actions."
            raise Invalid(f"Nothing could be imported from the file. {cause}")

    def report(self, line: int | None, message: str) -> None:
        self.result.problem_count += 1
        if len(self.result.problems) < MAX_LISTED_PROBLEMS:
            self.result.problems.append(ImportProblem(line, message))

    def _entries(self) -> Iterator[tuple[Layout, str, Entry, float] | Batch]:
        for found in self._from_protobuf() or self._from_json():
            if isinstance(found, Batch):
                yield found
                continue
            line, layout, data, rejections, share_read = found
            for run_id, entries in by_run(layout, data, rejections).items():
                yield from ((layout, run_id, entry, share_read) for entry in entries)
            if rejections.reasons:
                self.report(line, rejections.message)

    def _from_protobuf(self) -> list[_Decoded]:
        """Nothing if it is not protobuf. Text may start with the same byte, a newline, but then holds no valid ids."""
        body = _without_frames(self._content)
        for layout in (TRACES, LOGS) if body.startswith(b"\n") else ():
            try:
                data = decode_protobuf(layout, body, rejections := Rejections(), self._limit)
            except (Invalid, DecodeError):
                continue
            if by_run(layout, data, Rejections()):
                return [_Decoded(None, layout, data, rejections, 0.0)]
        return []

    def _from_json(self) -> Iterator[_Decoded | Batch]:
        text = as_text(self._content)
        if "\0" in text[:4096] or (text.startswith("\n") and "\x12" in text[:4096]):
            raise Invalid("The file is binary, but is not whole OTLP protobuf. It may have been cut short.")
        for line, end, request in Converter().convert(records(text)):
            if isinstance(request, str):
                self.report(line, request)
            elif is_export(request):
                yield from self._from_export(line, request, end / len(text))
            else:
                yield from self._from_request(line, request, end / len(text))

    def _from_request(self, line: int, request: dict[str, Any], share_read: float) -> Iterator[_Decoded]:
        for layout in (TRACES, LOGS):
            try:
                data = from_value(layout, request, rejections := Rejections())
            except Invalid as error:
                self.report(line, str(error))
            else:
                yield _Decoded(line, layout, data, rejections, share_read)

    def _from_export(self, line: int, value: dict[str, Any], share_read: float) -> Iterator[_Decoded | Batch]:
        try:
            export = ExportReader(value, self._room)
        except Invalid as error:
            self.report(line, str(error))
            return
        found: dict[str, None] = {}
        for chunks in _in_batches(export.chunks()):
            found |= {run_id: None for chunk in chunks for run_id in chunk.runs}
            self.result.spans += sum(len(run) for each in chunks if each.layout is TRACES for run in each.runs.values())
            yield Batch(TRACES, {}, share_read, chunks)
        self._run_ids |= dict.fromkeys(each for each in export.head.run_ids if each in found) | found
        self._room = export.room
        self.annotations += export.annotations()
        for problem in export.problems:
            self.report(line, problem)
        yield from self._from_request(line, export.unmarked(), share_read)


def _in_batches(chunks: Iterator[ExportedChunk]) -> Iterator[list[ExportedChunk]]:
    batch, size = [], 0
    for chunk in chunks:
        batch.append(chunk)
        size += chunk.size
        if len(batch) >= _BATCH_ITEMS or size >= CHUNK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _without_frames(content: bytes) -> bytes:
    """The Collector's file exporter puts four bytes of length before each message. Joined, messages merge."""
    messages, at = bytearray(), 0
    while content[at + 4 : at + 5] == b"\n" and not content.startswith(b"\n"):
        end = at + 4 + int.from_bytes(content[at : at + 4], "big")
        messages += content[at + 4 : end]
        at = end
    return bytes(messages) if messages and at == len(content) else content
