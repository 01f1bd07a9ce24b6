"""The command that lets a coding agent read the recordings."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from agent_debugger.cli.commands.options import DataDir, Host, Port

if TYPE_CHECKING:
    from agent_debugger.mcp.api import Api

app = typer.Typer()


@app.command()
def mcp(
    context: typer.Context,
    skill: Annotated[bool, typer.Option("--skill", help="Print the skill file for a coding agent, and exit.")] = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Serve the recordings to a coding agent, read-only, over MCP on standard input and output."""
    if skill:
        from importlib.resources import files

        typer.echo(files("agent_debugger.mcp").joinpath("SKILL.md").read_bytes(), nl=False)
    else:
        _serve(context.params)


def _serve(flags: Mapping[str, Any]) -> None:
    # They are meant for the user's agent. The SDK loads what they name as it is imported, and would trace to us.
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        del os.environ[name]

    from functools import partial

    from agent_debugger.cli.api import connected
    from agent_debugger.cli.references import find_run
    from agent_debugger.cli.serving import configure
    from agent_debugger.mcp.api import Api
    from agent_debugger.mcp.server import serve

    config = configure(flags)

    @contextmanager
    def connect() -> "Iterator[Api]":
        with connected(config) as api:
            yield Api(get=api.get, find_run=partial(find_run, api), link=api.link)

    serve(connect)
