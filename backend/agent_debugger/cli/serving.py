"""Starts the server, and tells the user where it is."""

import gc
import logging
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agent_debugger import __version__
from agent_debugger.access.config import OPEN_BEHIND_PROXY, Config, is_loopback, load_config
from agent_debugger.cli.addresses import leave_address, url_of
from agent_debugger.cli.logs import start_logging
from agent_debugger.model.runs import RunFilter

if TYPE_CHECKING:
    from agent_debugger.access.tls import Identity
    from agent_debugger.api.backend import Backend
    from agent_debugger.api.listeners import Ports

log = logging.getLogger(__name__)


def configure(flags: Mapping[str, Any]) -> Config:
    config = load_config(flags)
    start_logging(config)
    return config


def run_server(
    config: Config, forget_secrets: bool = False, then: "Callable[[Backend, Ports], None] | None" = None
) -> None:
    gc.disable()  # Until it serves. Imports make many objects and no garbage.
    from agent_debugger.access.tls import as_pem, load_identity
    from agent_debugger.api.server import serve

    identity = load_identity(config)

    def announce(backend: "Backend", ports: "Ports") -> None:
        backend.gate.save_generated_token()
        leave_address(
            config, url_of(config, ports.dashboard or ports.api), as_pem(identity.chain[:1]) if identity else None
        )
        print(_welcome(backend, ports, identity), flush=True)
        if identity and identity.date_problem:
            log.warning("%s Replace it, and start the server again.", identity.date_problem)
        if config.is_open_behind_proxy:
            log.warning(OPEN_BEHIND_PROXY)
        if config.store_url and (config.data_dir / "record.sqlite").exists() and _is_empty(backend):
            log.warning("The runs in %s are not in ClickHouse. `agent-debugger migrate` copies them.", config.data_dir)
        if then:
            then(backend, ports)

    serve(config, announce, forget_secrets, identity)
    print("Stopped.", flush=True)


def _is_empty(backend: "Backend") -> bool:
    return not (backend.store.runs.page(RunFilter(all=True), 1).runs or backend.store.journal.pending(1))


def _welcome(backend: "Backend", ports: "Ports", identity: "Identity | None") -> str:
    config, gate = backend.config, backend.gate
    host = _certified_host(config, identity.names) if identity else None
    lines = {
        "Dashboard": url_of(config, ports.dashboard or ports.api, host),
        "API": url_of(config, ports.api or ports.dashboard, host),
        "OTLP/HTTP": url_of(config, ports.otlp_http or ports.api or ports.dashboard, host),
        "OTLP/gRPC": url_of(config, ports.otlp_grpc, host) if ports.otlp_grpc else "off: its port is in use",
        "Data": config.store_name,
    }
    if identity:
        lines["Certificate"] = f"for {', '.join(identity.names) or 'no name'}, until {identity.expires_at:%Y-%m-%d}"
    if not config.is_on_loopback:
        exposed = "" if identity else " (unencrypted, unless a proxy adds TLS)"
        lines["Listening on"] = f"{config.host}, so other machines can connect with a token{exposed}"
    if gate.generated_token:
        lines["Admin token"] = f"{gate.generated_token}  (shown only this once; AGENT_ADMIN_TOKEN replaces it)"
    elif gate.has_admin_token:
        lines["Admin token"] = (
            "required" if config.admin_token else "as printed at first start; AGENT_ADMIN_TOKEN replaces it"
        )
    table = "\n".join(f"  {name:<13}{value}" for name, value in lines.items())
    return f"agent-debugger {__version__} is ready. Ctrl-C stops it.\n\n{table}\n"


def _certified_host(config: Config, names: list[str]) -> str | None:
    """A browser would refuse a link to any other."""
    usable = [name for name in names if "*" not in name and (is_loopback(name) or not config.is_on_loopback)]
    return None if urlsplit(url_of(config, config.port)).hostname in usable else next(iter(usable), None)
