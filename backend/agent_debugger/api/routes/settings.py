"""Settings, and how to reach this server."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from agent_debugger import __version__
from agent_debugger.access.gate import new_token
from agent_debugger.access.preferences import SettingsChange
from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import TheBackend, needs
from agent_debugger.api.listeners import Ports
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_json
from agent_debugger.model.settings import ServerInfo, SettingsView

router = Router(prefix="/api", tags=["Settings"], dependencies=[needs("admin")])


@dataclass
class NewToken:
    token: str


@router.get("/settings", response_model=SettingsView)
async def get_settings(backend: TheBackend) -> Response:
    return answer(backend.preferences.view())


@router.patch("/settings", response_model=SettingsView, openapi_extra=takes(SettingsChange))
def change_settings(body: Annotated[Any, Depends(small_json)], backend: TheBackend) -> Response:
    backend.change_settings(body)
    return answer(backend.preferences.view())


@router.post("/settings/ingest-token", response_model=NewToken)
def generate_ingest_token(backend: TheBackend) -> Response:
    """Replaces the saved ingest token. This is the only time that the new one is shown."""
    token = new_token()
    backend.preferences.change({"ingest_token": token})
    return answer(NewToken(token))


@router.get("/server", response_model=ServerInfo)
async def get_server(request: Request, backend: TheBackend) -> Response:
    ports: Ports = request.app.state.ports
    info = ServerInfo(
        version=__version__,
        api_port=ports.api,
        dashboard_port=ports.dashboard,
        otlp_http_port=ports.otlp_http,
        otlp_grpc_port=ports.otlp_grpc,
        admin_token_required=backend.gate.has_admin_token,
        ingest_token_required=backend.gate.ingest_needs_token,
    )
    return answer(info)
