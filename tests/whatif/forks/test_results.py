"""A recorded result goes to the call that it answered, and to no other."""

import json

import pytest

from agent_debugger.model.json_values import dumps
from tests.scripted_model import calling, completion

BOTH = calling(("get", {"id": 1}), ("get", {"id": 2}))
FIRST_ID, SECOND_ID = (call["id"] for call in BOTH["choices"][0]["message"]["tool_calls"])


def asked(arguments=None, output=None, **metadata):
    return {"type": "tool_call", "name": "get", "input": arguments, "output": output, "metadata": metadata}


def answered(output, arguments=None, **metadata):
    return asked(arguments, output, **metadata) | {"type": "tool_result"}


def model_call(reply):
    return {
        "type": "llm_call",
        "name": "m",
        "input": {"messages": [{"role": "user", "content": "Go."}]},
        "output": reply,
    }


def results_after(forker, model, reply, *steps):
    """What a fork that makes both calls is given for each: None if it has to wait."""
    native = forker.backend.native
    run_id = native.start_run(b'{"agent": "a"}')
    for step in (model_call(reply), *steps):
        native.add_step(dumps(step | {"run_id": run_id}))
    model.answer_by(lambda request: BOTH if len(request["messages"]) == 1 else completion("Done."))
    fork = forker.fork(forker.call(run_id, 0))
    while fork.pending:
        fork = forker.supply(fork, id=fork.pending[0].id, result=None)
    sent = model.requests[-1]["body"]["messages"]
    return [None if each["content"] == "null" else each["content"] for each in sent[2:]]


@pytest.mark.parametrize(
    ("steps", "results"),
    [
        ([asked({"id": 2}, "two")], [None, "two"]),
        ([asked({"id": 3}, "three")], [None, None]),
        ([asked({"id": "2", "fast": True}, "two"), asked({"id": 1, "fast": True}, "one")], ["one", "two"]),
        ([asked(None, "two", tool_call_id=SECOND_ID), asked(None, "one", tool_call_id=FIRST_ID)], ["one", "two"]),
        ([asked({"id": 1}), asked({"id": 2}), answered("one"), answered("two")], ["one", "two"]),
        ([asked({"id": 1}), asked({"id": 2}), answered("two", {"id": 2})], [None, "two"]),
        ([asked({"id": 1}, call_id="x"), asked({"id": 2}, call_id="y"), answered("two", call_id="y")], [None, "two"]),
    ],
)
def test_of_parallel_calls_each_gets_its_own(forker, model, steps, results):
    assert results_after(forker, model, BOTH, *steps) == results


def test_a_call_that_was_never_answered_does_not_take_a_later_calls_result(forker, model):
    steps = [asked({"id": 1}), model_call(calling(("get", {"id": 2}))), asked({"id": 2}), answered("two")]
    assert results_after(forker, model, calling(("get", {"id": 1})), *steps) == [None, "two"]


@pytest.mark.parametrize(
    "message",
    [
        {"function_call": {"name": "lookup_order", "arguments": json.dumps({"order_id": "A-1042"})}},
        {"content": [{"type": "tool_use", "name": "lookup_order", "input": {"order_id": "A-1042"}}]},
    ],
)
def test_a_live_call_in_another_shape_is_answered_like_any_other(forker, model, message):
    reply = {"choices": [{"message": {"role": "assistant"} | message}]}
    model.answer_by(lambda request: reply if len(request["messages"]) == 4 else completion("Done."))
    assert forker.fork(forker.refund_decision()).status == "done"
    call, result = model.requests[-1]["body"]["messages"][4:]
    assert (call["content"], result["tool_call_id"]) == (None, call["tool_calls"][0]["id"])
    assert "delivered" in result["content"]
