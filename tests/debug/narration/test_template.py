"""The template's sentences, on real runs."""

from datetime import timedelta

from agent_debugger.debug.narration import recent
from agent_debugger.debug.narration.actions import action_of
from agent_debugger.debug.narration.beats import cues_of, narration_of
from agent_debugger.debug.narration.check import flaw_in
from agent_debugger.debug.narration.template import sentence_for
from agent_debugger.model.times import from_ns
from tests.traces import EPOCH_NS, FAILING_CASES, agent, asks, chat, says, span, tool


def stories(debugger, run_id):
    timelines = debugger.backend.timelines
    return timelines.stories(timelines.of_run(run_id))


def told(debugger, run_id):
    return [beat.text for beat in narration_of(stories(debugger, run_id)).beats]


def test_a_run_that_went_wrong(debugger):
    assert told(debugger, debugger.send_case("openinference-langgraph/fail")["trace_ids"][0])[:3] == [
        "The model gpt-4o-mini asked for lookup_order with order_id “A-1042”.",
        "The agent called lookup_order with order_id “A-1042”, "
        "and got order_id “A-1042”, total 59.9 and status “delivered”.",
        "The model gpt-4o-mini asked for issue_refund with order_id “A-1042” and amount 599.0.",
    ]


def test_every_kind_of_step(debugger):
    run_id = debugger.record(
        {"type": "llm_call", "name": "small", "input": "Hi", "output": "Hello.\n\x1b[2JBye."},
        {"type": "llm_call", "name": "small", "error": "rate limit"},
        {"type": "llm_call", "name": "small"},
        {"type": "tool_call", "name": "pay bill", "input": {"to": ["a", "b"], "at": {"day": 3}}, "error": "No funds."},
        {"type": "tool_call", "name": "ping"},
        {"type": "tool_result", "name": "ping", "output": []},
        {"type": "sub_agent", "name": "critic", "input": "Check it", "output": {"score": 2**70}},
        {"type": "event", "name": "decision", "reasoning": "It is cheaper"},
    )
    assert told(debugger, run_id) == [
        "The model small answered “Hello. [2JBye.”",
        "The model small failed: “rate limit”.",
        "The model small was called, and no answer was recorded.",
        "The agent called “pay bill” with to (“a” and “b”) and at (day 3), but it failed: “No funds.”",
        "The agent called ping.",
        "The tool ping returned an empty list.",
        "The agent handed work to critic with “Check it”, and got score 1180591620717411303424.",
        "The agent noted decision, reasoning “It is cheaper”.",
    ]


def test_a_call_with_no_result_is_going_on_only_while_its_run_is(debugger):
    run_id = debugger.send(span(2, chat([says("user", "Go")], asks(("1", "dig", {"depth": 3}))), parent=1))
    assert told(debugger, run_id)[-1] == "The agent is calling dig with depth 3."
    debugger.send(span(1, agent(), lasts=5), run_id=run_id)
    assert told(debugger, run_id)[-1] == "The agent called dig with depth 3, and no result was recorded."


def test_a_long_value_is_cut_between_words(debugger):
    [sentence] = told(debugger, debugger.record({"type": "tool_call", "name": "add", "input": "12345 " * 50_000}))
    assert sentence.endswith(" 12345…”.")
    assert len(sentence) < 250


def test_every_sentence_of_every_producer_passes_the_check(debugger):
    run_ids = [run_id for case in FAILING_CASES for run_id in debugger.send_case(case)["trace_ids"]]
    cues = [cue for run_id in run_ids for cue in cues_of(stories(debugger, run_id))]
    assert len(cues) > 100
    for cue in cues:
        action = action_of(cue.story, cue.scene)
        assert flaw_in(sentence_for(action), action, cue.story.run.tools) is None, sentence_for(action)


def test_the_last_minutes_reach_into_runs_that_began_earlier(debugger, monkeypatch):
    def send(name, began, lasted, **steps):
        calls = [span(2 + n, tool(step), parent=1, at=at, lasts=10) for n, (step, at) in enumerate(steps.items())]
        return debugger.run(debugger.send(span(1, agent(name), at=began, lasts=lasted), *calls))

    def names(agent):
        found = recent.recent_steps(debugger.backend.timelines, agent, 5, from_ns(EPOCH_NS) + timedelta(seconds=9000))
        return [cue.scene.step.name for cue in found.cues], found.is_cut

    send("owl", 0, 9500, too_early=100, overlapping=8695, inside=8800, too_late=9100)
    for began in (8000, 8100, 8200):
        send("owl", began, 20, over=began)
    send("owl", 8900, 20, fresh=8900)
    send("lark", 8910, 20, of_another=8910)
    monkeypatch.setattr(recent, "MAX_RUNS", 2)
    assert names("owl") == (["overlapping", "inside", "fresh"], False)
    assert names(None) == (["fresh", "of_another"], True)
