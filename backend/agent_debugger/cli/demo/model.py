"""The trip planner's scripts behind an OpenAI-compatible endpoint, so that forks can be tried without a real model."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from agent_debugger.cli.demo import scripts
from agent_debugger.cli.demo.agent import Script
from agent_debugger.cli.demo.messages import Message, Part, message, text, text_of, tool_calls_of
from agent_debugger.model.json_values import decoded

# A script is picked by the first of its words that the conversation has.
_SCRIPTS: list[tuple[Script, tuple[str, ...]]] = [
    (scripts.translate, ("Translate the text",)),
    (scripts.book_hotel, ("search_hotels", "list_rooms", "nights in Kyoto")),
    (scripts.advise_on_clothes, ("get_forecast", "Саппоро")),
    (scripts.plan_train, ("find_trains", "Find a train")),
]
_OFF_SCRIPT = "The demo's model is a script for the trip planner, and has no answer to this conversation."


def model_server(port: int = 0) -> ThreadingHTTPServer:
    """On loopback, and not yet serving."""
    return ThreadingHTTPServer(("127.0.0.1", port), _Handler)


def complete(request: dict[str, Any]) -> dict[str, Any]:
    said = json.dumps(request["messages"], ensure_ascii=False)
    script = next(script for script, words in _SCRIPTS if any(each in said for each in words))
    reply = message("assistant", *script(_context(request["messages"])))
    calls = [
        {
            "id": call["id"],
            "type": "function",
            "function": {"name": call["name"], "arguments": _json(call["arguments"])},
        }
        for call in tool_calls_of(reply)
    ]
    answer = {"role": "assistant", "content": text_of(reply) or None} | ({"tool_calls": calls} if calls else {})
    given = len(_json([request["messages"], request.get("tools")]).encode())
    return {
        "object": "chat.completion",
        "model": request.get("model"),
        "choices": [{"index": 0, "message": answer, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {"prompt_tokens": given // 4, "completion_tokens": len(_json(reply["parts"]).encode()) // 4},
    }


def _context(sent: list[dict[str, Any]]) -> list[Message]:
    """The scripts expect the results of one turn in one message."""
    context: list[Message] = []
    for each in sent:
        if each["role"] != "tool":
            calls = [_call(call["function"]) for call in each.get("tool_calls") or []]
            context.append(message(each["role"], text(str(each.get("content") or "")), *calls))
            continue
        if context[-1]["role"] != "tool":
            context.append(message("tool"))
        result = decoded(each["content"])
        response = result if isinstance(result, dict) else {"error": result}
        context[-1]["parts"].append({"type": "tool_call_response", "response": response})
    return context


def _call(function: dict[str, Any]) -> Part:
    return {"type": "tool_call", "name": function["name"], "arguments": json.loads(function["arguments"])}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            status, body = 200, complete(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        except (LookupError, TypeError, ValueError, AttributeError, StopIteration):
            status, body = 400, {"error": {"message": _OFF_SCRIPT}}
        content = _json(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass
