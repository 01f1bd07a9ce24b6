"""The last resort: spans as steps of /api/ingest. A step has its span's id, so one that comes both ways counts once."""

from collections import defaultdict
from contextlib import suppress

from agent_debugger_exporter._delivery.batches import Batch
from agent_debugger_exporter._delivery.connection import Connection, NotSent, Unsendable
from agent_debugger_exporter._delivery.native_bodies import PlainSpan, plain_spans, run_ending, run_start, step


class NativeRoute:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._started: set[str] = set()

    def send(self, batch: Batch) -> None:
        if batch.signal == "logs":
            # With this route blocked too, the server is simply out of reach.
            self._connection.post_json("/api/ingest/steps", {"steps": []})
            raise Unsendable("logs", "Log records cannot be sent as native steps.")
        runs: dict[str, list[PlainSpan]] = defaultdict(list)
        for span in plain_spans(batch):
            runs[span.run_id].append(span)
        for run_id, spans in runs.items():
            self._connection.post_json("/api/ingest/run", run_start(spans))
            self._started.add(run_id)
            self._connection.post_json("/api/ingest/steps", {"steps": [step(span) for span in spans]})
            self._end(spans)

    def end_started_runs(self, batch: Batch) -> None:
        """A run that began this way waits for its end to come this way, whichever way its root took."""
        if self._started and batch.kind == "traces":
            with suppress(NotSent):
                self._end([span for span in plain_spans(batch) if span.run_id in self._started])

    def _end(self, spans: list[PlainSpan]) -> None:
        for span in spans:
            if span.is_root and not span.is_pending:
                action, body = run_ending(span)
                self._connection.post_json(f"/api/ingest/run/{span.run_id}/{action}", body)
                self._started.discard(span.run_id)
