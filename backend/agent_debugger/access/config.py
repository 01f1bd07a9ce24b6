"""What the server is started with: flags, then the environment, then `.env`."""

import io
import ipaddress
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from agent_debugger.model.errors import CannotStart
from agent_debugger.store.clickhouse.address import Address, read_address

Port = Annotated[int, Field(ge=0, le=65535)]

KEY_PATTERN = re.compile("[0-9a-fA-F]{64}")
# What an HTTP header can carry.
TOKEN_PATTERN = re.compile(r"[!-~]+(?: [!-~]+)*")

OPEN_BEHIND_PROXY = "With no admin token, whoever gets through the proxy is an admin. Set AGENT_ADMIN_TOKEN."


def variable_of(field: str) -> str:
    return field.upper() if field.startswith("model_") else f"AGENT_{field.upper()}"


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, protected_namespaces=(), hide_input_in_errors=True)

    host: str = "127.0.0.1"
    port: Port = 4200
    dashboard_port: Port = 4201
    otlp_grpc_port: Port = 4317
    otlp_http_port: Port = 4318
    data_dir: Path = Field(default=Path("~/.agent-debugger"), validate_default=True)
    encryption_key: str | None = Field(default=None, repr=False)
    new_encryption_key: str | None = Field(default=None, repr=False)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    trusted_proxies: tuple[ipaddress.IPv4Network | ipaddress.IPv6Network, ...] = ()
    max_step_size: Annotated[int, Field(ge=1)] = 1 << 20
    max_steps_per_run: Annotated[int, Field(ge=1)] = 5000
    ingest_token: str | None = Field(default=None, repr=False)
    admin_token: str | None = Field(default=None, repr=False)
    log_level: Literal["debug", "info", "warn", "error"] = "info"
    dev: bool = False
    index_worker: bool = True
    store_url: str | None = Field(default=None, repr=False)
    model_url: str | None = None
    model_key: str | None = Field(default=None, repr=False)
    model_name: str | None = None
    # For the other commands, which check them: another program may use these names, and a server has no need of them.
    url: str | None = Field(default=None, repr=False)
    debugger_url: str | None = Field(default=None, repr=False)
    token: str | None = Field(default=None, repr=False)
    tls_ca: Path | None = None

    @property
    def store_address(self) -> Address | None:
        return read_address(self.store_url) if self.store_url else None

    @property
    def store_name(self) -> str:
        """Where the data is, with no password."""
        return str(self.store_address or self.data_dir)

    @property
    def may_have_peers(self) -> bool:
        """Then no secret can be made here, or kept in the data directory."""
        address = self.store_address
        return address is not None and address.folder is None

    @property
    def is_on_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def is_open_behind_proxy(self) -> bool:
        """Off loopback, the server makes itself an admin token."""
        return bool(self.trusted_proxies) and self.is_on_loopback and not self.admin_token

    @field_validator("*", mode="before")
    @classmethod
    def _is_text(cls, value: Any) -> Any:
        if re.search("[\0\ud800-\udfff\ufffd]", str(value)):
            raise ValueError("it is not valid text; save it as UTF-8")
        return value

    @field_validator("host")
    @classmethod
    def _without_brackets(cls, host: str) -> str:
        return host.strip("[]")

    @field_validator("data_dir", "tls_cert", "tls_key", "tls_ca")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        try:
            return path.expanduser().absolute()
        except RuntimeError:
            raise ValueError("there is no home directory, so give a full path") from None

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _as_networks(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        try:
            return [ipaddress.ip_network(each, strict=False) for each in given.replace(",", " ").split()]
        except ValueError:
            raise ValueError("it must list addresses or networks, such as 127.0.0.1,10.0.0.0/8") from None

    @field_validator("encryption_key", "new_encryption_key")
    @classmethod
    def _is_key(cls, key: str) -> str:
        if not KEY_PATTERN.fullmatch(key):
            raise ValueError("it must be 32 bytes as 64 hex digits; `openssl rand -hex 32` makes one")
        return key

    @field_validator("ingest_token", "admin_token")
    @classmethod
    def _is_token(cls, token: str) -> str:
        if not TOKEN_PATTERN.fullmatch(token):
            raise ValueError("it must be printable ASCII")
        return token

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.lower().replace("warning", "warn")

    @field_validator("store_url")
    @classmethod
    def _is_address(cls, url: str | None) -> str | None:
        if url:
            read_address(url)
        return url


def load_config(flags: Mapping[str, Any], env_file: Path = Path(".env")) -> Config:
    """Raises CannotStart. A blank value is unset."""
    in_file = _read_env_file(env_file)
    values: dict[str, str] = {}
    places: dict[str, str] = {}
    for field in Config.model_fields:
        variable = variable_of(field)
        given = {
            f"--{field.replace('_', '-')}": flags.get(field),
            variable: os.environ.get(variable),
            f"{variable} in {env_file}": in_file.get(variable),
        }
        for place, value in given.items():
            if value is not None and (text := str(value).strip()):
                values[field], places[field] = text, place
                break
    if any(places.get(field, "").startswith("--") for field in ("host", "port", "data_dir")):
        values.pop("url", None)  # A flag that names a server or a directory wins over it.
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should be", "it should be")
        raise CannotStart(f"{places.get(str(problem['loc'][0]), 'AGENT_DATA_DIR')} is not valid: {reason}.") from None


def address(host: str, port: int | None) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"


def _read_env_file(path: Path) -> Mapping[str, str | None]:
    """Windows tools save it with a byte order mark, or as UTF-16."""
    if not path.is_file():
        return {}
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise CannotStart(
            f"Cannot read {path.absolute()}: {error.strerror}. Fix its permissions, or remove it."
        ) from None
    text = raw.decode(json.detect_encoding(raw), errors="replace")
    _check_lines(text, path)
    return dotenv_values(stream=io.StringIO(text, newline=None))


def _check_lines(text: str, path: Path) -> None:
    """The file may be another program's too, but skipping a line of ours could leave the server open."""
    ours = re.compile(rf"\b({'|'.join(map(variable_of, Config.model_fields))})\b")
    for line in parse_stream(io.StringIO(text, newline=None)):
        if line.error and (name := ours.search(line.original.string)):
            raise CannotStart(f"The line with {name[0]} in {path} cannot be read. Write it as {name[0]}=value.")
