"""The `agent-debugger` command. The backend is imported only by the commands that need it, so --help is quick."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from agent_debugger import __version__
from agent_debugger.model.errors import CannotStart, Refusal
from agent_debugger.model.exports import ExportFormat

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


def _option(help: str, variable: str, default: str, metavar: str) -> Any:
    return typer.Option(help=f"{help} Or {variable}.", show_default=default, metavar=metavar)


Host = Annotated[str | None, _option("Address of every listener.", "AGENT_HOST", "127.0.0.1", "HOST")]
Port = Annotated[int | None, _option("API port.", "AGENT_PORT", "4200", "PORT")]
DashboardPort = Annotated[int | None, _option("Dashboard port.", "AGENT_DASHBOARD_PORT", "4201", "PORT")]
GrpcPort = Annotated[int | None, _option("OTLP/gRPC port.", "AGENT_OTLP_GRPC_PORT", "4317", "PORT")]
HttpPort = Annotated[int | None, _option("OTLP/HTTP port.", "AGENT_OTLP_HTTP_PORT", "4318", "PORT")]
DataDir = Annotated[str | None, _option("Where everything is stored.", "AGENT_DATA_DIR", "~/.agent-debugger", "DIR")]
LogLevel = Annotated[str | None, _option("debug, info, warn or error.", "AGENT_LOG_LEVEL", "info", "LEVEL")]


@app.callback(invoke_without_command=True)
def root(version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False) -> None:
    """A debugger for LLM agents that speak OpenTelemetry. With no command, it serves."""
    if version:
        typer.echo(f"agent-debugger {__version__}")
        raise typer.Exit


@app.command()
def serve(
    context: typer.Context,
    host: Host = None,
    port: Port = None,
    dashboard_port: DashboardPort = None,
    otlp_grpc_port: GrpcPort = None,
    otlp_http_port: HttpPort = None,
    data_dir: DataDir = None,
    log_level: LogLevel = None,
    forget_secrets: Annotated[
        bool, typer.Option("--forget-secrets", help="Drop saved tokens and keys, after losing the encryption key.")
    ] = False,
) -> None:
    """Record agents' runs, and serve the API and the dashboard. Reads flags, then the environment, then .env."""
    from agent_debugger.cli.serving import configure, run_server

    run_server(configure(context.params), forget_secrets=forget_secrets)


@app.command()
def demo(
    context: typer.Context,
    host: Host = None,
    port: Port = None,
    dashboard_port: DashboardPort = None,
    otlp_grpc_port: GrpcPort = None,
    otlp_http_port: HttpPort = None,
    data_dir: DataDir = None,
) -> None:
    """Record passing and failing runs of an example agent, whose model is scripted. Serves, if nothing does yet."""
    from agent_debugger.cli.demo_command import run_demo
    from agent_debugger.cli.serving import configure

    run_demo(configure(context.params))


@app.command(name="import")
def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The files; - is standard input.")],
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Import our own, OTLP, Tempo or Jaeger exports, span lists, transcripts or action logs. No server is needed."""
    _stop_on_interrupt()
    from agent_debugger.cli.import_command import run_import
    from agent_debugger.cli.serving import configure

    if not run_import(configure(context.params), files):
        raise typer.Exit(1)


@app.command()
def export(
    context: typer.Context,
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN", help="A run's id, or a unique start of it. Two make a pair, with its diff."),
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
        ExportFormat | None,
        typer.Option(
            "--format",
            "-f",
            help="json and otlp import again; html and site replay offline.",
            show_default="by the ending of --output, else json",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file to write or replace, a folder, or - for standard output."),
    ] = None,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Export a run, a pair, a session or recent runs, to import elsewhere or to share. No server is needed."""
    _stop_on_interrupt()
    from agent_debugger.cli.destinations import Wanted
    from agent_debugger.cli.export_command import format_for, moment, run_export
    from agent_debugger.cli.serving import configure

    times = moment(since, "--since"), moment(until, "--until")
    wanted = Wanted(format or format_for(output), name, runs or [], session, *times, agent)
    run_export(configure(context.params), wanted, output)


@app.command()
def reindex(context: typer.Context, host: Host = None, port: Port = None, data_dir: DataDir = None) -> None:
    """Read every run again from the record. No server is needed."""
    _stop_on_interrupt()
    from agent_debugger.cli.import_command import run_reindex
    from agent_debugger.cli.serving import configure

    run_reindex(configure(context.params))


def _stop_on_interrupt() -> None:
    """Unlike a server, a command that is stopped has not succeeded. What it had written stays."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.default_int_handler)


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
        sys.exit(f"error: {error}")
