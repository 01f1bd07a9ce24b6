"""Phoenix, on its default SQLite."""

import sys
from pathlib import Path
from typing import Any

from bench import workload
from bench.peers.contender import installed
from bench.server import Launch, Server, free_ports

VERSION = "20.26.1"

# It does not start with other versions of these.
_PINNED = [f"opentelemetry-{each}==1.45.0" for each in ("sdk", "proto", "exporter-otlp")]
_PINNED += ["opentelemetry-instrumentation==0.66b0"]
_OFFLINE = {
    "PHOENIX_HOST": "127.0.0.1",
    "PHOENIX_TELEMETRY_ENABLED": "false",
    "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
    "PHOENIX_DISABLE_AGENT_ASSISTANT": "true",
    "PHOENIX_ALLOWED_SANDBOX_PROVIDERS": "NONE",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}
_SEARCH = "spans(first: 50, filterCondition: $condition) { edges { node { context { traceId } } } }"


class Phoenix:
    name = f"Phoenix {VERSION}"

    def __init__(self) -> None:
        self.ingest_headers: dict[str, str] = {}

    def launch(self, folder: Path) -> Launch:
        environment, (port, grpc_port) = installed("phoenix", f"arize-phoenix=={VERSION}", *_PINNED), free_ports(2)
        _keep_grpc_on_loopback(environment)
        places = {"PHOENIX_PORT": port, "PHOENIX_GRPC_PORT": grpc_port, "PHOENIX_WORKING_DIR": folder / "data"}
        variables = _OFFLINE | {name: str(value) for name, value in places.items()}
        return Launch([str(environment / "bin/phoenix"), "serve"], variables, port, health="/healthz")

    def has_taken_in(self, server: Server, spans: int, last_run: int) -> bool:
        """It acknowledges long before it stores, and stores in order."""
        return self.open_run(server, last_run) == len(workload.run_spans(last_run))

    def list_runs(self, server: Server, count: int) -> int:
        reply = server.http.get("/v1/projects/default/traces", params={"limit": count})
        return len(reply.raise_for_status().json()["data"])

    def open_run(self, server: Server, run: int) -> int:
        query = {"trace_id": workload.trace_id(run).hex(), "limit": "1000"}
        return len(server.http.get("/v1/projects/default/spans", params=query).raise_for_status().json()["data"])

    def search(self, server: Server, word: str) -> set[str]:
        query = f"query($condition: String) {{ projects {{ edges {{ node {{ {_SEARCH} }} }} }} }}"
        variables = {"condition": f"'{word}' in attributes['gen_ai']['input']['messages']"}
        reply = server.http.post("/graphql", json={"query": query, "variables": variables}).raise_for_status()
        projects = _nodes(reply.json()["data"]["projects"])
        return {span["context"]["traceId"] for project in projects for span in _nodes(project["spans"])}


def _nodes(connection: dict[str, Any]) -> list[Any]:
    return [edge["node"] for edge in connection["edges"]]


def _keep_grpc_on_loopback(environment: Path) -> None:
    """Its listener ignores PHOENIX_HOST."""
    (module,) = environment.glob("lib/*/site-packages/phoenix/server/grpc_server.py")
    source = module.read_text()
    if "[::]:" in source:
        module.write_text(source.replace("[::]:", "127.0.0.1:"))
    elif "127.0.0.1:" not in source:
        sys.exit(f"Cannot tell what address Phoenix's gRPC listener takes, so it is not started. See {module}.")
