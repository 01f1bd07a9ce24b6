"""agent-debugger."""

from pathlib import Path

from bench import workload
from bench.server import Launch, Server, on_chdb, our_launch


class Ours:
    name = "agent-debugger"

    def __init__(self) -> None:
        self.ingest_headers: dict[str, str] = {}

    def launch(self, folder: Path) -> Launch:
        return our_launch(folder)

    def has_taken_in(self, server: Server, spans: int, last_run: int) -> bool:
        """Work counts as waiting until the search index has committed it."""
        is_found = workload.trace_id(last_run).hex() in self.search(server, workload.needle(last_run))
        return is_found and not server.http.get("/api/health/ingest").raise_for_status().json()["spans_waiting"]

    def list_runs(self, server: Server, count: int) -> int:
        return len(server.http.get("/api/runs", params={"limit": count}).raise_for_status().json()["runs"])

    def open_run(self, server: Server, run: int) -> int:
        reply = server.http.get(f"/api/runs/{workload.trace_id(run).hex()}/steps", params={"full": True})
        if reply.status_code == 404:
            return 0
        return sum(not step["inferred"] for step in reply.raise_for_status().json()["steps"])

    def search(self, server: Server, word: str) -> set[str]:
        hits = server.http.get("/api/search", params={"q": word}).raise_for_status().json()["hits"]
        return {hit["run_id"] for hit in hits}


class OursOnClickhouse(Ours):
    """With its engine in the server's own process."""

    name = "On ClickHouse"

    def launch(self, folder: Path) -> Launch:
        launch = our_launch(folder)
        launch.variables |= on_chdb(folder)
        return launch
