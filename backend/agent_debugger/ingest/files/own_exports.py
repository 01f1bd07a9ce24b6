"""Our own `json` and `otlp` exports. They keep the record's chunks apart, so that a run comes back as it was.

docs/export.md describes both. Nothing in a file is trusted: each chunk is decoded, and cut again like any request.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any, NamedTuple

import msgspec
import zstandard

from agent_debugger.ingest.bodies import checked
from agent_debugger.ingest.chunks import Entry, by_run, serialized
from agent_debugger.ingest.compression import decompress
from agent_debugger.ingest.otlp_json import from_value
from agent_debugger.ingest.otlp_protobuf import decode_protobuf
from agent_debugger.ingest.signals import LAYOUTS, LOGS, TRACES, Layout, Rejections
from agent_debugger.model.annotations import Annotation, read_annotation
from agent_debugger.model.errors import Invalid, TooLarge
from agent_debugger.model.json_values import dumps
from agent_debugger.store.protocols import Signal

FORMAT = "agent-debugger-export"
VERSION = 1
# OTLP receivers ignore these two fields, as they must any that they do not know.
OTLP_HEAD, OTLP_MARK = "agentDebugger", "agentDebuggerChunk"
OTLP_GROUPS = {TRACES: "resourceSpans", LOGS: "resourceLogs"}


class Mark(msgspec.Struct, omit_defaults=True):
    """Says which chunk some OTLP was. `data`, the chunk itself, stands in for that OTLP."""

    id: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{32}$")]
    received_at: Annotated[str, msgspec.Meta(pattern="^[1-9][0-9]{3,18}$")]
    data: bytes | None = None


class RecordEntry(Mark, kw_only=True):
    signal: Signal


class ExportedChunk(NamedTuple):
    """`id` and `received_at` are those that it had where it came from."""

    id: str
    received_at: int
    layout: Layout
    runs: dict[str, list[Entry]]
    size: int


class _Head(msgspec.Struct):
    format: str
    version: int
    run_ids: list[str] = []
    annotations: list[Any] = []
    record: list[Any] = []


def essentials(source: str) -> dict[str, Any] | None:
    """Of a `json` export, only what is imported. The rest is most of it, and may be nested deeper than a request."""
    if f'"{FORMAT}"' not in source:
        return None
    try:
        head = msgspec.json.decode(source, type=_Head)
    except (ValueError, RecursionError):
        return None
    return msgspec.structs.asdict(head) if head.format == FORMAT else None


def is_export(value: dict[str, Any]) -> bool:
    head = value.get(OTLP_HEAD, value)
    return isinstance(head, dict) and head.get("format") == FORMAT


def as_export(chunks: list[ExportedChunk], annotations: list[Annotation]) -> bytes:
    """The least that a server imports, for passing on a part of a file."""
    record = [
        RecordEntry(each.id, str(each.received_at), _compressed(each), signal=each.layout.signal) for each in chunks
    ]
    return dumps(_Head(FORMAT, VERSION, [], annotations, record))


class ExportReader:
    """One export. Each part that cannot be read is added to `problems`."""

    def __init__(self, value: dict[str, Any], room: int) -> None:
        """`room` is for its chunks once decompressed. Raises Invalid."""
        head = value.get(OTLP_HEAD, value)
        if isinstance(version := head.get("version"), int) and version > VERSION:
            raise Invalid(f"The export has version {version}, from a later agent-debugger. Upgrade this one.")
        self.head = checked(head, _Head, "The export")
        self.room = room
        self.problems: list[str] = []
        self._value = value

    def annotations(self) -> Iterator[Annotation]:
        for each in self.head.annotations:
            try:
                yield read_annotation(each)
            except Invalid as error:
                self.problems.append(str(error))

    def chunks(self) -> Iterator[ExportedChunk]:
        for layout, mark, groups in self._parts():
            try:
                yield self._chunk(layout, mark, groups)
            except Invalid as error:
                self.problems.append(f"A part of the export's record is damaged. {error}")

    def unmarked(self) -> dict[str, Any]:
        """OTLP that was added to the file, or whose marks were taken off."""
        return {key: [group for group in self._groups(key) if not _mark_of(group)] for key in OTLP_GROUPS.values()}

    def _parts(self) -> Iterator[tuple[Layout | None, Any, list[Any]]]:
        yield from ((None, entry, []) for entry in self.head.record)
        for layout, key in OTLP_GROUPS.items():
            marked = filter(_mark_of, self._groups(key))
            for _, same_chunk in groupby(marked, lambda group: _mark_of(group).get("id")):
                groups = list(same_chunk)
                yield layout, _mark_of(groups[0]), groups

    def _groups(self, key: str) -> list[Any]:
        return groups if isinstance(groups := self._value.get(key), list) else []

    def _chunk(self, layout: Layout | None, raw_mark: Any, groups: list[Any]) -> ExportedChunk:
        layout = layout or LAYOUTS[checked(raw_mark, RecordEntry, "It").signal]
        mark, rejections = checked(raw_mark, Mark, "It"), Rejections()
        if mark.data is None:
            data = from_value(layout, {OTLP_GROUPS[layout]: groups}, rejections)
        else:
            limit = self.room
            data = decode_protobuf(layout, self._decompressed(mark.data), rejections, limit)
        runs = by_run(layout, data, rejections)
        self.problems += rejections.reasons
        return ExportedChunk(mark.id, int(mark.received_at), layout, runs, data.ByteSize())

    def _decompressed(self, data: bytes) -> bytes:
        try:
            raw = decompress(data, "zstd", self.room)
        except Invalid:
            raise Invalid("Its `data` is not what was exported.") from None
        except TooLarge:
            raise TooLarge("The export's record is too large once unpacked.") from None
        self.room -= len(raw)
        return raw


def _mark_of(group: Any) -> dict[str, Any]:
    mark = group.get(OTLP_MARK) if isinstance(group, dict) else None
    return mark if isinstance(mark, dict) else {}


def _compressed(chunk: ExportedChunk) -> bytes:
    return zstandard.compress(serialized(chunk.layout, [each for run in chunk.runs.values() for each in run]), 1)
