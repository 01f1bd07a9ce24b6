"""Finds the run, step or session that an annotation is meant for."""

from typing import NamedTuple

from agent_debugger.debug.recordings import Recordings
from agent_debugger.model import ids
from agent_debugger.model.errors import Invalid, NotFound

_MOST_AWAITED_CHUNKS = 1000


class Target(NamedTuple):
    run_id: str | None
    step_id: str | None
    session_id: str | None


def find_target(recordings: Recordings, given: Target) -> Target:
    """The narrowest of those that are given. The wider ones must agree with it."""
    run_id = given.run_id or (given.step_id and _run_of_step(given.step_id))
    if not run_id:
        return Target(None, None, _existing_session(recordings, given.session_id))
    run = recordings.run(run_id)
    if given.session_id and given.session_id != run.session_id:
        raise Invalid(f"The run {run.id} is not in the session {given.session_id[:80]!r}. Leave out `session_id`.")
    return Target(run.id, given.step_id and _existing_step(recordings, run.id, given.step_id), None)


def step_id_for(recordings: Recordings, run_id: str, given: str) -> str | None:
    """Given a step's id, its span id, or the name that a client chose for it."""
    possible = [ids.cause_id(run_id, given, native) for native in (True, False)]
    return next(iter(recordings.store.runs.find_steps(possible)), None)


def _run_of_step(given: str) -> str:
    if parts := ids.split_step_id(given):
        return parts[0]
    raise Invalid(f"The step {given[:80]!r} needs its `run_id` too, since it is not a step's full id.")


def _existing_step(recordings: Recordings, run_id: str, given: str) -> str:
    if (parts := ids.split_step_id(given)) and parts[0] != run_id:
        raise Invalid(f"The step {given} belongs to the run {parts[0]}, not to {run_id}. Leave out `run_id`.")
    if step_id := step_id_for(recordings, run_id, given):
        return step_id
    raise NotFound(f"The run {run_id} has no step {given[:80]!r}. GET /api/runs/{{id}}/steps lists its steps.")


def _existing_session(recordings: Recordings, session_id: str | None) -> str:
    if not session_id:
        raise Invalid("Say what this is about, with `run_id`, `step_id`, `session_id` or `reply_to`.")
    store = recordings.store
    if store.runs.in_sessions([session_id]):
        return session_id
    # Its first run may have arrived a moment ago.
    recordings.existing(list({work.run_id for work in store.journal.pending(_MOST_AWAITED_CHUNKS) if work.chunk_id}))
    if store.runs.in_sessions([session_id]):
        return session_id
    raise NotFound(f"No run has the session id {session_id[:80]!r}. GET /api/sessions lists the sessions.")
