"""Holds the record, the steps and the search index against what was acknowledged."""

from collections import Counter
from contextlib import closing
from pathlib import Path

from agent_debugger.ingest.chunks import open_chunk
from agent_debugger.store.embedded.chunks import open_chunks
from bench import workload
from bench.faults.sender import Sender
from bench.server import Server

_PATIENCE_SECONDS = 600


def wait_until_whole(server: Server) -> None:
    def is_whole() -> bool:
        reply = server.http.get("/api/health/ingest")
        return reply.is_success and not any(
            reply.json()[each] for each in ("spans_waiting", "runs_to_reindex", "problem")
        )

    server.wait_until("it has come back", is_whole, _PATIENCE_SECONDS, every=0.1)


def discrepancies(server: Server, sender: Sender) -> list[str]:
    """Empty if each span is there once, byte for byte, and can be found."""
    sender.finish(server)
    wait_until_whole(server)
    found = _in_record(server.data / "record.sqlite", sender)
    for run in range(sender.runs):
        run_id = workload.trace_id(run).hex()
        spans = sender.acknowledged[run_id]
        steps = server.http.get(f"/api/runs/{run_id}/steps").raise_for_status().json()["steps"]
        if Counter(step["id"] for step in steps) != Counter(f"{run_id}-{span.span_id.hex()}" for span in spans):
            found.append(f"Run {run} has {len(steps)} steps for {len(spans)} spans.")
        hits = [hit for name in {step["name"] for step in steps} for hit in _found_by_name(server, name, run_id)]
        if Counter(hits) != Counter(step["id"] for step in steps):
            found.append(f"Run {run} has {len(hits)} entries in the search index for {len(steps)} steps.")
    listed = server.http.get("/api/stats").raise_for_status().json()["total"]
    if listed["runs"] != sender.runs:
        found.append(f"{listed['runs']} runs are listed, and {sender.runs} were sent.")
    return found


def _found_by_name(server: Server, name: str, run_id: str) -> list[str]:
    reply = server.http.get("/api/search", params={"q": name, "id_prefix": run_id, "limit": "500"}).raise_for_status()
    return [hit["step_id"] for hit in reply.json()["hits"] if hit["step_name"] == name]


def _in_record(record: Path, sender: Sender) -> list[str]:
    found = []
    with closing(open_chunks(record)) as chunks:
        for run_id, spans in sender.acknowledged.items():
            groups = (group for each in chunks.chunks(run_id, chunks.chunk_ids(run_id)) for group in open_chunk(each))
            stored = [span for _, _, items in groups for span in items]
            if stored != spans:
                found.append(f"The record has {len(stored)} spans of {run_id} for {len(spans)}, or other ones.")
    return found
