"""Binds the ports. A default that is taken is done without; a port that the user chose must be free."""

import errno
import logging
import socket
from dataclasses import dataclass

import grpc

from agent_debugger.access.config import Config, address, variable_of
from agent_debugger.model.errors import CannotStart

log = logging.getLogger(__name__)

PURPOSES = {
    "port": "the API",
    "dashboard_port": "the dashboard",
    "otlp_http_port": "OTLP over HTTP",
    "otlp_grpc_port": "OTLP over gRPC",
}


@dataclass(frozen=True)
class Ports:
    """None for one that was taken."""

    api: int | None = None
    dashboard: int | None = None
    otlp_http: int | None = None
    otlp_grpc: int | None = None

    @property
    def has_own_otlp_port(self) -> bool:
        return self.otlp_http not in (self.api, self.dashboard)


def listen(
    config: Config, grpc_server: grpc.Server, grpc_tls: grpc.ServerCredentials | None = None
) -> tuple[Ports, list[socket.socket]]:
    """Raises CannotStart. The HTTP listeners may share a port."""
    sockets: dict[int, socket.socket] = {}
    http_ports: list[int | None] = []
    for field in ("port", "dashboard_port", "otlp_http_port"):
        listener = sockets.get(getattr(config, field)) or _bind(config, field)
        port = listener.getsockname()[1] if listener else None
        http_ports.append(port)
        if listener and port:
            # Connections inherit this. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sockets[port] = listener
    api, dashboard, otlp_http = http_ports
    if not (api or dashboard):
        raise CannotStart(
            f"Ports {config.port} and {config.dashboard_port} are both in use, perhaps by another agent-debugger. "
            "Stop it, or set AGENT_PORT and AGENT_DASHBOARD_PORT."
        )
    return Ports(api, dashboard, otlp_http, _bind_grpc(config, grpc_server, grpc_tls)), list(sockets.values())


def try_port(config: Config, field: str) -> socket.socket | None:
    """None for a default that is taken. Raises CannotStart."""
    port, variable = getattr(config, field), variable_of(field)
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        return socket.create_server(
            (config.host, port), family=family, backlog=1024, dualstack_ipv6=config.host == "::"
        )
    except (OSError, ValueError, TypeError) as error:
        if getattr(error, "errno", None) != errno.EADDRINUSE:
            reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise CannotStart(
                f"Cannot listen on {address(config.host, port)}: {reason}. Check AGENT_HOST and {variable}."
            ) from None
        if field in config.model_fields_set:
            raise CannotStart(f"Port {port} is in use. Stop what uses it, or change {variable}.") from None
    return None


def _bind(config: Config, field: str) -> socket.socket | None:
    if not (listener := try_port(config, field)):
        message = "Port %d is in use, so %s is not served there. Set %s to a free port."
        log.warning(message, getattr(config, field), PURPOSES[field], variable_of(field))
    return listener


def _bind_grpc(config: Config, server: grpc.Server, tls: grpc.ServerCredentials | None) -> int | None:
    """gRPC does not say why a port failed, so a socket of our own tries it first."""
    if not (probe := _bind(config, "otlp_grpc_port")):
        return None
    host, port = probe.getsockname()[:2]
    probe.close()
    try:
        return (
            server.add_secure_port(address(host, port), tls) if tls else server.add_insecure_port(address(host, port))
        )
    except RuntimeError:
        raise CannotStart(f"Cannot listen for gRPC on {address(host, port)}. Change AGENT_OTLP_GRPC_PORT.") from None
