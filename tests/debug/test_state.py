"""What the agent knew at a step or a time."""

from copy import deepcopy
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.debug.state.moments import state_at_step, state_at_time
from agent_debugger.debug.state.world import merge_patched
from agent_debugger.model.entities import Link
from agent_debugger.model.times import from_ns
from tests.traces import EPOCH_NS, agent, answers, asks, chat, plain, says, span, tool

JSON = st.recursive(st.none() | st.integers(0, 3), lambda inner: st.dictionaries(st.sampled_from("abc"), inner))


def states(debugger, run_id):
    stories = [debugger.backend.timelines.story(debugger.run(run_id))]
    return [state_at_step(debugger.recordings, stories, step.id) for step in debugger.steps(run_id)]


def event(**decision):
    return {"type": "event", "name": "think"} | decision


def memory(verb, *records, **more):
    fields = {"operation.name": verb, "memory.store.id": "notes", "memory.records": list(records) or None}
    return {f"gen_ai.{name}": value for name, value in (fields | more).items()}


@given(JSON, JSON)
def test_a_merge_patch_changes_no_argument_and_applies_once(target, patch):
    before = deepcopy([target, patch])
    merged = merge_patched(target, patch)
    assert [target, patch] == before
    assert merge_patched(merged, patch) == merged
    if isinstance(patch, dict):
        assert {key for key in patch if key in merged} == {key for key in patch if patch[key] is not None}


def test_snapshots_and_patches_fold_and_say_what_changed(debugger):
    run_id = debugger.record(
        event(state={"cart": {"tent": 1, "pegs": 8}}),
        event(state_patch={"cart": {"pegs": None, "mat": 2}}),
        event(),
        event(state={"done": True}),
    )
    _, patched, idle, replaced = states(debugger, run_id)
    assert patched.state == idle.state == {"cart": {"tent": 1, "mat": 2}}
    assert [(each.path, each.a, each.b) for each in patched.changed.state] == [
        ("state.cart.pegs", 8, None),
        ("state.cart.mat", None, 2),
    ]
    assert (idle.changed.state, idle.changed.since_step_id) == ([], patched.step_id)
    assert replaced.state == {"done": True}


def test_an_agent_with_a_snapshot_has_its_own_state_and_any_other_shares(debugger):
    def declares(number, parent, **fields):
        return span(number, tool("work", **{f"agent_debugger.{k}": v for k, v in fields.items()}), parent=parent)

    run_id = debugger.send(
        span(1, agent("lead"), lasts=20),
        declares(2, 1, state={"plan": 1}),
        span(3, agent("helper"), parent=1, lasts=2),
        declares(4, 3, state_patch={"helped": True}),
        span(6, agent("loner"), parent=1, lasts=2),
        declares(7, 6, state={"own": 1}),
        declares(9, 1, state_patch={"plan": 2}),
    )
    *_, in_loner, last = states(debugger, run_id)
    assert (in_loner.state, in_loner.state_of) == ({"own": 1}, "loner")
    assert (last.state, last.state_of) == ({"plan": 2, "helped": True}, "lead")


def test_the_conversation_grows_by_a_reply_and_then_by_its_result(debugger):
    request, call = says("user", "Find it"), asks(("c1", "find", {}))
    offers = {"gen_ai.tool.definitions": [{"name": "find"}]}
    run_id = debugger.send(
        span(1, chat([request], call, **offers)),
        span(2, tool("find", {}, "here", "c1")),
        span(3, chat([request, call, answers("c1", "here")], says("assistant", "Done"))),
    )
    asked, answered, done = states(debugger, run_id)
    assert [len(each.conversation) for each in (asked, answered, done)] == [2, 3, 4]
    assert [each.changed.messages_from for each in (asked, answered, done)] == [0, 2, 3]
    assert plain(answered.conversation[-1].parts[0]).items() >= {"id": "c1", "response": "here"}.items()
    assert [tool.name for tool in answered.available_tools] == asked.changed.tools_added == ["find"]
    assert (done.available_tools, done.changed.tools_removed) == ([], ["find"])


def test_calls_without_content_leave_a_warning_and_no_conversation(debugger):
    (state,) = states(debugger, debugger.send(span(1, chat())))
    assert (state.conversation, state.state, state.warnings[0].code) == ([], None, "content_not_captured")


def test_entities_are_merged_linked_and_deleted(debugger):
    link = {"op": "link", "id": "a", "to": 7, "relation": "cites"}
    run_id = debugger.record(
        event(changes=[{"op": "upsert", "id": "a", "label": "Open", "confidence": 0.9, "page": 3}, link]),
        event(changes=[{"op": "upsert", "id": "a", "confidence": 0}]),
        event(changes=[{"op": "delete", "id": 7}]),
    )
    linked, judged, deleted = states(debugger, run_id)
    assert linked.links == linked.changed.links_added == [Link("a", "7", "cites")]
    assert plain(judged.entities[0]) == {"id": "a", "label": "Open", "confidence": 0, "details": {"page": 3}}
    assert judged.changed.entities == ["a"]
    assert ([each.id for each in deleted.entities], deleted.links) == (["a"], [])
    assert deleted.changed.links_removed == linked.links


def test_memory_follows_the_operations_that_succeeded(debugger):
    run_id = debugger.send(
        span(1, memory("search_memory", {"id": "m0", "content": "likes tea"})),
        span(2, memory("create_memory", {"content": "is vegan"}, **{"memory.record.id": "m1"})),
        span(3, memory("update_memory", {"id": "m1", "content": "eats fish"})),
        span(4, memory("delete_memory", **{"memory.record.id": "m0"}), error="refused"),
        span(5, memory("delete_memory", **{"memory.record.id": "m0"})),
        span(6, memory("delete_memory_store")),
    )
    found = states(debugger, run_id)
    assert [[record.content for record in state.memory] for state in found] == [
        ["likes tea"],
        ["likes tea", "is vegan"],
        ["likes tea", "eats fish"],
        ["likes tea", "eats fish"],
        ["eats fish"],
        [],
    ]
    assert [record.recalled for record in found[1].memory] == [True, False]
    assert [record.id for record in found[4].changed.memory_removed] == ["m0"]


def test_a_time_gives_the_last_step_that_had_ended_across_a_sessions_runs(debugger):
    def patches(number, **patch):
        fields = {"agent_debugger.state_patch": patch, "gen_ai.conversation.id": "states"}
        return debugger.run(debugger.send(span(number, tool("work", **fields)))).id

    patches(1, first=1), patches(5, second=2)
    timelines = debugger.backend.timelines
    stories = timelines.stories(timelines.of_session("states"))
    moments = [from_ns(EPOCH_NS) + timedelta(seconds=seconds) for seconds in (1.4, 1.5, 5.4, 99)]
    assert [state_at_time(debugger.recordings, stories, at).state for at in moments] == [
        None,
        {"first": 1},
        {"first": 1},
        {"first": 1, "second": 2},
    ]


def test_a_run_that_grows_or_is_corrected_is_read_again(debugger):
    def declares(number, value, **more):
        return span(number, tool("work", **{"agent_debugger.state": {"n": value}}, **more))

    run_id = debugger.send(declares(1, "pending", **{"agent_debugger.pending": True}))
    assert [state.state for state in states(debugger, run_id)] == [{"n": "pending"}]
    debugger.send(declares(1, "final"), declares(2, "next"), run_id=run_id)
    assert [state.state for state in states(debugger, run_id)] == [{"n": "final"}, {"n": "next"}]


def test_a_deletion_takes_the_links_that_it_names(debugger):
    links = [
        {"op": "link", "id": "a", "to": to, "relation": relation} for to in "bc" for relation in ("cites", "denies")
    ]
    deletions = [{"to": "b", "relation": "cites"}, {"to": "c"}, {}]
    steps = [event(changes=links), *(event(changes=[{"op": "delete", "id": "a"} | each]) for each in deletions)]
    found = states(debugger, debugger.record(*steps))
    assert [len(state.links) for state in found] == [4, 3, 1, 0]
    assert found[2].links == [Link("a", "b", "denies")]
