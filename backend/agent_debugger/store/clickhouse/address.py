"""Where the store is, as AGENT_STORE_URL gives it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

_IN_PROCESS = "chdb://"
_SCHEMES = {"http": False, "clickhouse": False, "https": True, "clickhouses": True}
_NATIVE_PORTS = (9000, 9440)
_OPTIONS = ("cluster", "ca_cert", "secure")
_EXAMPLE = "http://user:password@host:8123/database"


@dataclass(frozen=True, kw_only=True)
class Address:
    """With a `folder`, the engine runs in this process."""

    folder: Path | None = None
    host: str = ""
    port: int = 0
    is_secure: bool = False
    user: str = "default"
    password: str = field(default="", repr=False)
    database: str = "agent_debugger"
    cluster: str | None = None
    ca_cert: str | None = None

    def __str__(self) -> str:
        if self.folder:
            option = "" if self.database == Address.database else f"?database={self.database}"
            return f"{_IN_PROCESS}{self.folder}{option}"
        return f"{'https' if self.is_secure else 'http'}://{self.host}:{self.port}/{self.database}"


def read_address(url: str) -> Address:
    """Raises ValueError, whose message holds nothing of the URL: any part may be a piece of the password."""
    if url.lower().startswith(_IN_PROCESS):
        return _in_process(url[len(_IN_PROCESS) :])
    try:
        parts = urlsplit(url)
        port, is_secure, host = parts.port, _SCHEMES[parts.scheme], parts.hostname
    except (ValueError, KeyError):
        host = None
    if not host or parts.fragment or "@" in parts.path + parts.query:
        raise ValueError(f"it must be like {_EXAMPLE}, with signs in the password percent-encoded, or chdb://PATH")
    if port in _NATIVE_PORTS:
        raise ValueError("that is ClickHouse's native port; give its HTTP port, usually 8123, or 8443 for https")
    options = dict(parse_qsl(parts.query))
    if options.keys() - _OPTIONS:
        raise ValueError(f"its only options are {', '.join(_OPTIONS)}")
    is_secure |= options.get("secure", "").lower() in ("1", "true")
    return Address(
        host=f"[{host}]" if ":" in host else host,
        port=port or (8443 if is_secure else 8123),
        is_secure=is_secure,
        user=unquote(parts.username or Address.user),
        password=unquote(parts.password or ""),
        database=_name(parts.path.strip("/") or Address.database),
        cluster=_name(options["cluster"]) if "cluster" in options else None,
        ca_cert=options.get("ca_cert"),
    )


def _in_process(given: str) -> Address:
    path, _, database = given.partition("?database=")
    if not path or "?" in path:
        raise ValueError("chdb:// must be followed by a folder, and its only option is database")
    try:
        return Address(folder=Path(path).expanduser().resolve(), database=_name(database or Address.database))
    except RuntimeError:
        raise ValueError("there is no home directory, so give a full path") from None


def _name(given: str) -> str:
    if not re.fullmatch("[A-Za-z0-9_-]{1,128}", given):
        raise ValueError("the names of its database and cluster may have only letters, digits, _ and -")
    return given
