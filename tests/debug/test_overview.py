"""The overview, and the agent's and the user's perspectives."""

from agent_debugger.debug.overview import overview_of
from agent_debugger.debug.perspectives.decisions import decisions_of
from agent_debugger.debug.perspectives.dialogue import dialogue_of
from tests.traces import agent, asks, chat, says, span, tool

TOOLS = {"gen_ai.tool.definitions": [{"name": "find", "description": "Finds."}, {"name": "pay"}]}


def stories(debugger, *run_ids):
    return [debugger.backend.timelines.story(debugger.run(run_id)) for run_id in run_ids]


def one_call(debugger, prompt="Be kind.", request="Hello", **more):
    call = chat([says("system", prompt), says("user", request)], asks(("c1", "find", {})), **TOOLS | more)
    return debugger.send(span(1, call), resource={"process.command_args": ["python", "my agent.py"]})


def test_an_overview_lists_what_was_used_and_what_was_only_offered(debugger):
    runs = one_call(debugger), one_call(debugger, "Be firm."), one_call(debugger)
    overview = overview_of(stories(debugger, *runs))
    assert (overview.purpose, overview.purpose_declared) == ("Hello", False)
    assert (overview.command, overview.scenario) == ("python 'my agent.py'", None)
    assert [(each.text, each.calls) for each in overview.prompts] == [("Be kind.", 2), ("Be firm.", 1)]
    assert overview.prompts[0].fingerprint == debugger.run(runs[0]).prompt_version
    assert overview.prompts[1].first_step_id == debugger.steps(runs[1])[0].id
    assert [(each.name, each.offered, each.calls) for each in overview.tools] == [("find", True, 3), ("pay", True, 0)]


def test_what_is_declared_wins(debugger):
    declared = {"purpose": "Refunds", "command": "make eval", "scenario": "torn tent"}
    overview = overview_of(stories(debugger, debugger.record({"type": "event", "name": "x"}, metadata=declared)))
    assert (overview.purpose, overview.command, overview.scenario) == tuple(declared.values())
    assert (overview.purpose_declared, overview.fingerprint) == (True, None)


def test_the_fingerprint_follows_the_configuration_and_not_the_request(debugger):
    def fingerprint(**changes):
        return overview_of(stories(debugger, one_call(debugger, **changes))).fingerprint

    assert fingerprint() == fingerprint(request="Something else")
    others = [{"prompt": "Be firm."}, {"model": "o3"}, {"gen_ai.request.temperature": 1}]
    others.append({"gen_ai.tool.definitions": [{"name": "find", "description": "Looks."}, {"name": "pay"}]})
    assert len({fingerprint(), *(fingerprint(**each) for each in others)}) == 5


def test_decisions_are_declared_or_taken_from_what_the_model_said(debugger):
    reply = asks(("c1", "find", {}))
    reply["parts"].insert(0, {"type": "text", "content": "I will look first."})
    alternatives = ["wait", {"action": "pay", "reason": "too early", "confidence": 0.1}]
    declared = {"reasoning": "Cheap.", "confidence": 0.8, "alternatives": alternatives}
    run_id = debugger.send(
        span(1, chat([says("user", "Go")], reply, **TOOLS)),
        span(2, tool("find", {}, "x", "c1", **{f"agent_debugger.{name}": value for name, value in declared.items()})),
    )
    said, chosen = decisions_of(stories(debugger, run_id))
    assert (said.reasoning, said.reasoning_from, said.unused_tools) == ("I will look first.", "said", ["pay"])
    assert (chosen.reasoning, chosen.reasoning_from, chosen.confidence) == ("Cheap.", "declared", 0.8)
    assert [(each.label, each.reason, each.confidence) for each in chosen.alternatives] == [
        ("wait", None, None),
        ("pay", "too early", 0.1),
    ]


def test_the_user_sees_their_own_turns_and_waits_for_each_answer(debugger):
    history = [says("user", "A seat,\nplease"), says("assistant", "Which?"), says("user", "12A")]
    chatted = debugger.send(
        span(1, agent(), lasts=9),
        span(2, chat(history[:1], history[1]), parent=1),
        span(3, agent("checker"), parent=1, lasts=2),
        span(4, chat([says("user", "Internal")], says("assistant", "Fine")), parent=3),
        span(6, chat(history, says("assistant", "Booked.")), parent=1),
    )
    failed = debugger.send(span(20, agent(), lasts=2, error="boom"), span(21, chat([says("user", "Again")]), parent=20))
    turns = dialogue_of(stories(debugger, chatted, failed))
    assert [(turn.role, turn.text, turn.waited_ms, turn.index, turn.inferred) for turn in turns] == [
        ("user", "A seat,\nplease", None, 0, False),
        ("assistant", "Which?", 1500, 1, True),
        ("user", "12A", None, 4, True),
        ("assistant", "Booked.", 4000, 4, False),
        ("user", "Again", None, 5, False),
        ("error", "boom", 2000, 6, False),
    ]
