"""The commands that look after a server."""

from pathlib import Path
from typing import Annotated

import typer

from agent_debugger.cli.commands.options import (
    AsJson,
    DashboardPort,
    DataDir,
    GrpcPort,
    Host,
    HttpPort,
    Port,
    TlsCert,
    TlsKey,
)
from agent_debugger.cli.commands.shared import common, taking
from agent_debugger.cli.interrupts import stop_on_interrupt

app = typer.Typer()


@app.command()
@taking(common)
def backup(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A .tar, a .tar.gz, a folder, or - for a pipe.")],
) -> None:
    """Save all runs, annotations, settings and the audit trail, but not the encryption key. The server may run."""
    from agent_debugger.cli.operations.backup import run_backup

    run_backup(context.params, file)


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, gzipped or not; - is standard input.")],
    replace: Annotated[
        bool, typer.Option("--replace", "--force", help="Discard the runs and settings that the directory holds.")
    ] = False,
    key_file: Annotated[
        Path | None, typer.Option(help="The old server's encryption.key, for the saved secrets.", metavar="FILE")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Restore a backup into the data directory, which no server may be using."""
    from agent_debugger.cli.operations.restore import run_restore

    run_restore(context.params, file, key_file, replace)


@app.command()
def migrate(
    context: typer.Context,
    store_url: Annotated[
        str | None, typer.Option("--store-url", "--to", help="In place of AGENT_STORE_URL.", metavar="URL")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Copy the data directory to ClickHouse, and verify it. Stop the server first. It can be run again."""
    stop_on_interrupt()
    from agent_debugger.cli.operations.migrate import run_migration

    run_migration(context.params)


@app.command()
def rotate_key(context: typer.Context, data_dir: DataDir = None) -> None:
    """Encrypt the saved secrets with a new key. Stop the server first."""
    stop_on_interrupt()
    from agent_debugger.cli.operations.rotation import run_rotation

    run_rotation(context.params)


@app.command()
def doctor(
    context: typer.Context,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    dashboard_port: DashboardPort = None,
    otlp_grpc_port: GrpcPort = None,
    otlp_http_port: HttpPort = None,
    data_dir: DataDir = None,
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Check the ports, disk, key, certificate and index, and send a test span. It exits with 1 if a check fails."""
    stop_on_interrupt()
    from agent_debugger.cli.doctor.examination import run_doctor

    if not run_doctor(context.params):
        raise typer.Exit(1)
