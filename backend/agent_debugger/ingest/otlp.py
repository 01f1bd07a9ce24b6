"""The OTLP receiver's core, shared by gRPC and HTTP."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from agent_debugger.ingest.chunks import Entry, by_run, cut
from agent_debugger.ingest.files.own_exports import ExportedChunk
from agent_debugger.ingest.files.reader import Batch
from agent_debugger.ingest.limits import MAX_SPANS_PER_RUN
from agent_debugger.ingest.notes import refusal_note
from agent_debugger.ingest.otlp_json import decode_json
from agent_debugger.ingest.otlp_protobuf import decode_protobuf
from agent_debugger.ingest.signals import LAYOUTS, TRACES, Layout, Rejections
from agent_debugger.ingest.writer import Writer
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Chunk, Journal, Signal

Encoding = Literal["protobuf", "json"]

_ERASED = "A run that was erased before it ended takes no more spans or logs for a day. Use a new trace id."


class OtlpReceiver:
    def __init__(self, journal: Journal, writer: Writer, max_spans_per_run: int = MAX_SPANS_PER_RUN) -> None:
        self._journal = journal
        self._writer = writer
        self._max_spans = max_spans_per_run

    def wait_for_room(self) -> None:
        """Called before a request is decompressed, so that one that must wait holds little memory."""
        if not self._writer.wait_for_room():
            raise Unavailable(self._writer.failure or "The server is behind with indexing. Retry in a second.")

    def receive(self, signal: Signal, encoding: Encoding, body: bytes) -> Rejections:
        """On return, all that was not rejected is on disk."""
        layout, rejections = LAYOUTS[signal], Rejections()
        decode = decode_json if encoding == "json" else decode_protobuf
        self._record(layout, by_run(layout, decode(layout, body, rejections), rejections), rejections)
        return rejections

    def record_imported(self, batch: Batch) -> str:
        """Says what was refused, if anything. A backlog slows an import down, but does not end it."""
        self._writer.wait_for_room()
        rejections = Rejections()
        self._journal.admit({*batch.runs, *(run_id for each in batch.exported for run_id in each.runs)})
        if batch.exported:
            self._restore(batch.exported, rejections)
        else:
            self._record(batch.layout, batch.runs, rejections)
        return rejections.message

    def _restore(self, exported: Sequence[ExportedChunk], rejections: Rejections) -> None:
        """Each keeps its time of arrival, which a run's `received_at` and status come from."""
        chunks, run_ids = [], {run_id for each in exported for run_id in each.runs}
        recorded = self._journal.span_counts(run_ids)
        for each in exported:
            # Another version of zstd would give the same content another id, so the one that it came with is asked for.
            runs = {run_id: run for run_id, run in each.runs.items() if not self._journal.chunks(run_id, [each.id])}
            warnings = self._trim_full_runs(runs, rejections, recorded) if each.layout is TRACES else []
            for chunk in cut(each.layout, runs) + warnings:
                recorded[chunk.run_id] = recorded.get(chunk.run_id, 0) + chunk.spans
                chunks.append(replace(chunk, received_at=min(each.received_at, chunk.received_at)))
        self._writer.write(chunks)

    def _record(self, layout: Layout, runs: dict[str, list[Entry]], rejections: Rejections) -> None:
        for run_id in self._journal.barred(runs.keys()):
            rejections.add(_ERASED, len(runs.pop(run_id)))
        warnings = []
        if layout is TRACES:
            warnings = self._trim_full_runs(runs, rejections, self._journal.span_counts(runs.keys()))
        self._writer.write(cut(layout, runs) + warnings)
        rejections.kept = sum(map(len, runs.values()))

    def _trim_full_runs(
        self, runs: dict[str, list[Entry]], rejections: Rejections, recorded: dict[str, int]
    ) -> list[Chunk]:
        warnings = []
        for run_id, entries in runs.items():
            room = self._max_spans - recorded.get(run_id, 0)
            if len(entries) <= room or self._is_retry(run_id, entries):
                continue
            # The root comes last and ends the run, so one more place is kept for it.
            kept, beyond = entries[: max(room, 0)], entries[max(room, 0) :]
            if room >= 0:
                kept += [entry for entry in beyond if not any(entry.item.parent_span_id)][:1]
            runs[run_id] = kept
            if len(kept) < len(entries):
                reason = f"A run may have {self._max_spans:,} spans; later ones were refused. Split it into traces."
                rejections.add(reason, len(entries) - len(kept))
                warnings += refusal_note(run_id, Notice("spans_refused", reason))
        return warnings

    def _is_retry(self, run_id: str, entries: list[Entry]) -> bool:
        chunk_ids = {chunk.id for chunk in self._writer.redaction.chunks(cut(TRACES, {run_id: entries}))}
        return len(self._journal.chunks(run_id, chunk_ids)) == len(chunk_ids)
