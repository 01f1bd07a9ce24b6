"""Forks in a backend in this process, and the corpus's job as a model."""

import json

from agent_debugger.whatif.blame.planning import plan_blame
from agent_debugger.whatif.forks.plan import plan_fork
from agent_debugger.whatif.forks.requests import blame_request, fork_request, supplied_result
from tests.scripted_model import calling, completion
from tests.server import eventually
from tests.traces import agent, answers, asks, chat, says, span, tool

EXACTLY = {"system": "Refund exactly the total."}
RIGHT_AMOUNT = {"tool": "issue_refund", "arguments": {"amount": 59.9}}


def refunds(request):
    """Gets the amount right only when its prompt says `exactly`."""
    results = sum(message["role"] == "tool" for message in request["messages"])
    amount = 59.9 if "exactly" in json.dumps(request["messages"][0]) else 599.0
    turns = [("lookup_order", {"order_id": "A-1042"}), ("issue_refund", {"order_id": "A-1042", "amount": amount})]
    reply = calling(turns[results]) if results < 2 else completion("Sorry, the refund could not be issued.")
    return reply | {"usage": {"prompt_tokens": 1000, "completion_tokens": 100}}


def scripted_run(debugger, *turns, system="Be brief.", request="Go.", outcome=None, **attributes):
    """Each turn is an answer, what the user says next as ("user", text), or a list of (tool, arguments, result)."""
    context, spans = [says("system", system), says("user", request)], []
    for turn in turns:
        number = len(spans) + 2
        if isinstance(turn, tuple):
            context.append(says(*turn))
            continue
        calls = [] if isinstance(turn, str) else [(f"c{number}_{n}", *each) for n, each in enumerate(turn)]
        reply = asks(*(call[:3] for call in calls)) if calls else says("assistant", turn)
        spans.append(span(number, chat(list(context), reply, (100, 10)) | attributes, parent=1))
        context.append(reply)
        for call_id, name, arguments, result in calls:
            error = str(result) if isinstance(result, Exception) else None
            fields = tool(name, arguments, None if error else result, call_id)
            spans.append(span(len(spans) + 2, fields, parent=1, error=error))
            context.append(answers(call_id, f"Failed: {error}" if error else result))
    return debugger.send(span(1, agent() | {"agent_debugger.outcome": outcome}, lasts=len(spans) + 2), *spans)


class Forker:
    def __init__(self, debugger):
        self.debugger, self.backend, self.forks = debugger, debugger.backend, debugger.backend.forks

    def call(self, run_id, number):
        return self.debugger.steps(run_id, "llm_call")[number]

    def refund_decision(self, case="otel-openai/fail"):
        return self.call(self.debugger.send_case(case)["trace_ids"][0], 1)

    def plan(self, step, edits=None, **body):
        request = fork_request(body | {"edits": edits})
        return plan_fork(self.backend.library, step.id, request, self.backend.preferences)

    def request(self, step, edits=None, **body):
        return self.plan(step, edits, **body).preview().request

    def start(self, step, edits=None, **body):
        return self.forks.start(self.plan(step, edits, **body), body | {"edits": edits})

    def fork(self, step, edits=None, **body):
        return self.settled(self.start(step, edits, **body))

    def blame_plan(self, failing, passing, **body):
        request = blame_request(body | {"failing": failing, "passing": passing})
        return plan_blame(self.backend.library, request, self.backend.preferences)

    def blame(self, failing, passing, **body):
        return self.settled(self.forks.start(self.blame_plan(failing, passing, **body), body))

    def supply(self, fork, **body):
        return self.settled(self.forks.supply(fork.id, supplied_result(body)))

    def settled(self, fork):
        eventually(lambda: self.forks.get(fork.id).status != "running")
        return self.forks.get(fork.id)

    def origins(self, run_id):
        return [
            (step.name if step.type != "llm_call" else "model", step.origin) for step in self.debugger.steps(run_id)
        ]


def codes(holder):
    return [warning.code for warning in holder.warnings]
