"""What several commands take."""

from typing import Annotated, Any

import typer


def _option(help: str, variable: str, default: str, metavar: str) -> Any:
    return typer.Option(help=f"{help} Or {variable}.", show_default=default, metavar=metavar)


Host = Annotated[str | None, _option("Address of every listener.", "AGENT_HOST", "127.0.0.1", "HOST")]
Port = Annotated[int | None, _option("API port.", "AGENT_PORT", "4200", "PORT")]
DashboardPort = Annotated[int | None, _option("Dashboard port.", "AGENT_DASHBOARD_PORT", "4201", "PORT")]
GrpcPort = Annotated[int | None, _option("OTLP/gRPC port.", "AGENT_OTLP_GRPC_PORT", "4317", "PORT")]
HttpPort = Annotated[int | None, _option("OTLP/HTTP port.", "AGENT_OTLP_HTTP_PORT", "4318", "PORT")]
DataDir = Annotated[str | None, _option("Where everything is stored.", "AGENT_DATA_DIR", "~/.agent-debugger", "DIR")]
LogLevel = Annotated[str | None, _option("debug, info, warn or error.", "AGENT_LOG_LEVEL", "info", "LEVEL")]
TlsCert = Annotated[str | None, _option("Serve TLS with this certificate.", "AGENT_TLS_CERT", "none", "FILE")]
TlsKey = Annotated[str | None, _option("The certificate's private key.", "AGENT_TLS_KEY", "none", "FILE")]

RunReference = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, a unique start of it, or latest.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and all else to standard error.")]
