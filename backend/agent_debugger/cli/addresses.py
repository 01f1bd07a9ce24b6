"""Where a server is. A running one leaves its URL in its data directory, for the other commands."""

import logging
import re
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from agent_debugger.access.config import TOKEN_PATTERN, Config, address
from agent_debugger.cli.trust import CERTIFICATE_FILE, tls_failure, trust_in, why_unreachable
from agent_debugger.model.errors import CannotStart, DirectoryInUse

if TYPE_CHECKING:
    from agent_debugger.api.backend import Backend

log = logging.getLogger(__name__)

_ADDRESS_FILE = "address"
_SECONDS_NEARBY, _SECONDS_ELSEWHERE = 2, 10


class NotServed(CannotStart):
    """No agent-debugger is there, as opposed to one that will not have us."""


@contextmanager
def located(config: Config) -> "Iterator[str | Backend]":
    """The running server's URL, or else a backend on the data directory. Raises CannotStart."""
    if url := running_server(config):
        yield url
        return
    from agent_debugger.api.backend import Backend  # Most of a command's time, when it is needed.

    try:
        backend = Backend(config)
    except DirectoryInUse:
        if not (url := left_address(config)):  # A server may have started meanwhile.
            raise
        yield url
    else:
        with closing(backend):
            yield backend


def running_server(config: Config) -> str | None:
    """A directory that the user named wins over whichever server has the ports. Raises CannotStart."""
    if url := named_address(config):
        return url
    return (None if "data_dir" in config.model_fields_set else configured_address(config)) or left_address(config)


def named_address(config: Config) -> str | None:
    """AGENT_URL must answer. The exporter's variable may name a Collector, so it counts only if it does."""
    if config.url:
        return _served(_base_url(config.url, "AGENT_URL"), config, _SECONDS_ELSEWHERE)
    if config.debugger_url and not config.model_fields_set & {"host", "port", "dashboard_port", "data_dir"}:
        try:
            url = re.sub(":431[78]$", ":4200", _base_url(config.debugger_url, "AGENT_DEBUGGER_URL"))
            return _served(url, config, _SECONDS_NEARBY)
        except NotServed:
            log.warning("No agent-debugger answers at AGENT_DEBUGGER_URL, so this machine's is used.")
    return None


def configured_address(config: Config) -> str | None:
    """Of the server that answers on the configured ports, if one does."""
    chosen = config.model_fields_set
    only_api = "port" in chosen and "dashboard_port" not in chosen  # The default one may be another server's.
    for port in [config.port] if only_api else [config.dashboard_port, config.port]:
        try:
            return _served(url_of(config, port), config, _SECONDS_NEARBY, either_scheme=True)
        except NotServed:
            pass
        except CannotStart:
            if chosen & {"host", "port", "dashboard_port"}:  # A default port may be another program's.
                raise
    return None


def left_address(config: Config) -> str | None:
    """Only while the directory is in use: a server that was killed leaves its address behind."""
    with suppress(OSError, ValueError, NotServed):
        url = (config.data_dir / _ADDRESS_FILE).read_text().strip()
        if is_in_use(config):
            return _served(url, config, _SECONDS_NEARBY)
    return None


def leave_address(config: Config, url: str, certificate: str | None = None) -> None:
    with suppress(OSError):
        (config.data_dir / CERTIFICATE_FILE).unlink(missing_ok=True)
        if certificate:
            (config.data_dir / CERTIFICATE_FILE).write_text(certificate)
        (config.data_dir / _ADDRESS_FILE).write_text(url)


def url_of(config: Config, port: int | None, host: str | None = None) -> str:
    host = host or ("localhost" if config.host in ("127.0.0.1", "0.0.0.0", "::") else config.host)
    return f"{'https' if config.tls_cert else 'http'}://{address(host, port)}"


def token_of(config: Config) -> tuple[str, str | None]:
    """The variable that a command takes its token from, and the token."""
    if config.token and not TOKEN_PATTERN.fullmatch(config.token):
        raise CannotStart("AGENT_TOKEN is not valid: it must be printable ASCII. Check how it was copied.")
    given = {
        "AGENT_TOKEN": config.token,
        "AGENT_ADMIN_TOKEN": config.admin_token,
        "AGENT_INGEST_TOKEN": config.ingest_token,
    }
    return next(((name, token) for name, token in given.items() if token), ("AGENT_TOKEN", None))


def is_in_use(config: Config) -> bool:
    try:
        with FileLock(config.data_dir / "lock", timeout=0):
            return False
    except Timeout:
        return True


def _base_url(given: str, variable: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(given if "://" in given else f"http://{given}")
        if "@" in parts.netloc:
            raise NotServed(f"{variable} must hold no password. Put the token in AGENT_TOKEN.")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/v1/traces')}"
    raise NotServed(f"{variable} is not valid: it must be a URL such as https://debugger.example.com:4200.")


def _served(url: str, config: Config, seconds: float, either_scheme: bool = False) -> str:
    """Asks without a token, so that none goes to another program. Raises NotServed, or CannotStart for a refusal."""
    import httpx  # A server, which only leaves its address, starts sooner without it.

    try:
        reply = httpx.get(f"{url}/api/session", timeout=seconds, trust_env=False, verify=trust_in(url, config))
    except (httpx.ReadError, httpx.RemoteProtocolError) as error:
        if url.startswith("http:") and either_scheme:
            return _served("https" + url.removeprefix("http"), config, seconds)
        hint = "If it has TLS, use https://." if url.startswith("http:") else "Check the address."
        raise NotServed(f"{url} closed the connection. {hint}") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        is_untrusted = isinstance(tls_failure(error), ssl.SSLCertVerificationError)
        raise (CannotStart if is_untrusted else NotServed)(why_unreachable(url, error)) from error
    if "token_required" in reply.text:
        return url
    is_refused = reply.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN)
    said = f"{url} answered {reply.status_code}, and not as agent-debugger does. Check the address, and any proxy."
    with suppress(ValueError, LookupError, TypeError):
        if reply.headers["content-type"] == "application/problem+json":
            said = f"{url} says: {reply.json()['detail']:.300}"
    raise (CannotStart if is_refused else NotServed)(said)
