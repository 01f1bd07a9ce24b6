"""Exports."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Response
from fastapi.responses import StreamingResponse

from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import ANONYMISED, Anonymise, Filters, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.timelines import TheTimeline, on_timelines
from agent_debugger.api.visits import Visit, needs
from agent_debugger.debug.export.formats import file_name
from agent_debugger.debug.export.selection import Selection, of_filter, of_ids, of_timeline
from agent_debugger.model.errors import Invalid
from agent_debugger.model.exports import ENDINGS, MEDIA_TYPES, ExportFormat
from agent_debugger.model.runs import RunFilter

router = Router(prefix="/api", tags=["Export"])

RunIds = Annotated[list[str] | None, Query(max_length=1000, description="Ids, or unique starts of ids.")]

_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {each: {} for each in MEDIA_TYPES.values()}}},
}


@dataclass
class _Form:
    anonymise: Anonymise
    format: ExportFormat = "json"
    name: Annotated[str | None, Query(description="The export's title, which its file is named after.")] = None


Form = Annotated[_Form, Depends()]


@on_timelines(router, "GET", "/export", **_FILE)
@needs("read", "export", "runs")
def get_export(timeline: TheTimeline, backend: TheBackend, visit: TheVisit, form: Form) -> Response:
    return _download(backend, visit, of_timeline(timeline), form)


@router.get("/diff/export", **_FILE)
@needs("read", "export", "runs")
def get_export_of_pair(a: str, b: str, backend: TheBackend, visit: TheVisit, form: Form) -> Response:
    return _download(backend, visit, of_ids(backend.timelines, [a, b]), form)


@router.get("/export", **_FILE)
@needs("read", "export", "runs")
def get_export_of_runs(
    backend: TheBackend, visit: TheVisit, where: Filters, form: Form, run: RunIds = None
) -> Response:
    """The runs that `run` names, of which two are a pair, or else those that meet the filters."""
    if bool(run) == (where != RunFilter()):
        raise Invalid("Say which runs to export: either with `run`, or with filters such as `since`.")
    selection = of_ids(backend.timelines, run) if run else of_filter(backend.timelines, where)
    return _download(backend, visit, selection, form)


def _download(backend: Backend, visit: Visit, selection: Selection, form: _Form) -> Response:
    visit.concerns([run.id for run in selection.runs])
    if selection.session_id:
        visit.targets.append(f"session {selection.session_id}")
    made = backend.export(selection, form.name, form.format, form.anonymise)
    in_ascii = file_name(made.file_name.encode("ascii", errors="ignore").decode(), ENDINGS[form.format])
    disposition = f'attachment; filename="{in_ascii}"'
    if in_ascii != made.file_name:
        disposition += f"; filename*=UTF-8''{quote(made.file_name)}"
    headers = {"Content-Disposition": disposition} | (ANONYMISED if form.anonymise else {})
    return StreamingResponse(made.content, media_type=made.media_type, headers=headers)
