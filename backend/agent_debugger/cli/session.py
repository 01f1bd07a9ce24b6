"""What a command that calls the API starts with."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from agent_debugger.cli.api import Api, connected
from agent_debugger.cli.interrupts import stop_on_interrupt
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure


@contextmanager
def session(flags: Mapping[str, Any]) -> Iterator[tuple[Api, Output]]:
    stop_on_interrupt()
    with connected(configure(flags)) as api:
        yield api, Output(as_json=flags.get("as_json", False))
