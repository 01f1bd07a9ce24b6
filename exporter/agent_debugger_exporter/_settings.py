"""Where the server is and how to get in: from arguments, then AGENT_* variables, then OTEL_* ones."""

import ipaddress
import os
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

DEFAULT_URL = "http://127.0.0.1:4200"
DEFAULT_SPOOL_BYTES = 512 << 20


@dataclass(frozen=True, repr=False)
class Destination:
    """`is_named` is false for a URL from OTEL_* variables, which may be anyone's: it gets `token` once it is known."""

    url: str
    is_named: bool
    token: str | None
    headers: tuple[tuple[str, str], ...]


def variable(name: str) -> str | None:
    """Blank means unset."""
    return os.environ.get(name, "").strip() or None


def server_url(endpoint: str | None) -> str:
    """The base URL of the API. The standard OTLP ports do not serve it, so they stand for the server's own."""
    return _named_url(endpoint) or _with_port(_otlp_url(), {4317: 4200, 4318: 4200}) or DEFAULT_URL


def server_token(token: str | None, url: str) -> str | None:
    """A token from a variable goes only to the server that it was set for."""
    if token:
        return token.strip()
    is_only_from_otel = not _named_url(None) and _otlp_url() is not None and url == server_url(None)
    own = _named_token() or variable("AGENT_ADMIN_TOKEN") or variable("AGENT_INGEST_TOKEN")
    if own and (is_loopback(url) or not is_only_from_otel):
        return own
    scheme, _, bearer = _otlp_headers(url).get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else None


def destination(endpoint: str | None, token: str | None) -> Destination:
    """Raises ValueError for a URL or a header that cannot be sent."""
    named, from_otel = _named_url(endpoint), _with_port(_otlp_url(), {4317: 4318})
    parts = urlsplit(named or from_otel or DEFAULT_URL)
    url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError(f"The endpoint must be a URL such as {DEFAULT_URL}, not {url!r}.")
    headers = _otlp_headers(url)
    if parts.username:
        login = unquote(f"{parts.username}:{parts.password or ''}")
        headers["authorization"] = f"Basic {b64encode(login.encode()).decode()}"
    token = (token or "").strip() or variable("AGENT_INGEST_TOKEN") or variable("AGENT_ADMIN_TOKEN") or _named_token()
    if not all(text.isascii() and text.isprintable() for text in [token or "", *headers, *headers.values()]):
        raise ValueError("The token and OTEL_EXPORTER_OTLP_HEADERS may hold only printable ASCII.")
    return Destination(url, bool(named or not from_otel), token, tuple(headers.items()))


def spool_root(spool_dir: str | os.PathLike[str] | None) -> Path:
    state = variable("XDG_STATE_HOME") or variable("LOCALAPPDATA") or "~/.local/state"
    chosen = spool_dir or variable("AGENT_SPOOL_DIR") or Path(state, "agent-debugger", "spool")
    # Path.expanduser raises for a user without a home, as containers often have.
    return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111


def spool_bytes() -> int:
    given = variable("AGENT_SPOOL_MAX_SIZE") or str(DEFAULT_SPOOL_BYTES)
    if not given.isdecimal():
        raise ValueError(f"AGENT_SPOOL_MAX_SIZE must be a number of bytes, not {given!r}.")
    return int(given)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def address(url: str) -> tuple[str, int]:
    """The host and port, the same however they were spelled."""
    parts = urlsplit(url)
    host = "localhost" if parts.hostname in ("127.0.0.1", "::1") else parts.hostname or ""
    return host, parts.port or (443 if parts.scheme == "https" else 80)


def _named_token() -> str | None:
    """Other programs use this variable too, so only a token of ours counts."""
    token = variable("AGENT_TOKEN")
    return token if token and token.startswith("adb_") else None


def _named_url(endpoint: str | None) -> str | None:
    if given := (endpoint or "").strip() or variable("AGENT_DEBUGGER_URL"):
        return _base(given)
    # The server's own variables, as when both read one .env. Kubernetes sets AGENT_PORT to a URL for a service `agent`.
    host = (variable("AGENT_HOST") or "").strip("[]")
    port = variable("AGENT_PORT") or ("4200" if host and not _otlp_url() else "")
    if not port.isdecimal():
        return None
    host = "127.0.0.1" if host in ("", "0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _otlp_url() -> str | None:
    given = variable("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or variable("OTEL_EXPORTER_OTLP_ENDPOINT")
    return _base(given) if given else None


def _otlp_headers(url: str) -> dict[str, str]:
    """None, if the OTEL_* variables name another server: they would be its keys."""
    theirs = _otlp_url()
    try:
        if theirs and address(url) not in {address(each) for each in _same_server(theirs)}:
            return {}
    except ValueError:
        return {}
    given = variable("OTEL_EXPORTER_OTLP_TRACES_HEADERS") or variable("OTEL_EXPORTER_OTLP_HEADERS") or ""
    pairs = (pair.partition("=") for pair in given.split(","))
    return {unquote(name).strip().lower(): unquote(value).strip() for name, _, value in pairs if value}


def _same_server(otlp_url: str) -> list[str]:
    ports = ({4317: 4318}, {4317: 4200, 4318: 4200})
    # On this machine the standard ports are often a Collector's, beside our server on its own port.
    return [url for each in ports[: 1 if is_loopback(otlp_url) else 2] if (url := _with_port(otlp_url, each))]


def _base(url: str) -> str:
    url = url if "://" in url else f"http://{url}"
    return url.rstrip("/").removesuffix("/v1/traces").removesuffix("/v1/logs")


def _with_port(url: str | None, replacements: dict[int, int]) -> str | None:
    if url is None:
        return None
    parts = urlsplit(url)
    if parts.port not in replacements:
        return url
    return parts._replace(netloc=f"{parts.netloc.rpartition(':')[0]}:{replacements[parts.port]}").geturl()
