"""The model call to fork, when only a run was named."""

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.references import short
from agent_debugger.model.errors import Conflict

_MOST_TRIED = 50


def model_calls(api: Api, run: Json) -> list[Json]:
    steps = api.items(path("/api/runs/{}/steps", run["id"]), "steps")
    if not (calls := [step for step in steps if step["type"] == "llm_call"]):
        raise Conflict(f"Run {short(run['id'])} has no model call, so there is nothing to fork.")
    return calls


def first_that_fits(api: Api, run: Json, calls: list[Json], message_edits: list[Json]) -> Json:
    """A fork goes on to the end, so the earliest call tests the most. The run's own agent comes before its helpers.

    If none fits, the server's refusal of the one that is given says why.
    """
    needed = max((edit["index"] + (not edit.get("insert")) for edit in message_edits), default=0)
    candidates = sorted(calls, key=lambda call: call["agent"] not in (run["agent"], None))[:_MOST_TRIED]
    longest, most = candidates[0], 0
    for call in candidates:
        draft = draft_of(api, call)
        if draft["available"] and len(draft["messages"]) >= needed:
            return call
        if len(draft["messages"]) > most:
            longest, most = call, len(draft["messages"])
    return longest


def draft_of(api: Api, call: Json) -> Json:
    return api.get(path("/api/steps/{}/fork/draft", call["id"]))
