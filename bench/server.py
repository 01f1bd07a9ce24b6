"""A server on free loopback ports, in a folder of its own: the installed product, or a peer."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from ephemeral_port_reserve import reserve

PORT_VARIABLES = ["AGENT_PORT", "AGENT_DASHBOARD_PORT", "AGENT_OTLP_HTTP_PORT", "AGENT_OTLP_GRPC_PORT"]

_ANY = httpx.Limits(max_connections=None, max_keepalive_connections=None)
_NOT_INHERITED = ("AGENT_", "MODEL_", "OTEL_", "PHOENIX_", "MLFLOW_", "PYTHONDONTWRITEBYTECODE")


@dataclass
class Launch:
    command: list[str]
    variables: dict[str, str]
    port: int
    health: str = "/health"


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    http: httpx.Client
    data: Path
    log: Path
    launch: Launch
    seconds_to_start: float = 0.0

    def wait_until(self, what: str, probe: Callable[[], bool], seconds: float, every: float = 0.02) -> None:
        deadline = time.monotonic() + seconds
        while not probe():
            if self.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"Gave up waiting until {what}. The server's log:\n{self.log.read_text()[-3000:]}")
            time.sleep(every)

    def is_up(self) -> bool:
        try:
            return self.http.get(self.launch.health).is_success
        except httpx.TransportError:
            return False

    def memory(self) -> int:
        """Resident bytes, with those of its child processes."""
        return int(self._summed(lambda each: each.memory_info().rss))

    def cpu_seconds(self) -> float:
        return self._summed(lambda each: sum(each.cpu_times()[:2]))

    def disk(self) -> int:
        return size_of(self.data)

    def stop(self) -> None:
        self.process.terminate()
        if (status := self.process.wait(120)) not in (0, -signal.SIGTERM):
            sys.exit(f"The server stopped with status {status}:\n{self.log.read_text()[-3000:]}")

    def kill(self) -> None:
        """With the children in its process group."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _summed(self, measure: Callable[[psutil.Process], float]) -> float:
        total, parent = 0.0, psutil.Process(self.process.pid)
        for each in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(each)
        return total


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="agent-debugger-bench-") as folder:
        yield Path(folder)


def our_launch(folder: Path) -> Launch:
    """With STORE=chdb, on ClickHouse's engine."""
    ports = free_ports(len(PORT_VARIABLES))
    variables = dict(zip(PORT_VARIABLES, map(str, ports), strict=True)) | {"AGENT_DATA_DIR": str(folder / "data")}
    if os.environ.get("STORE") == "chdb":
        variables |= on_chdb(folder)
    return Launch([str(Path(sys.executable).with_name("agent-debugger")), "serve"], variables, ports[0])


def on_chdb(folder: Path) -> dict[str, str]:
    return {"AGENT_STORE_URL": f"chdb://{folder / 'data' / 'clickhouse'}"}


def running_server(folder: Path) -> AbstractContextManager[Server]:
    return launched(our_launch(folder), folder)


@contextmanager
def launched(launch: Launch, folder: Path, wait: bool = True) -> Iterator[Server]:
    """Its data is to be in `folder/data`."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)} | launch.variables
    with (
        (folder / "server.log").open("ab") as log,
        httpx.Client(base_url=f"http://127.0.0.1:{launch.port}", timeout=300, trust_env=False, limits=_ANY) as http,
    ):
        began = time.perf_counter()
        process = subprocess.Popen(launch.command, env=env, cwd=folder, stdout=log, stderr=log, start_new_session=True)
        server = Server(process, http, folder / "data", Path(log.name), launch)
        try:
            if wait:
                server.wait_until("it is up", server.is_up, seconds=180)
                server.seconds_to_start = time.perf_counter() - began
            yield server
        finally:
            server.kill()


def free_ports(count: int) -> list[int]:
    """For a minute, the system gives them only to a program that asks for them by number."""
    return [reserve() for _ in range(count)]


def size_of(path: Path) -> int:
    """Links are not followed."""
    try:
        if path.is_dir() and not path.is_symlink():
            return sum(size_of(child) for child in path.iterdir())
        return path.lstat().st_size
    except FileNotFoundError:  # Merged away meanwhile.
        return 0
