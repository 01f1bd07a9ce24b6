"""The commands that move runs in and out."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agent_debugger.cli.commands.options import DataDir, Host, Port
from agent_debugger.cli.interrupts import stop_on_interrupt
from agent_debugger.model.exports import ExportFormat

app = typer.Typer()


@app.command(name="import")
def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The files; - is standard input.")],
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Import our own, OTLP, Tempo or Jaeger exports, span lists, transcripts or action logs. No server is needed."""
    stop_on_interrupt()
    from agent_debugger.cli.import_command import run_import
    from agent_debugger.cli.serving import configure

    if not run_import(configure(context.params), files):
        raise typer.Exit(1)


@app.command()
def export(
    context: typer.Context,
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="A run's id, a start of it, or latest. Two make a pair, with its diff."),
    ] = None,
    session: Annotated[str | None, typer.Option(help="The runs of this session.", metavar="ID")] = None,
    since: Annotated[
        str | None, typer.Option(help="The runs that started since then: 2h, 7d, 2026-03-01T09:00.", metavar="WHEN")
    ] = None,
    until: Annotated[str | None, typer.Option(help="Only those that started by then.", metavar="WHEN")] = None,
    agent: Annotated[str | None, typer.Option(help="Only those of this agent.", metavar="NAME")] = None,
    name: Annotated[
        str | None, typer.Option(help="The export's title and file name. It selects nothing.", metavar="TITLE")
    ] = None,
    format: Annotated[
        Literal[ExportFormat, "parquet"] | None,
        typer.Option(
            "--format",
            "-f",
            help="json and otlp import again; html and site replay offline; parquet is for SQL.",
            show_default="by the ending of --output, else json",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write or replace, a folder, or - for standard output."),
    ] = None,
    table: Annotated[
        Literal["runs", "steps"] | None, typer.Option(help="For parquet.", show_default="both, into a folder")
    ] = None,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", "--anonymize", help="Replace secrets, contact details and user ids.")
    ] = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Export a run, a pair, a session or recent runs, to import elsewhere or to share. No server is needed."""
    stop_on_interrupt()
    if format == "parquet" or (format is None and (table or str(output).lower().endswith(".parquet"))):
        from agent_debugger.cli.parquet_command import run_parquet

        run_parquet(context.params, output)
        return
    if table:
        raise typer.BadParameter("It goes with --format parquet.", param_hint="--table")
    from agent_debugger.cli.destinations import Wanted
    from agent_debugger.cli.export_command import format_for, run_export
    from agent_debugger.cli.moments import moment
    from agent_debugger.cli.serving import configure

    times = moment(since, "--since"), moment(until, "--until")
    wanted = Wanted(format or format_for(output), name, runs or [], session, *times, agent, anonymise)
    run_export(configure(context.params), wanted, output)


@app.command()
def reindex(context: typer.Context, host: Host = None, port: Port = None, data_dir: DataDir = None) -> None:
    """Read every run again from the record. No server is needed."""
    stop_on_interrupt()
    from agent_debugger.cli.import_command import run_reindex
    from agent_debugger.cli.serving import configure

    run_reindex(configure(context.params))
