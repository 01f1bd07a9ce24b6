"""Many small runs, sent at once."""

import json

from tests.traces import agent, chat, new_run_id, pairs, says, span, tool


def run(*tools, outcome=None, error=None, at=0, lasts=1, tokens=(100, 10), prompt="Be brief.", events=(), **labels):
    """Each tool is a name, or a name with arguments and perhaps an error. A label is a short name or an attribute."""
    names = {
        "version": "gen_ai.agent.version",
        "user": "user.id",
        "session": "session.id",
        "agent": "gen_ai.agent.name",
    }
    model = labels.pop("model", "gpt-4o")
    attributes = {names.get(k, k if "." in k else f"agent_debugger.metadata.{k}"): v for k, v in labels.items()}
    root = agent() | {"agent_debugger.outcome": outcome} | attributes
    spans = [span(1, root, at=at, lasts=lasts, error=error, events=events)]
    messages = [says("system", prompt), says("user", "Go.")]
    spans.append(span(2, chat(messages, says("assistant", "Done."), tokens, model), parent=1, at=at, lasts=0.01))
    for number, each in enumerate(tools, start=3):
        name, arguments, failure = (each, {}, None) if isinstance(each, str) else (*each, None)[:3]
        spans.append(span(number, tool(name, arguments, "ok"), 1, at=at + number / 100, lasts=0.005, error=failure))
    return spans


def send(server, runs, **labels):
    """Gives the ids, once lists have them all. `labels` are resource attributes."""
    run_ids = [new_run_id() for _ in runs]
    spans = [each | {"traceId": run_id} for run_id, spans in zip(run_ids, runs, strict=True) for each in spans]
    group = {"resource": {"attributes": pairs(labels)}, "scopeSpans": [{"spans": spans}]}
    server.post("/v1/traces", json.dumps({"resourceSpans": [group]}).encode())
    server.get("/api/check")
    return run_ids


def ask(server, route, **parameters):
    reply = server.http.get(f"/api/{route}", params=parameters)
    assert reply.is_success, reply.text
    return reply.json()


def listed(server, **filters):
    return {each["id"] for each in ask(server, "runs", limit=1000, **filters)["runs"]}
