"""An agent recorded through the native HTTP API, with no OpenTelemetry. Needs only requests."""

import json
import os
import time

import requests

DEBUGGER = os.environ.get("AGENT_DEBUGGER_URL", "http://127.0.0.1:4200")
MODEL_URL = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1").rstrip("/")
MODEL = os.environ.get("OPENAI_MODEL", "gpt-4o-mini")


def post(url: str, body: dict, token: str | None) -> dict:
    response = requests.post(url, json=body, headers={"Authorization": f"Bearer {token}"} if token else {}, timeout=60)
    if not response.ok:
        raise RuntimeError(f"{url} answered {response.status_code}: {response.text}")
    return response.json()


def record(route: str, **body) -> dict:
    return post(f"{DEBUGGER}/api/ingest/{route}", body, os.environ.get("AGENT_INGEST_TOKEN"))


def lookup_order(order_id: str) -> dict:
    return {"order_id": order_id, "total": 59.9, "status": "delivered"}


def issue_refund(order_id: str, amount: float) -> dict:
    return {"refund_id": "R-77"}


def definition(name: str, **types: str) -> dict:
    properties = {argument: {"type": kind} for argument, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = {"lookup_order": lookup_order, "issue_refund": issue_refund}
DEFINITIONS = [
    definition("lookup_order", order_id="string"),
    definition("issue_refund", order_id="string", amount="number"),
]


def support(run_id: str, question: str) -> str:
    messages = [
        {"role": "system", "content": "You handle refunds. Look the order up first."},
        {"role": "user", "content": question},
    ]
    for _ in range(10):
        request, started = {"model": MODEL, "messages": messages, "tools": DEFINITIONS}, time.monotonic()
        response = post(f"{MODEL_URL}/chat/completions", request, os.environ.get("OPENAI_API_KEY"))
        took = (time.monotonic() - started) * 1000
        # The two bodies are enough: messages, tools and token counts are read from them.
        record("step", run_id=run_id, type="llm_call", name=MODEL, input=request, output=response, duration_ms=took)

        reply = response["choices"][0]["message"]
        if not reply.get("tool_calls"):
            return reply["content"]
        messages.append(reply)
        for asked in reply["tool_calls"]:
            name, arguments = asked["function"]["name"], json.loads(asked["function"]["arguments"])
            result = TOOLS[name](**arguments)
            record("step", run_id=run_id, type="tool_call", name=name, input=arguments, output=result)
            messages.append({"role": "tool", "tool_call_id": asked["id"], "content": json.dumps(result)})
    raise RuntimeError("No answer after 10 turns.")


run_id = record("run", agent="support", session_id="chat-1")["run_id"]
try:
    answer = support(run_id, "Please refund order A-1042.")
except Exception as error:
    record(f"run/{run_id}/fail", error=repr(error))
    raise
record(f"run/{run_id}/complete", output=answer)
print(answer)
