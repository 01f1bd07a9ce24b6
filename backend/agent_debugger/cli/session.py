"""What a command that calls the API starts with."""

import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from agent_debugger.cli.api import Api, connected
from agent_debugger.cli.interrupts import stop_on_interrupt
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure
from agent_debugger.model.errors import CannotStart, Refusal

Flags = Mapping[str, Any]

# As a shell reports a program that SIGPIPE ended.
PIPE_CLOSED = 141

_IN_COMMANDS = {
    "GET /api/stats": "`agent-debugger stats --by`",
    "GET /api/rules": "`agent-debugger rules`",
    "GET /api/runs/{id}/steps": "`agent-debugger show RUN`",
    "`task_key`": "--task-key",
    "`lacks`": "--lacks",
    "`a` and `b`": "A and B",
}


@contextmanager
def session(flags: Flags) -> Iterator[tuple[Api, Output]]:
    stop_on_interrupt()
    try:
        with connected(configure(flags)) as api:
            yield api, Output(as_json=flags.get("as_json", False))
    except BrokenPipeError:
        # Or Python complains as it flushes on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        raise CannotStart(f"Could not go on: {error}.") from error
    except Refusal as refusal:
        raise Refusal(_in_commands(str(refusal))) from None


def command(words: str, flags: Flags) -> str:
    """One that finds the same server as this one did."""
    given = {"--host": flags["host"], "--port": flags["port"], "--data-dir": flags["data_dir"]}
    where = [f"{flag} {shlex.quote(str(value))}" for flag, value in given.items() if value is not None]
    return " ".join(["agent-debugger", words, *where])


def _in_commands(message: str) -> str:
    """The server's messages name routes and parameters."""
    for theirs, ours in _IN_COMMANDS.items():
        message = message.replace(theirs, ours)
    return message
