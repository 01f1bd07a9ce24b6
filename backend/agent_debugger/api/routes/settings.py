"""Settings, and how to reach this server."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response

from agent_debugger import __version__
from agent_debugger.access.gate import new_token
from agent_debugger.access.preferences import SettingsChange, origin_of
from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import TheBackend, TheVisit
from agent_debugger.api.listeners import Ports
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_json
from agent_debugger.api.visits import needs
from agent_debugger.ingest.bodies import checked
from agent_debugger.ingest.redaction.preview import PreviewRequest, RedactionPreview, preview
from agent_debugger.model.settings import ServerInfo, SettingsView

router = Router(prefix="/api", tags=["Settings"])


@dataclass
class NewToken:
    token: str


@router.get("/settings", response_model=SettingsView)
@needs("admin")
async def get_settings(backend: TheBackend) -> Response:
    return answer(backend.preferences.view())


@router.patch("/settings", response_model=SettingsView, openapi_extra=takes(SettingsChange))
@needs("admin", "change", "settings")
def change_settings(body: Annotated[Any, Depends(small_json)], backend: TheBackend, visit: TheVisit) -> Response:
    backend.change_settings(body)
    visit.detail = ", ".join(body) or None
    return answer(backend.preferences.view())


@router.post("/settings/ingest-token", response_model=NewToken)
@needs("admin", "change", "settings")
def generate_ingest_token(backend: TheBackend, visit: TheVisit) -> Response:
    """Replaces the saved ingest token. This is the only time that the new one is shown."""
    token = new_token()
    backend.preferences.change({"ingest_token": token})
    backend.sharing.wait_for_others()
    visit.detail = "ingest_token"
    return answer(NewToken(token))


@router.post("/settings/redaction/preview", response_model=RedactionPreview, openapi_extra=takes(PreviewRequest))
@needs("admin", "view", "redaction preview")
def preview_redaction(body: Annotated[Any, Depends(small_json)], backend: TheBackend) -> Response:
    """What this `redact` would replace in `text` or, without one, in the latest runs. Nothing is saved."""
    wanted = checked(body, PreviewRequest)
    return answer(preview(backend.store, backend.redaction.redactor(wanted.redact), wanted.text))


@router.get("/server", response_model=ServerInfo)
@needs("read")
async def get_server(request: Request, backend: TheBackend) -> Response:
    ports: Ports = request.app.state.ports
    settings = backend.preferences.view()
    info = ServerInfo(
        version=__version__,
        api_port=ports.api,
        dashboard_port=ports.dashboard,
        otlp_http_port=ports.otlp_http,
        otlp_grpc_port=ports.otlp_grpc,
        tls=backend.config.tls_cert is not None,
        admin_token_required=backend.gate.has_admin_token,
        ingest_token_required=backend.gate.ingest_needs_token,
        model_origin=origin_of(settings.model_url),
        model_name=settings.model_name,
        has_tool_webhook=settings.tool_webhook_url is not None,
        store="clickhouse" if backend.config.store_url else "duckdb",
    )
    return answer(info)
