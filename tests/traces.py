"""Builds OTLP, and feeds it to a backend in this process."""

import itertools
import json

import msgspec

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend
from agent_debugger.debug.context import context_of
from agent_debugger.debug.diff.runs import diff_runs
from agent_debugger.debug.search import search_steps
from agent_debugger.ingest.files.importer import import_file
from agent_debugger.model.native import RunCompletion
from agent_debugger.model.runs import RunFilter
from tests.server import CORPUS, eventually

EPOCH_NS = 1_790_000_000 * 10**9

CAPTURES = CORPUS.with_name("captures")
CASES = sorted(f"{file.parts[-3]}/{file.parts[-2]}" for file in CORPUS.parent.glob("*/*/*/expected.json"))
FAILING_CASES = [case for case in CASES if case.endswith("/fail")]

_run_numbers = itertools.count(1)


def folder_of(case):
    return next(folder / case for folder in (CORPUS, CAPTURES) if (folder / case).exists())


def new_run_id():
    return f"{next(_run_numbers):032x}"


def any_value(value):
    match value:
        case bool():
            return {"boolValue": value}
        case int():
            return {"intValue": str(value)}
        case float():
            return {"doubleValue": value}
        case str():
            return {"stringValue": value}
    return {"stringValue": json.dumps(value)}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items() if value is not None]


def span(number, attributes=None, parent=None, at=None, lasts=0.5, error=None, scope="test", events=(), **fields):
    """Times are seconds. A span starts at its own number unless `at` says otherwise."""
    start = EPOCH_NS + round((number if at is None else at) * 1e9)
    return {
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": f"span {number}",
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": str(start + round(lasts * 1e9)),
        "attributes": pairs(attributes or {}),
        "status": {} if error is None else {"code": 2, "message": error},
        "events": [{"name": name, "attributes": pairs(values)} for name, values in events],
        "scope": scope,
    } | fields


def log(span_number, name, body=None, attributes=None, at=0):
    return {
        "spanId": f"{span_number:016x}",
        "eventName": name,
        "observedTimeUnixNano": str(EPOCH_NS + round(at * 1e9)),
        "body": None if body is None else any_value(body),
        "attributes": pairs(attributes or {}),
    }


def agent(name="planner", **more):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name} | more


def chat(messages=None, reply=None, tokens=(None, None), model="gpt-4o", **more):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": model,
        "gen_ai.input.messages": messages,
        "gen_ai.output.messages": reply and [reply],
        "gen_ai.usage.input_tokens": tokens[0],
        "gen_ai.usage.output_tokens": tokens[1],
    } | more


def tool(name, arguments=None, result=None, call_id=None, **more):
    return {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": call_id,
        "gen_ai.tool.call.arguments": arguments,
        "gen_ai.tool.call.result": result,
    } | more


def says(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def asks(*calls):
    """Each call is an id, a name and arguments."""
    parts = [{"type": "tool_call", "id": call_id, "name": name, "arguments": args} for call_id, name, args in calls]
    return {"role": "assistant", "parts": parts}


def answers(call_id, response):
    return {"role": "tool", "parts": [{"type": "tool_call_response", "id": call_id, "response": response}]}


def plain(value):
    return msgspec.to_builtins(value)


class Debugger:
    """The real backend, without its HTTP front."""

    def __init__(self, directory, is_serving=False, **settings):
        self.backend = Backend(Config(data_dir=directory, **settings), is_serving=is_serving)
        self.recordings, self.store = self.backend.recordings, self.backend.store

    def send(self, *spans, run_id=None, resource=None):
        run_id = run_id or new_run_id()
        scopes = [{"scope": {"name": each["scope"]}, "spans": [each | {"traceId": run_id}]} for each in spans]
        group = {"resource": {"attributes": pairs(resource or {})}, "scopeSpans": scopes}
        self.receive("traces", {"resourceSpans": [group]})
        return run_id

    def send_logs(self, *logs, run_id):
        records = [each | {"traceId": run_id} for each in logs]
        self.receive("logs", {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})

    def receive(self, signal, request):
        assert not self.backend.otlp.receive(signal, "json", json.dumps(request).encode()).reasons

    def send_case(self, case):
        """`case` is a folder of the corpus or of the captures, such as `otel-openai/fail`."""
        for file in sorted(folder_of(case).glob("[0-9]*")):
            _, signal, encoding = file.name.split(".")
            self.backend.otlp.receive(signal, "protobuf" if encoding == "pb" else "json", file.read_bytes())
        return json.loads((folder_of(case) / "expected.json").read_text())

    def import_file(self, content):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        return import_file(content, 1 << 26, self.backend.otlp.record_imported)

    def record(self, *steps, **run):
        """A completed native run."""
        native = self.backend.native
        run_id = native.start_run(json.dumps({"agent": "native"} | run).encode())
        native.add_steps(json.dumps({"steps": [step | {"run_id": run_id} for step in steps]}).encode())
        return native.note_on_run(run_id, "complete", RunCompletion, b"{}")

    def run(self, run_id):
        return self.recordings.run(run_id)

    def steps(self, run_id, type=None):
        return [step for step in self.store.runs.steps(self.run(run_id).id) if type in (None, step.type)]

    def shown(self, run_id):
        return [(step.type, step.name) for step in self.steps(run_id) if not step.plumbing]

    def full(self, step):
        return self.recordings.full_step(step.id)

    def context(self, step):
        return context_of(self.recordings, step.id)

    def diff(self, a, b):
        return diff_runs(self.backend.sides, a, b)

    def settle(self):
        eventually(lambda: not self.store.journal.pending(1))

    def search(self, query, type=None, limit=50, offset=0, **filters):
        self.settle()
        return search_steps(self.store, query, RunFilter(**filters), type, limit, offset)[0]
