"""What led to a step, and what it led to."""

from agent_debugger.debug.causes import causes_of
from tests.traces import agent, answers, asks, chat, says, span, tool


def causes(debugger, step):
    return causes_of(debugger.store.runs, *debugger.backend.timelines.scene(step.id))


def told(found):
    return [(each.step and each.step.name, each.relation, each.attribution) for each in found]


def test_tool_call_ids_tie_calls_and_results_together(debugger):
    request, both = says("user", "Go"), asks(("c1", "find", {}), ("c2", "pay", {}))
    run_id = debugger.send(
        span(1, agent(), lasts=9),
        span(2, chat([request], both, model="asker"), parent=1),
        span(3, tool("find", {}, "a", "c1"), parent=1),
        span(4, tool("pay", {}, "b"), parent=1),
        span(5, chat([request, both, answers("c1", "a"), answers("c2", "b")], model="reader"), parent=1),
    )
    _, asker, find, _, reader = (causes(debugger, step) for step in debugger.steps(run_id))
    assert asker.trigger == "A message with the role user came in."
    assert told(asker.caused) == [("find", "tool_call", "exact"), ("pay", "tool_call", "heuristic")]
    assert (find.trigger, find.agent) == ("asker asked for it.", "planner")
    assert told(find.caused) == [("reader", "tool_result", "exact")]
    assert reader.trigger == "The result of find, pay came back."
    assert [each.name for each in reader.reads] == ["2 new tool messages"]


def test_a_sub_agent_costs_what_happened_inside_it(debugger):
    run_id = debugger.send(
        span(1, agent("lead"), lasts=9),
        span(2, agent("helper"), parent=1, lasts=5),
        span(3, chat(tokens=(1000, 100)), parent=2),
        span(4, chat(tokens=(2000, 100)), parent=2),
        span(8, chat(tokens=(5, 5)), parent=1),
    )
    _, helper, first, second, _ = (causes(debugger, step) for step in debugger.steps(run_id))
    assert (helper.cost_usd, helper.total_tokens) == (None, 3200)
    assert helper.total_cost_usd == round(first.cost_usd + second.cost_usd, 12)
    assert told(second.caused_by) == [("gpt-4o", "sequence", "heuristic"), ("helper", "parent", "exact")]


def test_span_links_lead_both_ways_between_runs_even_from_an_outer_span(debugger):
    sender = debugger.send(span(1, tool("enqueue")))
    links = [{"traceId": sender, "spanId": f"{1:016x}"}, {"traceId": "e" * 32, "spanId": "e" * 16}]
    worker = debugger.send(span(2, agent(), lasts=5, links=links), span(3, tool("work"), parent=2))
    (enqueue,), (work,) = debugger.steps(sender), debugger.steps(worker, "tool_call")
    assert told(causes(debugger, work).caused_by) == [("enqueue", "link", "exact"), (None, "link", "exact")]
    assert [(each.step.run_id, each.relation) for each in causes(debugger, enqueue).caused] == [(worker, "link")]


def test_native_steps_declare_their_causes_reads_and_writes(debugger):
    inner = debugger.record({"type": "tool_call", "name": "dig"})
    judge = {"caused_by": ["s1"], "reads": ["c1"], "changes": [{"op": "delete", "id": 0}], "state_patch": {"n": 1}}
    outer = debugger.record(
        {"type": "event", "name": "plan", "step_id": "s1"},
        {"type": "sub_agent", "name": "digger", "metadata": {"run_id": inner}},
        {"type": "event", "name": "judge"} | judge,
    )
    (plan, digger, judged), (dig,) = debugger.steps(outer), debugger.steps(inner)
    later = debugger.steps(debugger.record({"type": "event", "name": "appeal", "caused_by": judged.id}))[0]
    found = causes(debugger, judged)
    assert (causes(debugger, plan).trigger, found.trigger) == ("The run began.", "The agent says that plan caused it.")
    assert [(each.kind, each.name) for each in found.reads + found.writes] == [
        ("entity", "c1"),
        ("entity", "0"),
        ("state", "n"),
    ]
    assert [(each.step_id, each.relation) for each in found.caused] == [(later.id, "declared")]
    assert told(causes(debugger, digger).caused) == [("dig", "sub_agent_run", "exact")]
    assert told(causes(debugger, dig).caused_by) == [("digger", "sub_agent_run", "exact")]
