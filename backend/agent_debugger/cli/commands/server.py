"""The commands that serve."""

from typing import Annotated

import typer

from agent_debugger.cli.commands.options import (
    DashboardPort,
    DataDir,
    GrpcPort,
    Host,
    HttpPort,
    LogLevel,
    Port,
    TlsCert,
    TlsKey,
)

app = typer.Typer()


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
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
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
    tls_cert: TlsCert = None,
    tls_key: TlsKey = None,
) -> None:
    """Record passing and failing runs of an example agent, whose model is scripted. Serves, if nothing does yet."""
    from agent_debugger.cli.demo_command import run_demo
    from agent_debugger.cli.serving import configure

    run_demo(configure(context.params))


@app.command()
def demo_model(
    port: Annotated[int, typer.Option(min=0, max=65535, help="On loopback.", show_default="any free one")] = 0,
) -> None:
    """Serve the demo agent's scripted model, to try fork and blame on the demo's runs without a real one."""
    from agent_debugger.cli.demo_model_command import run_demo_model

    run_demo_model(port)
