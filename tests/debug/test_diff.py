import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.debug import alignment
from agent_debugger.debug.diff import sides
from agent_debugger.debug.diff.changes import changes_between
from agent_debugger.debug.diff.comparable import read_side
from tests.model.test_json_values import VALUES
from tests.server import eventually
from tests.traces import agent, answers, asks, chat, says, span, tool

ROOT, GO, DONE = span(1, agent(), lasts=50), says("user", "Go"), says("assistant", "Done")


def call(name, given=None, output="ok", **fields):
    return {"type": "tool_call", "name": name, "input": given, "output": output, "duration_ms": 50} | fields


def ops(diff):
    return [row.op for row in diff.rows]


def test_added_removed_and_changed_steps(debugger):
    a = debugger.record(call("find"), call("check"), call("pay", {"amount": 5, "to": "x"}))
    b = debugger.record(call("find"), call("pay", {"to": "x", "amount": 5.5}), call("mail"))
    diff = debugger.diff(a, b)
    assert ops(diff) == ["same", "removed", "changed", "added"]
    assert [(change.path, change.a, change.b) for change in diff.rows[2].changes] == [("input.amount", 5, 5.5)]
    assert (diff.first_divergence.b_step_id, diff.first_divergence.summary) == (None, "Only A has the tool call check.")


def test_an_earlier_output_comes_before_a_later_input_in_one_native_batch(debugger):
    a, b = (debugger.record(call("find", output=n), call("pay", n)) for n in (1, 2))
    assert debugger.diff(a, b).first_divergence.b_step_id == debugger.steps(b)[0].id


def test_a_cause_inside_a_step_comes_before_that_steps_output(debugger):
    def run(value):
        outer = span(2, tool("delegate", result=value), 1, lasts=9)
        return debugger.send(ROOT, outer, span(3, tool("read", result=value), 2))

    a, b = run("1"), run("2")
    assert debugger.diff(a, b).first_divergence.b_step_id == debugger.steps(b)[2].id


def test_a_streaming_models_choice_comes_before_the_tool_that_it_overlaps(debugger):
    def run(amount):
        asking = span(2, chat([GO], asks(("c1", "pay", {"amount": amount}))), 1, lasts=9)
        return debugger.send(ROOT, asking, span(3, tool("pay", {"amount": amount}, call_id="c1"), 1))

    a, b = run(1), run(2)
    assert debugger.diff(a, b).first_divergence.b_step_id == debugger.steps(b, "llm_call")[0].id


def test_a_change_is_not_repeated_in_every_later_call(debugger):
    def run(prompt, call_id):
        history, spans = [says("system", prompt), GO], [ROOT]
        for turn in range(3):
            ask = asks((f"{call_id}{turn}", "fetch", {"turn": turn}))
            spans.append(span(2 + turn, chat(history, ask), 1))
            history = [*history, ask, answers(f"{call_id}{turn}", "page")]
        return debugger.send(*spans)

    diff = debugger.diff(run("Be brief.", "x"), run("Be bold.", "y"))
    assert ops(diff) == ["changed"] + ["same"] * 5
    assert (
        diff.first_divergence.summary
        == "The call to gpt-4o had a different system prompt: “Be bold.” in B, “Be brief.” in A."
    )


def test_a_retried_model_call_is_one_added_step(debugger):
    a = debugger.send(ROOT, span(2, chat([GO], DONE), 1))
    b = debugger.send(ROOT, span(2, chat([GO]), 1, error="429"), span(3, chat([GO], DONE), 1))
    assert ops(debugger.diff(a, b)) == ["added", "same"]


def test_another_model_setting_or_tool_description_is_a_change(debugger):
    def run(model, temperature, description):
        more = {
            "gen_ai.request.temperature": temperature,
            "gen_ai.tool.definitions": [{"name": "t", "description": description}],
        }
        return debugger.send(span(1, chat([GO], DONE, model=model) | more))

    (row,) = debugger.diff(run("gpt-4o", 0.0, "Old"), run("o3", 1.0, "New")).rows
    assert [change.path for change in row.changes] == ["model", "temperature", "tools.t.description"]


def test_what_one_run_did_not_record_is_no_difference_but_a_warning(debugger):
    diff = debugger.diff(debugger.send(span(1, chat([GO], DONE))), debugger.send(span(1, chat())))
    assert diff.identical and [each.code for each in diff.warnings] == ["content_missing"]


def test_equal_steps_with_another_ending(debugger):
    step = span(2, tool("t"), 1)
    diff = debugger.diff(debugger.send(ROOT, step), debugger.send(span(1, agent(), error="gave up"), step))
    assert diff.identical and [change.path for change in diff.run_changes] == ["status", "outcome", "error"]


def test_long_runs_that_differ_everywhere_still_pair_up(debugger):
    a = debugger.record(*[call(f"t{n % 7}", n) for n in range(300)])
    b = debugger.record(call("extra"), *[call(f"t{n % 7}", -n - 1) for n in range(300)])
    assert ops(debugger.diff(a, b)) == ["added"] + ["changed"] * 300


SEQUENCES = st.lists(st.integers(0, 4), max_size=30)


@given(SEQUENCES, SEQUENCES)
def test_an_alignment_uses_every_item_once_and_in_order(a, b):
    stretches = list(alignment.common_runs(a, b))
    pairs = alignment.best_pairs(range(len(a)), range(len(b)), lambda i, j: a[i] == b[j])
    for side, items in enumerate((a, b)):
        assert [at for each in stretches for at in each[side]] == list(range(len(items)))
        assert [pair[side] for pair in pairs if pair[side] is not None] == list(range(len(items)))
    equal = [(i, j) for left, right, same in stretches if same for i, j in zip(left, right, strict=True)]
    assert all(a[i] == b[j] for i, j in equal)
    assert len(equal) == sum(None not in pair for pair in pairs)


def test_very_long_sequences_are_aligned_in_windows():
    a = list(range(60_000))
    b = [-1, *a[:30_000], *a[30_010:]]
    assert sum(len(left) for left, _, same in alignment.common_runs(a, b) if same) == len(b) - 1


@given(VALUES, VALUES)
def test_changes_are_symmetric_and_a_value_equals_itself(a, b):
    assert not list(changes_between(a, a, "x"))
    assert bool(list(changes_between(a, b, "x"))) == bool(list(changes_between(b, a, "x")))


def turns(debugger, *steps, prompt="Go"):
    """A run whose model asks for each list of (name, arguments, result) at once, and then answers."""
    history, spans = [says("user", prompt)], [ROOT]
    for calls in steps:
        ask = asks(*[(f"c{len(spans)}{name}{given}", name, given) for name, given, _ in calls])
        spans.append(span(len(spans) + 1, chat(history, ask), 1))
        history = [*history, ask]
        for part, (name, arguments, result) in zip(ask["parts"], calls, strict=True):
            spans.append(span(len(spans) + 1, tool(name, arguments, result, part["id"]), 1))
            history.append(answers(part["id"], result))
    return debugger.send(*spans, span(len(spans) + 1, chat(history, DONE), 1))


def test_parallel_tools_may_run_in_any_order(debugger):
    one, two, three = (("fetch", {"page": page}, f"text {page}") for page in (1, 2, 3))
    a = turns(debugger, [one, two])
    diff = debugger.diff(a, turns(debugger, [two, one]))
    assert diff.identical and diff.first_action_divergence is None
    assert [(row.b.index, row.tolerated) for row in diff.rows[1:3]] == [(2, "reordered"), (3, "reordered")]
    assert ops(debugger.diff(a, turns(debugger, [two, three]))) == ["changed", "same", "changed", "changed"]


def test_tools_that_ran_one_after_the_other_may_not(debugger):
    assert not debugger.diff(debugger.record(call("a"), call("b")), debugger.record(call("b"), call("a"))).identical


def test_a_cause_is_set_apart_from_its_echoes(debugger):
    def run(unit, advice):
        return turns(debugger, [("forecast", {}, f"40 {unit}")], [("pack", {"item": advice}, f"packed {advice}")])

    diff = debugger.diff(run("celsius", "hat"), run("fahrenheit", "coat"))
    assert [row.role for row in diff.rows] == [None, "cause", "echo", "echo", "echo"]


def test_an_independent_second_difference_is_a_cause_too(debugger):
    a = debugger.record(call("find", output="tent"), call("price", "tent"), call("clock", output="noon"))
    b = debugger.record(call("find", output="stove"), call("price", "stove"), call("clock", output="night"))
    assert [row.role for row in debugger.diff(a, b).rows] == ["cause", "echo", "cause"]


def test_the_first_different_action_looks_past_wording_and_retries(debugger):
    look = ("look", {"id": 1}, "found")
    a = turns(debugger, [look], [("book", {"seat": "2A"}, "ok")], prompt="Hello there")
    b = turns(debugger, [look], [("cancel", {"id": 1}, "ok")], prompt="Hi")
    summary = debugger.diff(a, b).first_action_divergence.summary
    assert summary == 'After 1 equal action, B called cancel(id=1), where A called book(seat="2A").'

    retried = debugger.record(call("find", 1, None, error="timeout"), call("find", 1))
    diff = debugger.diff(debugger.record(call("find", 1)), retried)
    assert ([row.tolerated for row in diff.rows], diff.first_action_divergence) == (["retry", None], None)


def test_the_setups_are_compared(debugger):
    def run(prompt, temperature):
        return debugger.send(span(1, chat([says("system", prompt), GO]) | {"gen_ai.request.temperature": temperature}))

    changes = debugger.diff(run("Be brief.", 0.1), run("Be bold.", 0.9)).setup_changes
    assert [(change.path, change.b) for change in changes] == [
        ("system_prompt[0]", "Be bold."),
        ("settings.temperature", 0.9),
    ]


def model(given, output="ok"):
    return {"type": "llm_call", "name": "gpt-4o", "input": given, "output": output}


HI, REPLY = {"role": "user", "content": "Hi"}, {"role": "assistant", "content": "ok"}


@pytest.mark.parametrize(
    ("a", "b", "path"),
    [
        ([model([HI]), model([HI, REPLY, HI])], [model([HI]), model([HI, HI])], "previous_reply"),
        ([model([HI]), model([HI, REPLY])], [model([HI]), model([HI, REPLY, REPLY])], "context.new[0]"),
        ([model([HI, REPLY])], [model([REPLY, HI])], "context.new[0]"),
        ([model([HI], {"id": "A-1"})], [model([HI], {"id": "B-2"})], "output.text.id"),
        ([model({"prompt": "Sum up", "document": "A"})], [model({"prompt": "Sum up", "document": "B"})], "document"),
        ([model({"messages": [HI], "temperature": 1.5})], [model({"messages": [HI]})], "temperature"),
    ],
)
def test_what_must_not_pass_for_identical(debugger, a, b, path):
    assert debugger.diff(debugger.record(*a), debugger.record(*b)).first_divergence.changes[0].path == path


def test_results_that_were_given_to_each_others_calls(debugger):
    ask = asks(("c1", "fetch", {"page": 1}), ("c2", "fetch", {"page": 2}))

    def run(*results):
        return debugger.send(span(1, chat([GO], ask), 9), span(2, chat([GO, ask, *results], DONE), 9))

    right, swapped = run(answers("c1", "one"), answers("c2", "two")), run(answers("c2", "one"), answers("c1", "two"))
    assert debugger.diff(right, swapped).rows[-1].op == "changed"


def test_a_long_run_is_read_ahead_and_again_when_it_has_changed(debugger, monkeypatch):
    read = []

    def counting(rows, *arguments, **options):
        read.append(len(rows))
        return read_side(rows, *arguments, **options)

    monkeypatch.setattr(sides, "read_side", counting)
    steps = [{"type": "tool_call", "name": "count", "step_id": n, "output": n} for n in range(1000)]
    a, b = debugger.record(*steps), debugger.record(*steps)
    eventually(lambda: len(read) >= 2)
    assert debugger.diff(a, b).identical
    assert read == [1000, 1000]

    debugger.backend.native.add_step(json.dumps(steps[7] | {"run_id": b, "output": "other"}).encode())
    assert debugger.diff(a, b).first_divergence.changes[0].b == "other"
    assert debugger.diff(b, a).first_divergence.changes[0].a == "other"
