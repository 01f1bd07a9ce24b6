"""MLflow with one worker, which is its leanest form and its fastest."""

from pathlib import Path
from typing import Any

from bench import workload
from bench.peers.contender import installed
from bench.server import Launch, Server, free_ports

VERSION = "3.18.2"

_OFFLINE = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}
_EXPERIMENT = {"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": {"experiment_id": "0"}}


class Mlflow:
    name = f"MLflow {VERSION}"

    def __init__(self) -> None:
        self.ingest_headers = {"x-mlflow-experiment-id": "0"}

    def launch(self, folder: Path) -> Launch:
        environment, (port,) = installed("mlflow", f"mlflow=={VERSION}"), free_ports(1)
        (folder / "data").mkdir(exist_ok=True)
        command = [str(environment / "bin/mlflow"), "server", "--backend-store-uri", f"sqlite:///{folder}/data/db"]
        command += ["--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
        return Launch(command, _OFFLINE, port)

    def has_taken_in(self, server: Server, spans: int, last_run: int) -> bool:
        """It stores before it acknowledges, and has no index to wait for."""
        return True

    def list_runs(self, server: Server, count: int) -> int:
        return len(_traces(server, max_results=count))

    def open_run(self, server: Server, run: int) -> int:
        query = {"trace_id": f"tr-{workload.trace_id(run).hex()}", "allow_partial": "true"}
        reply = server.http.get("/api/3.0/mlflow/traces/get", params=query)
        return 0 if reply.status_code == 404 else len(reply.raise_for_status().json()["trace"]["spans"])

    def search(self, server: Server, word: str) -> set[str]:
        found = _traces(server, max_results=50, filter=f"trace.text ILIKE '%{word}%'")
        return {trace["trace_id"].removeprefix("tr-") for trace in found}


def _traces(server: Server, **query: Any) -> list[Any]:
    reply = server.http.post("/api/3.0/mlflow/traces/search", json={"locations": [_EXPERIMENT], **query})
    return list(reply.raise_for_status().json().get("traces", []))
