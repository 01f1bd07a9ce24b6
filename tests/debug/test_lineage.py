"""Following a value back to where it first appeared."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.debug.lineage.matching import ways_to_find
from agent_debugger.debug.lineage.passages import Passage
from agent_debugger.debug.lineage.values import MAX_VALUES, lineage_of
from tests.traces import CASES, agent, answers, asks, chat, folder_of, says, span, tool

CORPUS_PAIRS = sorted({case.split("/")[0] for case in CASES if folder_of(case).parts[-3] == "corpus"})


def lineage(debugger, step, text=None):
    timelines = debugger.backend.timelines
    story, scene = timelines.scene(step.id)
    return lineage_of(story, scene, lambda: timelines.stories_before(story.run), text)


def traced(debugger, step):
    return {value.path: value for value in lineage(debugger, step).values}


def last_tool(debugger, run_id):
    return traced(debugger, debugger.steps(run_id, "tool_call")[-1])


def asked_with(debugger, request, **arguments):
    call = chat([says("user", request)], asks(("c1", "act", arguments)))
    return last_tool(debugger, debugger.send(span(1, call), span(2, tool("act", arguments, "ok", "c1"))))


def how_found(value, text, key=""):
    passage = Passage(0, None, "user_message", text)
    return next((way.match for way in ways_to_find(value, key) if way.find(passage)), None)


@pytest.mark.parametrize("producer", CORPUS_PAIRS)
def test_every_producer_tells_the_looked_up_amount_from_the_invented_one(debugger, producer):
    for outcome in ("pass", "fail"):
        steps = debugger.steps(debugger.send_case(f"{producer}/{outcome}")["trace_ids"][0], "tool_call")
        if debugger.full(steps[-1]).input is None:
            assert traced(debugger, steps[-1]) == {}
            continue
        (amount,) = (value for value in traced(debugger, steps[-1]).values() if value.value in (59.9, 599.0))
        if outcome == "pass":
            (lookup,) = (step for step in steps if step.name == "lookup_order")
            assert (amount.source.step_id, amount.source.attribution) == (lookup.id, "exact")
        else:
            assert (amount.source, amount.verdict) == (None, "invented")


@pytest.mark.parametrize(
    ("value", "text", "match"),
    [
        (59.9, "It cost $59.90.", "same"),
        (599.0, "total: 599", "same"),
        ("1250", "1,250 yen", "same"),
        (-12.5, "a balance of -$12.50", "same"),
        (59.9, "金额59.9元", "same"),
        (1e-07, "0.0000001", "same"),
        (59.9, "59,90 Euro", "respelled"),
        (59.9, "159.9 or 59.95 or 1.59.9", None),
        (599, "1,599 or 599,000 or 5990 or a599 or 599f3 or 599.5", None),
        (-12.5, "12.5", None),
        (12.5, "a balance of -$12.50", "respelled"),
        (1042, "order A-1042", "respelled"),
        (2, "for 2 nights", "short"),
        (2, "for two nights", "respelled"),
        ("A-1042", "order A-1042.", "same"),
        ("A-1042", "order A-10421", None),
        ("card", "my postcard", None),
        ("one_way", "a One Way ticket", "respelled"),
        ("東京", "明日東京へ", "short"),
        ("東京タワー", "明日東京タワーへ", "same"),
        ("2024-05-20", "on May 20th", "respelled"),
        ("2024-05-20", "on the 20th of may", "respelled"),
        ("2024-05-02", "on May 20th", None),
        ("the red tent arrived badly torn", "Sadly my red tent has arrived torn, and badly so", "reworded"),
        ("(a+", "so (a+ b", "same"),
    ],
)
def test_ways_of_holding_a_value(value, text, match):
    assert how_found(value, text) == match


@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text().filter(str.strip), st.text())
def test_a_value_is_found_in_any_result_that_holds_it(value, key):
    is_opened = isinstance(value, str) and value.strip()[0] in "[{"
    assert is_opened or how_found(value, {"rows": [{"field": value}]}, key) in ("same", "short")


def test_each_kind_of_value_gets_its_verdict(debugger):
    values = asked_with(
        debugger,
        "Pay 375 for order B-77310",
        order={"ids": ["B-77310"]},
        tip=12.5,
        urgent=True,
        note=None,
        sum="375 - 375",
        other_sum="375 - 299",
        memo="The customer would like this to be paid today, with 299 left",
    )
    assert {path: value.verdict for path, value in values.items()} == {
        "order.ids[0]": "traced",
        "tip": "invented",
        "urgent": "trivial",
        "note": "trivial",
        "sum": "composed",
        "other_sum": "invented",
        "memo": "composed",
    }
    source = values["order.ids[0]"].source
    assert (source.kind, [part.text for part in source.excerpt if part.match]) == ("user_message", ["B-77310"])
    assert [(part.value, part.verdict) for part in values["other_sum"].parts] == [
        ("375", "traced"),
        ("299", "invented"),
    ]


def test_an_error_that_quotes_an_invented_value_is_no_source_for_the_retry(debugger):
    request, first, again = says("user", "Refund it"), *(asks((c, "pay", {"amount": 599.0})) for c in ("c1", "c2"))
    run_id = debugger.send(
        span(1, chat([request], first)),
        span(2, tool("pay", {"amount": 599.0}, "599.0 is too much", "c1")),
        span(3, chat([request, first, answers("c1", "599.0 is too much")], again)),
        span(4, tool("pay", {"amount": 599.0}, "no", "c2")),
    )
    amount = last_tool(debugger, run_id)["amount"]
    assert (amount.verdict, amount.first_said_by) == ("invented", debugger.steps(run_id)[0].id)


def test_a_value_stays_invented_when_it_is_passed_to_another_agent(debugger):
    run_id = debugger.send(
        span(1, agent("lead"), lasts=9),
        span(2, chat([says("user", "Refund it")], says("assistant", "Pay 599.0")), parent=1),
        span(3, agent("cashier"), parent=1, lasts=5),
        span(4, chat([says("user", "Your task: Pay 599.0")], asks(("c1", "pay", {"amount": 599.0}))), parent=3),
        span(5, tool("pay", {"amount": 599.0}, "ok", "c1"), parent=3),
    )
    assert last_tool(debugger, run_id)["amount"].verdict == "invented"


def test_a_user_who_confirms_what_the_model_offered_is_a_source(debugger):
    history = [says("user", "A seat"), says("assistant", "economy or business?")]
    run_id = debugger.send(
        span(1, chat(history[:1], history[1])),
        span(2, chat([*history, says("user", "business")], asks(("c1", "book", {"cabin": "business"})))),
    )
    assert last_tool(debugger, run_id)["cabin"].source.step_id == debugger.steps(run_id)[1].id


def test_a_parallel_tools_result_came_too_late(debugger):
    both = asks(("c1", "price", {}), ("c2", "pay", {"amount": 599.0}))
    run_id = debugger.send(
        span(1, chat([says("user", "Go")], both)),
        span(2, tool("price", {}, {"total": 599.0}, "c1")),
        span(3, tool("pay", {"amount": 599.0}, "ok", "c2")),
    )
    assert last_tool(debugger, run_id)["amount"].verdict == "invented"


def test_an_answers_facts_and_any_phrase_lead_to_a_document(debugger):
    found = {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": [{"content": "Closed until 2031"}]}
    answer = says("assistant", "It is closed until 2031, and costs 1,250.")
    search, call = debugger.steps(debugger.send(span(1, found), span(2, chat([says("user", "Open?")], answer))))
    assert [(each.value, each.verdict) for each in lineage(debugger, call).values] == [
        ("2031", "traced"),
        ("1250", "invented"),
    ]
    source = lineage(debugger, call, "closed until").values[0].source
    assert (source.step_id, source.kind, source.path, source.attribution) == (
        search.id,
        "document",
        "[0].content",
        "heuristic",
    )


def test_history_leads_into_the_sessions_earlier_run_and_nothing_else_does(debugger):
    session = {"gen_ai.conversation.id": "lineage"}
    history = [says("user", "Find it"), asks(("c1", "find", {})), answers("c1", {"code": "K-88"})]
    first = debugger.send(
        span(1, chat(history[:1], history[1], **session)),
        span(2, tool("find", {}, {"code": "K-88", "unseen": "Z-11"}, "c1")),
    )
    later = [*history, says("assistant", "Found."), says("user", "Pay")]
    second = debugger.send(span(9, chat(later, asks(("c2", "pay", {"code": "K-88", "other": "Z-11"})), **session)))
    values = last_tool(debugger, second)
    assert values["code"].source.step_id == debugger.steps(first, "tool_call")[0].id
    assert values["other"].verdict == "invented"


def test_nothing_is_called_invented_where_the_model_saw_more_than_was_recorded(debugger):
    hidden = {"gen_ai.request.previous_response_id": "resp_1"}
    run_id = debugger.send(span(1, chat([says("user", "Pay")], asks(("c1", "pay", {"amount": 12.5})), **hidden)))
    found = lineage(debugger, debugger.steps(run_id, "tool_call")[0])
    assert (found.values[0].verdict, found.warnings[0].code) == ("unknown", "content_missing")


def test_native_tools_are_traced_without_any_model_call(debugger):
    find = {"type": "tool_call", "name": "find", "input": {"who": "c-17"}, "output": {"c-17": {"total": 59.9}}}
    run_id = debugger.record(
        find, {"type": "tool_call", "name": "pay", "input": {"amount": 59.9, "tip": 7.25, "memo": "owed 59.9 today"}}
    )
    values = last_tool(debugger, run_id)
    assert (values["memo"].verdict, [part.verdict for part in values["memo"].parts]) == ("unknown", ["traced"])
    assert (values["amount"].source.path, values["tip"].verdict) == ('["c-17"].total', "unknown")


def test_too_many_values_are_cut_with_a_warning(debugger):
    (step,) = debugger.steps(debugger.record({"type": "tool_call", "name": "sum", "input": list(range(1000))}))
    found = lineage(debugger, step)
    assert (len(found.values), found.warnings[0].code) == (MAX_VALUES, "values_cut")


def test_a_value_recalled_from_memory_names_the_model_that_first_said_it(debugger):
    def memory(verb):
        return {"gen_ai.operation.name": verb, "gen_ai.memory.records": [{"content": "costs 3.85"}]} | session

    session = {"gen_ai.conversation.id": "remembered"}
    guess = chat([says("user", "How much?")], says("assistant", "3.85"), **session)
    first = debugger.send(span(1, guess), span(2, memory("create_memory")))
    second = debugger.send(span(8, memory("search_memory")), span(9, tool("publish", {"figure": 3.85})))
    figure = last_tool(debugger, second)["figure"]
    assert (figure.source.kind, figure.first_said_by) == ("memory", debugger.steps(first)[0].id)


@pytest.mark.parametrize(
    ("start", "lasts", "is_source"), [(2, 1, True), (2, 0, True), (1.9995, 1, True), (1.9, 1, False)]
)
def test_a_result_that_ends_as_the_step_begins_is_a_source(debugger, start, lasts, is_source):
    find = span(1, tool("find", {}, "XK-991"), lasts=1)
    run_id = debugger.send(find, span(2, tool("use", {"id": "XK-991"}, "XK-991"), at=start, lasts=lasts))
    value = last_tool(debugger, run_id)["id"]
    assert (value.source and value.source.step_name, value.also_in) == ("find" if is_source else None, [])


def test_a_sub_agents_task_is_a_source_for_its_tools(debugger):
    helper = {"type": "sub_agent", "name": "helper", "step_id": "h", "input": {"task": "Close QQ-123"}}
    close = {"type": "tool_call", "name": "close", "parent_id": "h", "input": {"id": "QQ-123"}}
    assert last_tool(debugger, debugger.record(helper, close))["id"].source.step_name == "helper"
