"""The last resort: spans as steps of /api/ingest. A step has its span's id, so one that comes both ways counts once."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from agent_debugger_exporter._delivery.batches import Batch
from agent_debugger_exporter._delivery.connection import Connection, Garbled, Refused, Unsendable
from agent_debugger_exporter._delivery.native_bodies import PlainSpan, plain_spans, run_ending, run_start, step
from agent_debugger_exporter._delivery.shelves import Folder

_REMEMBERED_SECONDS = 30 * 86_400


class NativeRoute:
    def __init__(self, connection: Connection, spool: Path) -> None:
        self._connection = connection
        self._started: set[str] = set()
        # An empty file for each of those runs, since another process may be the one that sends its root.
        self._marks = Folder(spool / "native-runs")

    def is_open(self) -> bool:
        """If not, the server is simply out of reach."""
        try:
            self._connection.post_json("/api/ingest/steps", {"steps": []})
        except Garbled:
            return False
        return True

    def send(self, batch: Batch) -> None:
        if batch.signal == "logs":
            raise Unsendable("logs", "Log records cannot be sent as native steps.")
        runs: dict[str, list[PlainSpan]] = defaultdict(list)
        for span in plain_spans(batch):
            runs[span.run_id].append(span)
        for run_id, spans in runs.items():
            self._started.add(run_id)
            with suppress(OSError):
                self._marks.put(run_id, b"")
            self._connection.post_json("/api/ingest/run", run_start(spans))
            self._connection.post_json("/api/ingest/steps", {"steps": [step(span) for span in spans]})
            self._end(spans)

    def end_started_runs(self, batch: Batch) -> None:
        """A run that began this way waits for its end to come this way, whichever way its root took."""
        if batch.kind == "traces" and (started := {*self._started, *self._marks.names()}):
            self._marks.sweep("", _REMEMBERED_SECONDS)
            positions = [at for at, (span, _) in enumerate(batch.items()) if span.trace_id.hex() in started]
            # Raising here would hold up all that follows, though it gets through.
            with suppress(Garbled, Refused):
                self._end(list(plain_spans(batch.part(positions))) if positions else [])

    def _end(self, spans: list[PlainSpan]) -> None:
        for span in spans:
            if span.is_root and not span.is_pending:
                action, body = run_ending(span)
                self._connection.post_json(f"/api/ingest/run/{span.run_id}/{action}", body)
                self._started.discard(span.run_id)
                self._marks.remove(span.run_id)
