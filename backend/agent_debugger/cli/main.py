"""The `agent-debugger` command."""

import os
import signal
import sys
from typing import Annotated

import typer

from agent_debugger import __version__
from agent_debugger.cli.commands import files, forks, mcp, server, stand_in
from agent_debugger.model.errors import CannotStart, Refusal

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for group in (server, files, forks, stand_in, mcp):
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
    # Until the server takes over there is nothing to finish, and an exception would land in the midst of an import.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: os._exit(0))
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    try:
        app(arguments, prog_name="agent-debugger")
    except (CannotStart, Refusal) as error:
        from agent_debugger.api.tally import printable

        sys.exit(printable(f"error: {error}"))
