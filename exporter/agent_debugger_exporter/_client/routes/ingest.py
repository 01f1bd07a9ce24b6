"""The native API, and importing files. Runs and steps get their ids here, so that a retry adds nothing."""

from __future__ import annotations

import secrets
from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agent_debugger_exporter._client.binding import route
from agent_debugger_exporter._client.requests import Json, Request, known, path, post
from agent_debugger_exporter._client.routes.fields import Outcome, StepFields, StepType, Time, zoned
from agent_debugger_exporter._recording.values import encoded, plain, without_none

if TYPE_CHECKING:
    from typing_extensions import Unpack


class IngestRoutes:
    @route
    def start_run(
        self,
        agent: str,
        *,
        name: str | None = None,
        run_id: str | None = None,
        session_id: str | None = None,
        user_id: str | None = None,
        version: str | None = None,
        prompt_version: str | None = None,
        tags: Collection[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        started_at: Time | None = None,
    ) -> Request[str]:
        """Gives the run's id."""
        body = {
            "agent": agent,
            "name": name,
            "run_id": secrets.token_hex(16) if run_id is None else run_id,
            "session_id": session_id,
            "user_id": user_id,
            "version": version,
            "prompt_version": prompt_version,
            "tags": tags,
            "metadata": metadata,
            "started_at": zoned(started_at),
        }
        return post("/api/ingest/run", body, repeatable=True).giving("run_id")

    @route
    def add_step(self, run_id: str, type: StepType, name: str, **fields: Unpack[StepFields]) -> Request[str]:
        """Gives the step's id."""
        step = _step(run_id, {"type": type, "name": name} | known(fields, StepFields))
        return post("/api/ingest/step", step, repeatable=True).giving("step_id")

    @route
    def add_steps(self, run_id: str, steps: Iterable[Mapping[str, Any]]) -> Request[list[str]]:
        """All or none. Each has `type`, `name` and any other argument of `add_step`. Gives their ids."""
        # The limits on a value hold for each step, not for all together.
        body = encoded({"steps": [plain(_step(run_id, step)) for step in steps]}).encode()
        return post("/api/ingest/steps", body, repeatable=True).giving("step_ids")

    @route
    def complete_run(
        self,
        run_id: str,
        *,
        output: Any = None,
        outcome: Outcome | None = None,
        total_tokens: int | None = None,
        duration_ms: float | None = None,
    ) -> Request[Json]:
        """Gives the run."""
        body = {"output": output, "outcome": outcome, "total_tokens": total_tokens, "duration_ms": duration_ms}
        return post(path("/api/ingest/run/{}/complete", run_id), body, repeatable=True)

    @route
    def fail_run(self, run_id: str, error: str | BaseException, *, duration_ms: float | None = None) -> Request[Json]:
        """Gives the run."""
        body = {"error": error, "duration_ms": duration_ms}
        return post(path("/api/ingest/run/{}/fail", run_id), body, repeatable=True)

    @route
    def import_file(self, file: str | PathLike[str] | bytes) -> Request[Json]:
        """Takes a path or a file's bytes. Gives `run_ids`, and `problems` for what could not be read."""
        content = file if isinstance(file, bytes) else Path(file).read_bytes()
        return post("/api/import", content, repeatable=True)


def _step(run_id: str, fields: Mapping[str, Any]) -> Json:
    given = without_none({**fields, "started_at": zoned(fields.get("started_at"))})
    return {"step_id": secrets.token_hex(8), **given, "run_id": run_id}
