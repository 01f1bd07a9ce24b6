"""The commands that erase."""

from typing import Annotated

import typer

from agent_debugger.cli.commands.shared import common, taking
from agent_debugger.cli.commands.trials import Yes

app = typer.Typer()


@app.command()
@taking(common)
def erase(
    context: typer.Context,
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run's id, a start of it, or latest.")] = None,
    session: Annotated[str | None, typer.Option(help="Every run of this session.", metavar="ID")] = None,
    user: Annotated[str | None, typer.Option(help="Every run and session of this user.", metavar="ID")] = None,
    yes: Yes = False,
) -> None:
    """Erase a run, a session or a user for good, with their forks and annotations."""
    from agent_debugger.cli.erase_command import run_erase

    raise typer.Exit(run_erase(context.params))


@app.command()
@taking(common)
def purge(context: typer.Context) -> None:
    """Take the bytes of what was erased off the disk now, rather than within a day. Waits until that is done."""
    from agent_debugger.cli.erase_command import run_purge

    run_purge(context.params)
