"""Recorded runs for the stand-in to play."""

from tests.traces import chat, new_run_id, span


def spans_of(*turns, **more):
    """A model call for each of the assistant's messages, with all before it as its context."""
    places = [at for at, each in enumerate(turns) if each["role"] == "assistant"]
    return [span(at + 1, chat(list(turns[:at]), turns[at], **{"tokens": (100, 20)} | more)) for at in places]


def record(server, spans):
    run_id = new_run_id()
    scopes = [{"spans": [{k: v for k, v in each.items() if k != "scope"} | {"traceId": run_id} for each in spans]}]
    server.post("/v1/traces", {"resourceSpans": [{"scopeSpans": scopes}]})
    return run_id


def base_of(server, run_id, options=""):
    return f"{server.url}/api/runs/{run_id}/llm{options}"
