"""Where a server is. A running one leaves its URL in its data directory, for the other commands."""

import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from agent_debugger.access.config import Config, address
from agent_debugger.model.errors import DirectoryInUse

if TYPE_CHECKING:
    from agent_debugger.api.backend import Backend

_ADDRESS_FILE = "address"


@contextmanager
def located(config: Config) -> "Iterator[str | Backend]":
    """The running server's URL, or else a backend on the data directory. Raises CannotStart.

    A directory that the user named wins over whichever server has the ports.
    """
    url = None if "data_dir" in config.model_fields_set else configured_address(config)
    if url := url or _left_address(config):
        yield url
        return
    from agent_debugger.api.backend import Backend  # Most of a command's time, when it is needed.

    try:
        backend = Backend(config)
    except DirectoryInUse:
        if not (url := _left_address(config)):  # A server may have started meanwhile.
            raise
        yield url
    else:
        with closing(backend):
            yield backend


def url_of(config: Config, port: int | None) -> str:
    host = "localhost" if config.host in ("127.0.0.1", "0.0.0.0", "::") else config.host
    return f"http://{address(host, port)}"


def no_tls() -> ssl.SSLContext:
    """It trusts nobody. These addresses are all http, and httpx is slow to load its certificates."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def leave_address(config: Config, url: str) -> None:
    with suppress(OSError):
        (config.data_dir / _ADDRESS_FILE).write_text(url)


def configured_address(config: Config) -> str | None:
    """Of the server that answers on the configured ports, if one does."""
    chosen = config.model_fields_set
    only_api = "port" in chosen and "dashboard_port" not in chosen  # The default one may be another server's.
    urls = (url_of(config, port) for port in ([config.port] if only_api else [config.dashboard_port, config.port]))
    return next(filter(_is_served, urls), None)


def _left_address(config: Config) -> str | None:
    """Only while the directory is in use: a server that was killed leaves its address behind."""
    with suppress(OSError, ValueError):
        url = (config.data_dir / _ADDRESS_FILE).read_text().strip()
        if _is_in_use(config) and _is_served(url):
            return url
    return None


def _is_in_use(config: Config) -> bool:
    try:
        with FileLock(config.data_dir / "lock", timeout=0):
            return False
    except Timeout:
        return True


def _is_served(url: str) -> bool:
    import httpx  # A server, which only leaves its address, starts sooner without it.

    try:
        return "token_required" in httpx.get(f"{url}/api/session", timeout=2, trust_env=False, verify=no_tls()).text
    except (httpx.HTTPError, httpx.InvalidURL):
        return False
