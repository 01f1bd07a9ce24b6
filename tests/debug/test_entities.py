"""The entity graph, declared or inferred."""

from agent_debugger.debug.entities.history import graph_of, history_of
from agent_debugger.debug.entities.inferred import MAX_INFERRED_ENTITIES
from tests.traces import agent, span, tool


def stories(debugger, run_id):
    return [debugger.backend.timelines.story(debugger.run(run_id))]


def step(name, **fields):
    return {"type": "tool_call", "name": name} | fields


def test_an_entity_has_its_source_and_each_step_that_touched_it(debugger):
    claim = {"op": "upsert", "id": "c1"}
    run_id = debugger.record(
        step("fetch", output="News. The bridge opened in 1932. More news."),
        step("extract", changes=[claim | {"label": "Opened 1932", "source_text": "The bridge opened in 1932."}]),
        step("match", changes=[claim, {"op": "link", "id": "e1", "to": "c1", "relation": "supports"}]),
        step("judge", reads=["c1"], changes=[claim | {"confidence": 0.2}, {"op": "delete", "id": "c1"}]),
    )
    found = stories(debugger, run_id)
    history = history_of(found, graph_of(found), "c1")
    assert [(event.index, event.action) for event in history.events] == [
        (1, "proposed"),
        (2, "matched"),
        (2, "linked"),
        (3, "read"),
        (3, "judged"),
        (3, "deleted"),
    ]
    assert (history.entity.label, history.entity.confidence, history.deleted) == ("Opened 1932", 0.2, True)
    assert (history.source.step_name, history.source.attribution) == ("fetch", "exact")


def test_an_outer_spans_changes_show_when_it_ends_and_nonsense_is_passed_over(debugger):
    changes = [{"op": "upsert", "id": "a"}, {"op": "rename", "id": "b"}, {"op": "link", "id": "a"}, {"op": []}, 7]
    root = span(1, agent(**{"agent_debugger.changes": changes}), lasts=9)
    graph = graph_of(stories(debugger, debugger.send(root, span(2, tool("x"), parent=1), span(3, tool("y"), parent=1))))
    assert [(event.entity_id, event.index) for event in graph.events] == [("a", 2)]


def test_without_declared_entities_the_ids_in_tools_make_a_graph(debugger):
    order = {"order_id": "A-1042", "items": [{"id": 1}, {"id": "SKU-9"}], "request_id": "r-1"}
    run_id = debugger.record(step("orders", input={"userId": "u-7"}, output=[order]), step("pay", input=order))
    graph = graph_of(stories(debugger, run_id))
    assert graph.inferred
    assert [entity.label for entity in graph.entities] == ["user u-7", "order A-1042", "item 1", "item SKU-9"]
    links = [(event.entity_id, event.to) for event in graph.events if event.action == "linked"]
    assert links == [("u-7", "A-1042"), ("A-1042", "item 1"), ("A-1042", "SKU-9")]
    assert {event.action for event in graph.events if event.index == 1} == {"matched"}


def test_an_inferred_graph_is_bounded(debugger):
    graph = graph_of(stories(debugger, debugger.record(step("list", output=[{"id": f"x{n}"} for n in range(900)]))))
    assert (len(graph.entities), graph.warnings[0].code) == (MAX_INFERRED_ENTITIES, "entities_cut")
