"""The commands that let a recording stand in for the model."""

from typing import Annotated

import typer

from agent_debugger.cli.commands.options import AsJson, DataDir, Host, Port, RunReference

app = typer.Typer()


@app.command()
def stand_in(
    context: typer.Context,
    run: RunReference,
    live: Annotated[
        bool, typer.Option("--live", help="Ask the configured model from the first request that differs.")
    ] = False,
    any_time: Annotated[bool, typer.Option("--any-time", help="Ignore dates and times in the text.")] = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Print the variables that point an agent at a run's recorded answers, in place of its model."""
    from agent_debugger.cli.whatif.recordings import run_stand_in

    run_stand_in(context.params)


@app.command()
def make_test(
    context: typer.Context,
    run: RunReference,
    agent: Annotated[
        str | None, typer.Option(help="The function that runs your agent.", metavar="MODULE:FUNCTION")
    ] = None,
    command: Annotated[
        str | None, typer.Option(help="Or the command that does, such as 'python agent.py'.", metavar="TEXT")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Of the test and its files.", metavar="TEXT")] = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The folder to write to.", metavar="DIR")] = ".",
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Write a run's recording, and a pytest file that replays it offline against your agent."""
    from agent_debugger.cli.whatif.recordings import run_make_test

    run_make_test(context.params)
