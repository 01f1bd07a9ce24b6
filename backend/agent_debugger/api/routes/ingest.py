"""The native ingest API."""

from dataclasses import dataclass

from fastapi import Request, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.backend import Backend
from agent_debugger.api.dependencies import TheBackend, TheUploads, needs
from agent_debugger.api.router import Router
from agent_debugger.ingest.native import StepBatch
from agent_debugger.model.native import NativeStep, NoteKind, RunCompletion, RunFailure, RunStart
from agent_debugger.model.runs import Run

router = Router(prefix="/api/ingest", tags=["Ingest"], dependencies=[needs("ingest")])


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
async def start_run(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    run_id = await uploads.process(request, backend.native.start_run)
    backend.tally.received("native")
    return answer(RunStarted(run_id))


@router.post("/step", response_model=StepAdded, openapi_extra=takes(NativeStep))
async def add_step(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    step_id = await uploads.process(request, backend.native.add_step)
    backend.tally.received("native", spans=1)
    return answer(StepAdded(step_id))


@router.post("/steps", response_model=StepsAdded, openapi_extra=takes(StepBatch))
async def add_steps(request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    step_ids = await uploads.process(request, backend.native.add_steps)
    backend.tally.received("native", spans=len(step_ids))
    return answer(StepsAdded(step_ids))


@router.post("/run/{run_id:path}/complete", response_model=Run, openapi_extra=takes(RunCompletion))
async def complete_run(run_id: str, request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    return answer(await uploads.process(request, lambda body: _end(backend, run_id, "complete", RunCompletion, body)))


@router.post("/run/{run_id:path}/fail", response_model=Run, openapi_extra=takes(RunFailure))
async def fail_run(run_id: str, request: Request, backend: TheBackend, uploads: TheUploads) -> Response:
    return answer(await uploads.process(request, lambda body: _end(backend, run_id, "fail", RunFailure, body)))


def _end(backend: Backend, run_id: str, kind: NoteKind, shape: type, body: bytes) -> Run:
    run_id = backend.native.note_on_run(run_id, kind, shape, body)
    backend.tally.received("native")
    return backend.flagger.flag(backend.recordings.run(run_id))
