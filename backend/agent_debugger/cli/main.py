"""The `agent-debugger` command."""

import os
import signal
import sys
from typing import Annotated

import typer

from agent_debugger import __version__
from agent_debugger.access.secrecy import without_secrets
from agent_debugger.cli.commands import (
    erasure,
    files,
    forks,
    insights,
    mcp,
    operations,
    reading,
    server,
    stand_in,
    team,
)
from agent_debugger.cli.plain_text import printable
from agent_debugger.model.errors import CannotStart, Refusal

# For these, being stopped is the usual end.
_SERVING = ("serve", "demo", "demo-model", "mcp")
_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for group in (server, reading, insights, files, forks, stand_in, erasure, mcp, operations, team):
    app.add_typer(group.app)


@app.callback(invoke_without_command=True)
def root(version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
    """A debugger for LLM agents that speak OpenTelemetry. With no command, it serves."""
    if version:
        typer.echo(f"agent-debugger {__version__}")
        raise typer.Exit


def main() -> None:
    # gRPC's C core writes its own lines to the terminal unless told otherwise before it is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    # Until the command takes over there is nothing to finish, and an exception would land in the midst of an import.
    code = 0 if arguments[0] in _SERVING else _INTERRUPTED
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: os._exit(code))
    try:
        app(arguments, prog_name="agent-debugger")
    except (CannotStart, Refusal) as error:
        sys.exit(printable(without_secrets(f"error: {error}")))
