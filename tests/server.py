"""Runs the installed product on free loopback ports, in a folder of its own."""

import json
import os
import ssl
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from bench.server import PORT_VARIABLES, free_ports
from tests import preloaded
from tests.clickhouse.engine import IS_EVERYWHERE

EXECUTABLE = str(Path(sys.executable).with_name("agent-debugger"))
CORPUS = Path(__file__).parent / "data" / "corpus"
PROTOBUF = {"Content-Type": "application/x-protobuf"}
# It trusts nobody, and no test server has TLS. Loading the usual authorities is slow.
NO_AUTHORITIES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def eventually(probe, seconds=20):
    """The first truthy result of `probe`."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        time.sleep(0.05)
    return result


class Server:
    """Its processes are forks of a preloaded one where that makes no difference, and never if it is `fresh`."""

    def __init__(self, folder, executable=EXECUTABLE, fresh=False, **variables):
        self.folder, self.executable, self.fresh, self.process = folder, executable, fresh, None
        self.data, self.log = folder / "data", folder / "server.log"
        ports = free_ports(4)
        self.port, self.dashboard_port, self.otlp_port, self.grpc_port = ports
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("AGENT_", "MODEL_", "OTEL_"))}
        self.env |= {name: str(port) for name, port in zip(PORT_VARIABLES, ports, strict=True)}
        # A worker doubles what a start costs. tests/faults and tests/index/test_worker.py have one.
        self.env |= {"AGENT_DATA_DIR": str(self.data), "AGENT_INDEX_WORKER": "0", **variables}
        if IS_EVERYWHERE:
            self.env.setdefault("AGENT_STORE_URL", f"chdb://{folder / 'clickhouse'}")
        token = variables.get("AGENT_ADMIN_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=NO_AUTHORITIES)

    def start(self, *arguments):
        with self.log.open("ab") as log:
            self.process = self._launch(arguments or ["serve"], self.env, log, log)
        eventually(self._is_up, 60)
        return self

    def _launch(self, arguments, env, stdout, stderr):
        may_fork = not self.fresh and self.executable == EXECUTABLE and preloaded.suits(env)
        launch = preloaded.Fork if may_fork else subprocess.Popen
        return launch([self.executable, *arguments], env=env, cwd=self.folder, stdout=stdout, stderr=stderr)

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/health").status_code == 200
        except httpx.TransportError:
            return False

    def command(self, *arguments, **variables):
        """Runs a command to its end, with this server's environment."""
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            process = self._launch(arguments, self.env | variables, stdout, stderr)
            try:
                process.wait(120)
            finally:
                process.kill()
            stdout.seek(0)
            stderr.seek(0)
            return subprocess.CompletedProcess(process.args, process.returncode, stdout.read(), stderr.read())

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def send(self, method, path, body=None, headers=None):
        """The raw answer. `body` is bytes, or a value to send as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        sent = {} if body is None else {"Content-Type": "application/json"}
        return self.http.request(method, path, content=body, headers=sent | (headers or {}))

    def call(self, method, path, body=None, headers=None):
        reply = self.send(method, path, body, headers)
        assert reply.is_success, f"{method} {path}: {reply.status_code} {reply.text[:500]}"
        return reply.json() if "json" in reply.headers.get("Content-Type", "") else reply.content

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body, headers=None):
        return self.call("POST", path, body, headers)

    def run(self, run_id):
        return self.get(f"/api/runs/{run_id}")

    def steps(self, run_id, type=None):
        return [step for step in self.get(f"/api/runs/{run_id}/steps")["steps"] if type in (None, step["type"])]

    def record(self, steps, error=None, **run):
        """Records a finished native run and gives its id."""
        run_id = self.post("/api/ingest/run", {"agent": "test-agent"} | run)["run_id"]
        self.post("/api/ingest/steps", {"steps": [step | {"run_id": run_id} for step in steps]})
        ending, body = ("fail", {"error": error}) if error else ("complete", {})
        self.post(f"/api/ingest/run/{run_id}/{ending}", body)
        return run_id

    def send_case(self, case):
        """Posts a corpus case, such as `otel-openai/fail`, and gives its run's id."""
        for file in sorted((CORPUS / case).glob("[0-9]*")):
            _, signal, encoding = file.name.split(".")
            self.post(f"/v1/{signal}", file.read_bytes(), PROTOBUF if encoding == "pb" else None)
        return json.loads((CORPUS / case / "expected.json").read_text())["trace_ids"][0]
