"""Runs for a fuzzer to aim at, and bodies that reach past each route's checks."""

from tests.scripted_model import calling, completion
from tests.server import eventually
from tests.traces import chat, log, says, span

ADMIN = "an-admin-token-that-nobody-could-guess"
WAIT = "Call a tool that has no recorded result."
HI = [{"role": "user", "content": "Hi"}]
CALL = {"id": "c1", "type": "function", "function": {"name": "book", "arguments": '{"seat": 1}'}}
BOOKING = {"role": "assistant", "content": None, "tool_calls": [CALL]}
TOOL_STEP = {
    "type": "tool_call",
    "name": "book",
    "input": {"seat": 1},
    "output": "Booked",
    "duration_ms": 1.5,
    "started_at": "2026-09-21T14:13:20Z",
    "state": {"seats": 1},
    "changes": [{"id": "seat:1", "op": "upsert"}],
}


def model_step(messages, output):
    return {"type": "llm_call", "name": "gpt-4o", "input": messages, "output": output, "input_tokens": 7}


def model_reply(request):
    must_wait = [each.get("content") for each in request["messages"]] == [WAIT, "Hi"]
    return calling(("unrecorded", {})) if must_wait else completion("Done.")


def record_runs(server):
    """Gives values that name something real, by the name of the parameter or field that takes them."""
    labels = {"session_id": "chat", "user_id": "user", "tags": ["tag"], "metadata": {"task": "book"}}
    failing = server.record([model_step(HI, "Hello")], "No seat", version="2", **labels)
    eager = [{"role": "system", "content": "Book at once."}, *HI]
    passing = server.record([model_step(eager, BOOKING), TOOL_STEP], version="1", **labels)
    runs = [failing, passing, server.send_case("otel-openai/fail")]
    calls = [each["id"] for run in runs for each in server.steps(run, "llm_call")]
    eventually(lambda: server.get("/api/search?q=hello")["hits"])
    waiting = server.post(f"/api/steps/{calls[0]}/fork", {"samples": 1, "edits": {"system": WAIT}})["fork_id"]
    eventually(lambda: server.get(f"/api/forks/{waiting}")["pending"])
    return {
        **dict.fromkeys(["run_id", "a"], runs),
        "b": runs[1:],
        "run": [runs[:2]],
        "failing": [failing],
        "passing": [passing],
        "step_id": calls,
        "session_id": ["chat"],
        "user_id": ["user"],
        "replay_id": [server.post(f"/api/runs/{passing}/replay", {})["session_id"]],
        "fork_id": [waiting],
        "annotation_id": [server.post("/api/annotations", {"run_id": failing, "text": "Look"})["id"]],
        "token_id": [server.post("/api/tokens", {"name": "spare", "role": "viewer"})["id"]],
        "id": ["seat:1"],
        "agent": ["test-agent"],
        "q": ["hello"],
        "group_by": ["version", "agent", "day", "tag", "metadata.task"],
        "cursor": ["", "1"],
    }


def sound_parts(known, model_url):
    """By operation, what its least request lacks to be answered with success."""
    run_id, step = known["run_id"][0], TOOL_STEP | {"run_id": known["run_id"][0]}
    spans = [span(1, chat([says("user", "Hi")], says("assistant", "Hello"), (7, 1)), traceId=known["run_id"][2])]
    logs = [log(1, "gen_ai.user.message", {"content": "Hi"}) | {"traceId": known["run_id"][2]}]
    edits = {"system": "Be brief.", "temperature": 1, "settings": {"seed": 1}}
    fork = {"samples": 1, "max_steps": 2, "edits": edits, "check": {"tool": "book", "arguments": {"seat": 1}}}
    blame = {"failing": run_id, "passing": known["passing"][0], "samples": 1}
    rules = {"rules": [{"name": "cheap", "max_cost_usd": 1}, {"tool": "book", "only_after": "ask"}]}
    prices = {"gpt-4o": {"input_mtok": 1, "output_mtok": 2}}
    versions = {"group_by": "version", "a": "1", "b": "2"}
    bodies = {
        "POST /v1/traces": {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]},
        "POST /v1/logs": {"resourceLogs": [{"scopeLogs": [{"logRecords": logs}]}]},
        "POST /api/import": {"task_id": 1, "reward": 1.0, "messages": [*HI, BOOKING]},
        "POST /api/ingest/step": step,
        "POST /api/ingest/steps": {"steps": [step, model_step(HI, BOOKING) | {"run_id": run_id}]},
        "POST /api/session": {"token": ADMIN},
        "POST /api/tokens": {"name": "another", "role": "viewer", "expires_in_days": 1},
        "POST /api/annotations": {"run_id": run_id, "kind": "score", "name": "tone", "value": 1},
        "POST /api/replay/{session_id}/control": {"action": "jump", "index": 1, "speed": 2},
        "POST /api/steps/{step_id}/fork": fork,
        "POST /api/steps/{step_id}/fork/estimate": fork,
        "POST /api/forks/{fork_id}/tool-results": {"result": {"seat": 1}},
        "POST /api/blame": blame,
        "POST /api/blame/estimate": blame,
        "POST /api/runs/{run_id}/llm/v1/chat/completions": {"model": "gpt-4o", "messages": HI},
        "POST /api/runs/{run_id}/llm/v1/messages": {"model": "gpt-4o", "messages": HI},
        "POST /api/runs/{run_id}/llm/v1/responses": {"model": "gpt-4o", "input": HI},
        "POST /api/settings/redaction/preview": {"redact": ["email", "[0-9]+"], "text": "a@example.com"},
        "POST /api/check": rules,
        "PUT /api/rules": rules,
        "PATCH /api/settings": {"model_url": model_url, "prices": prices, "redact": ["email"], "audit_days": 9},
    }
    queries = {
        "GET /api/export": {"run": known["run"][0]},
        "GET /api/runs/{run_id}/entity": {"id": "seat:1"},
        "GET /api/stats/compare": versions,
        "GET /api/batches": versions | {"task_key": "task"},
    }
    parts = {label: {"body": body} for label, body in bodies.items()}
    parts |= {label: {"query": query} for label, query in queries.items()}
    parts["GET /api/runs/{run_id}/entity"]["path"] = {"run_id": known["passing"][0]}
    return parts
