"""Pairs of runs whose true cause is known, and the scripted model that plays them."""

import json
import random
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

FEWEST_DIFFERENCES, MOST_DIFFERENCES = 5, 8


@dataclass(frozen=True)
class Place:
    """Where two runs may differ. `sign` is in a request's JSON only when this is as in the passing run."""

    kind: str
    failing: Any
    passing: Any
    sign: str


PLACES = {
    "rule": Place("prompt sentence", "Hand over when in doubt.", "Settle small claims yourself.", "small claims"),
    "tone": Place("prompt sentence", "Be formal.", "Be warm and brief.", "warm and brief"),
    "order": Place("tool result", "in transit", "lost by the carrier", "lost by the carrier"),
    "policy": Place("tool result", "Ask a supervisor.", "Refund within 30 days.", "within 30 days"),
    "request": Place("user message", "Where is it?", "I want my money back.", "my money back"),
    "reminder": Place("dropped message", None, "Please do not send another one.", "another one"),
    "temperature": Place("setting", 0.9, 0.2, '"temperature": 0.2'),
    "top_p": Place("setting", 1, 0.8, '"top_p": 0.8'),
    "model": Place("model", "gpt-4o-mini", "gpt-4.1-mini", "gpt-4.1-mini"),
    "refund": Place("tool definition", "Refunds.", "Pays back an order that never came.", "never came"),
}
KINDS = list(dict.fromkeys(place.kind for place in PLACES.values()))


@dataclass(frozen=True)
class Case:
    """The model passes at `base_rate`, and `effect` more often when the cause is as in the passing run."""

    id: str
    differences: list[str]
    cause: Place | None
    base_rate: float
    effect: float

    def has_cause(self, value: Json) -> bool:
        """Of a request, or of the edits that make one."""
        return self.cause is not None and self.cause.sign in json.dumps(value)

    def recorded_call(self, passing: bool) -> Json:
        swapped = self.differences if passing else []
        values = {name: place.passing if name in swapped else place.failing for name, place in PLACES.items()}
        request = _request(self.id, values)
        return {"type": "llm_call", "name": request["model"], "input": request, "output": _completion(request, passing)}


def draw_case(id: str, kind: str | None, base_rates: tuple[float, float], effects: tuple[float, float]) -> Case:
    """`id` is its seed, and `kind` that of its cause."""
    chance = random.Random(id)
    names = chance.sample(list(PLACES), len(PLACES))
    names.sort(key=lambda name: PLACES[name].kind != kind)
    if kind:  # Another of the cause's kind should be no likelier than the rest.
        names[1:] = chance.sample(names[1:], len(names) - 1)
    differences = names[: chance.randint(FEWEST_DIFFERENCES, MOST_DIFFERENCES)]
    cause = PLACES[names[0]] if kind else None
    return Case(id, differences, cause, chance.uniform(*base_rates), chance.uniform(*effects) if kind else 0)


class Model:
    """The nth copy of a request has a draw of its own, so an arm's tally does not depend on the order of arrival."""

    def __init__(self) -> None:
        self.url = ""
        self._case: Case | None = None
        self._seen: Counter[str] = Counter()
        self._lock = threading.Lock()

    def play(self, case: Case) -> None:
        self._case, self._seen = case, Counter()

    def complete(self, request: Json) -> Json:
        assert self._case
        text = json.dumps(request, sort_keys=True)
        with self._lock:
            self._seen[text] += 1
            draw = random.Random(f"{text} {self._seen[text]}").random()
        return _completion(request, draw < self._case.base_rate + self._case.effect * self._case.has_cause(request))


@contextmanager
def running_model() -> Iterator[Model]:
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            content = json.dumps(model.complete(request)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        model.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            server.shutdown()


def _request(order: str, values: Json) -> Json:
    prompt = f"You work for a shop. {values['rule']} Look the order up first. {values['tone']} Never guess."
    descriptions = {
        "get_order": "Looks an order up.",
        "get_policy": "Gives the shop's policy.",
        "issue_refund": values["refund"],
        "escalate": "Hands over to a person.",
    }
    return {
        **{name: values[name] for name in ("model", "temperature", "top_p")},
        "messages": [
            {"role": "system", "content": prompt},
            {"role": "user", "content": f"Order {order} is late. {values['request']}"},
            _calling("get_order"),
            {"role": "tool", "tool_call_id": "call_get_order", "content": json.dumps({"status": values["order"]})},
            _calling("get_policy"),
            {"role": "tool", "tool_call_id": "call_get_policy", "content": values["policy"]},
            *([{"role": "user", "content": values["reminder"]}] if values["reminder"] else []),
        ],
        "tools": [
            {"type": "function", "function": {"name": name, "description": text, "parameters": {"type": "object"}}}
            for name, text in descriptions.items()
        ],
    }


def _calling(tool: str) -> Json:
    call = {"id": f"call_{tool}", "type": "function", "function": {"name": tool, "arguments": "{}"}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _completion(request: Json, passes: bool) -> Json:
    reply = _calling("issue_refund" if passes else "escalate")
    return {
        "object": "chat.completion",
        "model": request["model"],
        "choices": [{"index": 0, "message": reply, "finish_reason": "tool_calls"}],
        "usage": {"prompt_tokens": 250, "completion_tokens": 12},
    }
