"""A tool_call and a tool_result that were recorded apart are one exchange."""

from tests.debug.test_causes import causes, told
from tests.debug.test_lineage import traced
from tests.debug.test_state import states
from tests.traces import asks, says


def model(*calls):
    return {"type": "llm_call", "name": "gpt-4o", "input": [says("user", "Refund it")], "output": asks(*calls)}


def call(name, arguments, **more):
    return {"type": "tool_call", "name": name, "input": arguments} | more


def result(name, output, **more):
    return {"type": "tool_result", "name": name, "output": output} | more


def refused_refund(debugger):
    amount = {"amount": 599.0}
    asking, refund = model(("c1", "refund", amount)), call("refund", amount)
    return debugger.record(asking, refund, result("refund", "599.0 exceeds the total"), refund)


def test_a_result_that_repeats_its_calls_arguments_is_no_source(debugger):
    _, first, answer, again = debugger.steps(refused_refund(debugger))
    assert (traced(debugger, again)["amount"].source, traced(debugger, again)["amount"].verdict) == (None, "invented")
    assert traced(debugger, answer) == traced(debugger, first)


def test_the_result_joins_the_conversation_when_it_comes(debugger):
    _, called, answered, _ = states(debugger, refused_refund(debugger))
    assert [message.role for message in called.conversation] == ["user", "assistant"]
    (part,) = answered.conversation[2].parts
    assert (part.id, part.response) == ("c1", "599.0 exceeds the total")


def test_a_result_is_caused_by_its_parent_or_its_namesake_or_the_oldest_open_call(debugger):
    calls = [call("find", {}), call("pay", {}), call("mail", {}, step_id="m")]
    run_id = debugger.record(*calls, result("sent", 1, parent_id="m"), result("pay", 2), result("done", 3))
    assert [told(causes(debugger, step).caused_by) for step in debugger.steps(run_id, "tool_result")] == [
        [("mail", "tool_call", "exact")],
        [("pay", "tool_call", "heuristic")],
        [("find", "tool_call", "heuristic")],
    ]


def test_a_result_may_come_as_the_input_of_its_step(debugger):
    run_id = debugger.record(call("find", {}), result("find", None, input={"total": 59.9}), call("pay", {"sum": 59.9}))
    _, found, pay = debugger.steps(run_id)
    assert traced(debugger, pay)["sum"].source.step_id == found.id
