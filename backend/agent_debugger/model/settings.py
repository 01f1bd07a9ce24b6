"""The settings as they are shown. A secret is never among them."""

from dataclasses import dataclass
from typing import Literal

from agent_debugger.model.prices import Prices


@dataclass(slots=True)
class SecretState:
    is_set: bool
    source: Literal["settings", "environment"] | None


@dataclass(slots=True)
class SettingsView:
    ingest_token: SecretState
    model_url: str | None
    model_key: SecretState
    model_name: str | None
    tool_webhook_url: str | None
    tool_webhook_key: SecretState
    prices: Prices
    redact: list[str]
    retention_days: float | None
    retention_no_agent_days: float | None
    retention_gb: float | None
    audit_days: float | None


@dataclass(slots=True)
class ServerInfo:
    """How to reach this server, and what any reader may know of its settings. A port is null when it was taken."""

    version: str
    api_port: int | None
    dashboard_port: int | None
    otlp_http_port: int | None
    otlp_grpc_port: int | None
    tls: bool
    admin_token_required: bool
    ingest_token_required: bool
    model_origin: str | None
    model_name: str | None
    has_tool_webhook: bool
    store: Literal["duckdb", "clickhouse"]
