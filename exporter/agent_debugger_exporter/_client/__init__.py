"""The server's HTTP API, sync and async. Each route is written once, in `routes/`."""

from agent_debugger_exporter._client.clients import AsyncClient, Client
from agent_debugger_exporter._client.errors import ApiError

__all__ = ["ApiError", "AsyncClient", "Client"]
