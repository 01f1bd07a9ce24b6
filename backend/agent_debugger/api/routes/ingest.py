"""The native ingest API."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from fastapi import Request, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import TheBackend, TheUploads, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.visits import Visit, needs
from agent_debugger.ingest.bodies import parse_json
from agent_debugger.ingest.native import StepBatch
from agent_debugger.model.native import NativeStep, NoteKind, RunCompletion, RunFailure, RunStart
from agent_debugger.model.runs import Run

router = Router(prefix="/api/ingest", tags=["Ingest"])


@dataclass
class RunStarted:
    run_id: str


@dataclass
class StepAdded:
    step_id: str


@dataclass
class StepsAdded:
    step_ids: list[str]


@router.post("/run", response_model=RunStarted, openapi_extra=takes(RunStart))
@needs("ingest")
async def start_run(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    run_id = await uploads.process(request, backend.native.start_run)
    backend.tally.received("native")
    return answer(RunStarted(run_id))


@router.post("/step", response_model=StepAdded, openapi_extra=takes(NativeStep))
@needs("ingest")
async def add_step(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    step_id = await uploads.process(request, backend.native.add_step)
    backend.tally.received("native", spans=1)
    return answer(StepAdded(step_id))


@router.post("/steps", response_model=StepsAdded, openapi_extra=takes(StepBatch))
@needs("ingest")
async def add_steps(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    step_ids = await uploads.process(request, backend.native.add_steps)
    backend.tally.received("native", spans=len(step_ids))
    return answer(StepsAdded(step_ids))


@router.post("/run/{run_id:path}/complete", response_model=Run, openapi_extra=takes(RunCompletion))
@needs("ingest")
async def complete_run(
    run_id: str, request: Request, backend: TheBackend, uploads: TheUploads, visit: TheVisit
) -> Response:
    return answer(await uploads.process(request, partial(_end, backend, visit, run_id, "complete", RunCompletion)))


@router.post("/run/{run_id:path}/fail", response_model=Run, openapi_extra=takes(RunFailure))
@needs("ingest")
async def fail_run(
    run_id: str, request: Request, backend: TheBackend, uploads: TheUploads, visit: TheVisit
) -> Response:
    return answer(await uploads.process(request, partial(_end, backend, visit, run_id, "fail", RunFailure)))


def _end(backend: Backend, visit: Visit, run_id: str, kind: NoteKind, shape: type, body: bytes) -> Run:
    run_id = backend.native.note_on_run(run_id, kind, shape, body)
    backend.tally.received("native")
    run = backend.flagger.flag(backend.recordings.run(run_id))
    return run if visit.caller.may("read") else _without_content(run, parse_json(body))


def _without_content(run: Run, sent: dict[str, Any]) -> Run:
    """Or ending a run would be a way to read it. What the sender has just said comes back."""
    output = run.output if run.output == sent.get("output") else None
    error = run.error if run.error == sent.get("error") else None
    unread = replace(run, name=None, request=None, user_id=None, session_id=None, tags=[], metadata={})
    unnamed = replace(unread, agent=None, version=None, prompt_version=None, service=None, environment=None)
    return replace(unnamed, models=[], tools=[], warnings=[], flags=None, output=output, error=error)
