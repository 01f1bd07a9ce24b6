import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.cli.demo import send_demo_runs
from agent_debugger.insights.suspects.invented_arguments import MAX_FOLLOWED
from agent_debugger.insights.suspects.ranking import MOST_OF_A_KIND, suspects_of
from agent_debugger.insights.suspects.repetition import _cycles, _Move
from tests.traces import CASES, agent, answers, asks, chat, says, span, tool

REQUEST = says("user", "Refund order A-1042, please.")
PROMPT = says("system", "You are a support agent.")

_names = (f"agent-{number}" for number in itertools.count())


def found(debugger, run_id):
    timelines = debugger.backend.timelines
    return suspects_of(timelines, timelines.story(debugger.run(run_id)))


def kinds(debugger, run_id):
    return [(each.kind, each.step_index) for each in found(debugger, run_id).suspects]


def converse(debugger, *calls, answer="Goodbye.", trim=lambda history: history):
    """Each call is a name, arguments and a result. The model call that asks for the nth is step 2n + 1."""
    history, spans = [PROMPT, REQUEST], [span(1, agent(next(_names)), lasts=1000)]
    for number, (name, arguments, result) in enumerate(calls):
        reply = asks((f"c{number}", name, arguments))
        spans.append(span(2 * number + 2, chat(trim(history), reply), parent=1))
        spans.append(span(2 * number + 3, tool(name, arguments, result, f"c{number}"), parent=1))
        history = [*history, reply, answers(f"c{number}", result)]
    return debugger.send(*spans, span(len(spans) + 1, chat(trim(history), says("assistant", answer)), parent=1))


def native_call(name, **fields):
    return {"type": "tool_call", "name": name} | fields


@pytest.mark.parametrize("case", CASES)
def test_the_made_up_amount_comes_first_and_passing_runs_are_quiet(debugger, case):
    result = found(debugger, debugger.send_case(case)["trace_ids"][0])
    if case.endswith("/pass"):
        assert (result.suspects, result.score) == ([], 0)
    elif "nocontent" in case:
        assert (result.suspects[0].kind, result.suspects[0].step_name) == ("error", "issue_refund")
        assert "content_missing" in [warning.code for warning in result.warnings]
    else:
        assert result.suspects[0].kind == "invented_argument"
        assert "amount = 599" in result.suspects[0].reason


def test_the_demo_over_http(server):
    hotel, good_hotel, _, good_packing, train, good_train = (run.run_id for run in send_demo_runs(server.url, None))
    page = server.get(f"/api/runs/{hotel}/suspects?limit=1")
    (first,) = page["suspects"]
    assert (first["kind"], first["heuristic"], page["heuristic"]) == ("context_dropped", True, True)
    assert "wheelchair" in first["reason"]
    assert "wheelchair" in str(server.get(f"/api/steps/{first['step_id']}/context")["dropped"])
    rest = server.get(f"/api/runs/{hotel}/suspects?cursor={page['next_cursor']}")
    assert rest["suspects"] and first not in rest["suspects"]
    assert (rest["next_cursor"], rest["score"]) == (None, page["score"])

    assert [each["kind"] for each in server.get(f"/api/runs/{train}/suspects")["suspects"]] == [
        "error",
        "repeated_call",
    ]
    for run_id in (good_hotel, good_packing, good_train):
        assert server.get(f"/api/runs/{run_id}/suspects")["suspects"] == []
    assert server.send("GET", f"/api/runs/{'f' * 32}/suspects").status_code == 404
    assert server.send("GET", f"/api/runs/{hotel}/suspects?cursor=x").status_code == 400


def test_a_loop_is_one_suspect(debugger):
    (loop,) = found(debugger, converse(debugger, *[("find", {"q": "a"}, "none"), ("read", {}, "empty")] * 5)).suspects
    assert (loop.kind, loop.step_index, len(loop.related_step_ids)) == ("loop", 6, 9)
    assert "find → read 5 times" in loop.reason


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (["same"] * 4, [("repeated_call", 4)]),
        (["10%", "50%", "90%"], []),
        (["pending", "pending", "pending", "ready"], []),
        (["Error: busy", "Error: busy", "fine"], []),
    ],
)
def test_polling_and_retries_are_no_repeats(debugger, results, expected):
    assert kinds(debugger, converse(debugger, *(("status", {"job": "a"}, each) for each in results))) == expected


def test_without_content_a_loop_is_known_by_names_and_is_weak(debugger):
    (loop,) = found(debugger, debugger.record(*[native_call("find"), native_call("read")] * 6)).suspects
    assert (loop.kind, loop.score) == ("loop", 0.15)


def test_a_transcript_that_acts_in_text_can_repeat_itself(debugger):
    turns = [{"role": "assistant", "content": "ls"}, {"role": "user", "content": "a.py"}] * 5
    (run_id,) = debugger.import_file([{"messages": [{"role": "user", "content": "Fix it."}, *turns]}]).run_ids
    assert kinds(debugger, run_id) == [("repeated_call", 1)]


@given(st.lists(st.integers(0, 2), max_size=30))
def test_cycles_are_exactly_the_stretches_that_go_round_three_times(names):
    cycles = list(_cycles([_Move(None, str(name), 0, 0) for name in names]))
    for period, stretch in cycles:
        assert len(stretch) >= 3 * period
        assert all(names[place] == names[place - period] for place in stretch[period:])
    for start, period in itertools.product(range(len(names)), range(2, 9)):
        once = names[start : start + period]
        if len(set(once)) > 1 and names[start : start + 3 * period] == once * 3:
            assert any(start in stretch for each, stretch in cycles if each == period)


@pytest.mark.parametrize(
    ("answer", "kind", "score"),
    [
        ("Your refund has been issued.", "ignored_error", 0.8),
        ("Is there anything else?", "ignored_error", 0.55),
        ("Sorry, that failed.", "error", 0.2),
        ("The bank is closed today.", "error", 0.2),
    ],
)
def test_an_error_is_judged_by_what_the_agent_said(debugger, answer, kind, score):
    run_id = converse(debugger, ("refund", {"order": "A-1042"}, "Error: the bank is closed"), answer=answer)
    assert [(each.kind, each.step_index, each.score) for each in found(debugger, run_id).suspects] == [(kind, 2, score)]


def test_a_native_result_that_is_recorded_apart_can_be_ignored(debugger):
    run_id = debugger.record(
        native_call("save", input={}),
        {"type": "tool_result", "name": "save", "error": "disk full"},
        {"type": "llm_call", "name": "m", "input": "Save it.", "output": "Saved!"},
    )
    assert kinds(debugger, run_id) == [("ignored_error", 1)]


def test_only_checkable_arguments_count_as_invented(debugger):
    arguments = {"order": "A-1042", "limit": 100, "reason": "damaged", "count": 1}
    assert kinds(debugger, converse(debugger, ("refund", arguments, "ok"))) == []
    run_id = converse(debugger, ("refund", {"order": "B-77"}, "no B-77"), ("mail", {"order": "B-77"}, "ok"))
    assert kinds(debugger, run_id) == [("invented_argument", 2)]


def test_many_findings_are_capped_and_a_failed_call_is_still_followed(debugger):
    calls = [(f"tool_{number}", {"id": f"X-{number}"}, "ok") for number in range(MAX_FOLLOWED + 1)]
    result = found(debugger, converse(debugger, *calls, ("last", {"id": "Y-1"}, "Error: no Y-1"), answer="Sorry."))
    assert result.suspects[0].step_name == "last"
    assert [each.kind for each in result.suspects].count("invented_argument") == MOST_OF_A_KIND
    assert {"arguments_cut", "suspects_cut"} <= {warning.code for warning in result.warnings}


@pytest.mark.parametrize(
    ("opening", "lost"),
    [
        ([PROMPT], "request"),
        ([REQUEST], "system prompt"),
        ([PROMPT, says("user", "A long talk, of which this is a summary: Refund order A-1042, please.")], None),
        ([says("system", "You are a refund agent."), REQUEST], None),
    ],
)
def test_a_lost_request_or_prompt(debugger, opening, lost):
    run_id = converse(debugger, ("a", {}, "1"), trim=lambda history: opening + history[2:] if history[2:] else history)
    assert [(each.kind, lost in each.reason) for each in found(debugger, run_id).suspects] == (
        [("context_dropped", True)] if lost else []
    )


def test_another_conversation_drops_nothing(debugger):
    first, second = chat([REQUEST], says("assistant", "refund")), chat([says("user", "Hi")], says("assistant", "Hello"))
    assert kinds(debugger, debugger.send(span(1, agent(), lasts=9), span(2, first, 1), span(3, second, 1))) == []


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (chat(tokens=(125_000, 5)), "context_near_limit"),
        (chat(**{"gen_ai.response.finish_reasons": ["length"]}), "cut_off"),
        (chat([REQUEST], says("assistant", "I") | {"finish_reason": "content_filter"}), "cut_off"),
        (chat(tokens=(5, 64), **{"gen_ai.request.max_tokens": 64}), "cut_off"),
        (chat(tokens=(5, 63), **{"gen_ai.request.max_tokens": 64}), None),
        (chat(**{"gen_ai.request.max_tokens": 1, "gen_ai.response.finish_reasons": ["length"]}), None),
    ],
)
def test_limits_on_a_span(debugger, call, kind):
    assert kinds(debugger, debugger.send(span(1, call))) == ([(kind, 0)] if kind else [])


@pytest.mark.parametrize(
    "body",
    [
        {"choices": [{"message": {"role": "assistant", "content": "I"}, "finish_reason": "length"}]},
        {"role": "assistant", "content": [{"type": "text", "text": "I"}], "stop_reason": "max_tokens"},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": "I"}]}, "finishReason": "MAX_TOKENS"}]},
        {"output": {"message": {"role": "assistant", "content": [{"text": "I"}]}}, "stopReason": "max_tokens"},
        {"object": "response", "output": [], "incomplete_details": {"reason": "max_output_tokens"}},
        {"object": "response", "output": [], "status": "incomplete"},
        {"message": {"role": "assistant", "content": "I"}, "done_reason": "length"},
    ],
)
def test_each_providers_way_to_say_cut_off(debugger, body):
    run_id = debugger.record({"type": "llm_call", "name": "m", "input": "Write.", "output": body})
    assert kinds(debugger, run_id) == [("cut_off", 0)]


def test_a_rare_action_is_judged_by_the_agents_other_passing_runs(debugger):
    def record(*names, agent="clerk"):
        run_id = debugger.record(*map(native_call, names), agent=agent)
        return debugger.run(run_id).id

    odd = record("look", "wipe")
    assert "too_few_passing_runs" in [warning.code for warning in found(debugger, odd).warnings]
    usual = [record("look", "pay") for _ in range(10)]
    record("wipe", agent="janitor")
    (rare,) = found(debugger, odd).suspects
    assert rare.reason == "wipe is called in none of this agent's 10 passing runs."
    assert kinds(debugger, usual[0]) == []
    assert "look comes right after pay" in found(debugger, record("pay", "look")).suspects[0].reason
