"""What is asked of each product."""

import subprocess
import sys
from pathlib import Path
from typing import Protocol

from bench.server import Launch, Server

_ENVIRONMENTS = Path(sys.prefix) / "peers"


class Contender(Protocol):
    """Runs are given by their number in the workload. Each read gives what it found, so that it can be checked."""

    name: str
    ingest_headers: dict[str, str]

    def launch(self, folder: Path) -> Launch:
        """Installs it if need be."""

    def has_taken_in(self, server: Server, spans: int, last_run: int) -> bool:
        """Whether all that it acknowledged can be searched."""

    def list_runs(self, server: Server, count: int) -> int: ...

    def open_run(self, server: Server, run: int) -> int:
        """Fetches its spans with all their content. None of it is kept from an earlier call."""

    def search(self, server: Server, word: str) -> set[str]:
        """The ids of the traces that hold the word."""


def installed(name: str, *requirements: str) -> Path:
    """A virtual environment of its own, on the same Python as ours."""
    environment = _ENVIRONMENTS / name
    marker, wanted = environment / "installed.txt", "\n".join(requirements)
    if not marker.exists() or marker.read_text() != wanted:
        print(f"Installing {name}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        pip = [str(environment / "bin/python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, *requirements], check=True)
        marker.write_text(wanted)
    return environment
