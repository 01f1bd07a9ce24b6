"""What the decorators record, as a real server reads it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from pydantic import BaseModel

from agent_debugger_exporter import (
    agent,
    current_run_id,
    current_step_id,
    decide,
    event,
    model_call,
    session,
    set_outcome,
    tool,
)
from tests.server import PROTOBUF


@pytest.fixture
def recorded(server, ended):
    """Gives the run of the span that ended last, and its steps in full."""

    def read():
        server.post("/v1/traces", encode_spans(ended()).SerializeToString(), PROTOBUF)
        run_id = trace.format_trace_id(ended()[-1].context.trace_id)
        return server.run(run_id), server.get(f"/api/runs/{run_id}/steps?full=true")["steps"]

    return read


def context_of(server, step):
    context = server.get(f"/api/steps/{step['id']}/context")
    return [(each["role"], [part["type"] for part in each["parts"]]) for each in context["messages"]], context


def asks_for(*cities):
    calls = [
        {"id": f"call_{city}", "type": "function", "function": {"name": "tide", "arguments": f'{{"city": "{city}"}}'}}
        for city in cities
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


@tool
def tide(city, unit="m"):
    return {"city": city, "height": 6.1}


def test_a_run_has_its_labels_output_decisions_and_cost(recorded, server):
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 400}}
    changes = [{"op": "upsert", "id": "port:brest", "label": "Brest"}]
    ids = {}

    @agent(name="harbour", version="2", prompt_version="p7", tags=["sea"], metadata={"team": "a", "task_id": 0})
    def answer(question):
        with model_call("gpt-4o", messages=question, system="Be brief.", settings={"temperature": 0.2}) as call:
            call.set_response({"choices": [{"message": asks_for("Brest")}], "usage": usage, "id": "r1"})
        tide("Brest")
        with event("check", input={"limit": 7}) as check:
            decide(reasoning="Low enough.", confidence=0, alternatives=["wait"], caused_by=[call.step_id])
            decide(state={"ok": True}, state_patch={"old": None}, reads="port:brest", changes=changes)
            check.set_output(True)
            ids.update(run=current_run_id(), step=current_step_id())
            set_outcome("success")
        return "At six."

    with session("chat-1", user_id=7, tags=["test"]), session(metadata={"task_id": 41}):
        assert answer("High tide at Brest?") == "At six."

    run, (root, call, used, check) = recorded()
    expected = {
        "id": ids["run"],
        "agent": "harbour",
        "status": "completed",
        "outcome": "success",
        "request": "High tide at Brest?",
        "output": "At six.",
        "session_id": "chat-1",
        "user_id": "7",
        "version": "2",
        "prompt_version": "p7",
        "tags": ["sea", "test"],
        "metadata": {"team": "a", "task_id": 41},
        "input_tokens": 1000,
        "cache_read_tokens": 400,
        "cost_usd": pytest.approx((600 * 2.5 + 400 * 1.25 + 50 * 10) / 1e6),
        "warnings": [],
    }
    assert {name: run[name] for name in expected} == expected
    assert (root["input"], root["output"]) == ({"question": "High tide at Brest?"}, "At six.")
    assert context_of(server, call)[0] == [("system", ["text"]), ("user", ["text"])]
    assert server.get(f"/api/steps/{call['id']}/request")["body"]["temperature"] == 0.2
    assert (used["type"], used["input"], used["output"]["height"]) == ("tool_call", {"city": "Brest"}, 6.1)
    expected = {
        "id": ids["step"],
        "plumbing": False,
        "input": {"limit": 7},
        "output": True,
        "reasoning": "Low enough.",
        "confidence": 0,
        "alternatives": ["wait"],
        "caused_by": [call["id"]],
        "state": {"ok": True},
        "state_patch": {"old": None},
        "reads": ["port:brest"],
        "changes": changes,
    }
    assert {name: check[name] for name in expected} == expected


def test_a_bare_event_is_not_folded_away(recorded):
    with event("outer"), event("inner"):
        pass
    run, steps = recorded()
    assert (run["status"], [(step["name"], step["plumbing"]) for step in steps]) == (
        "completed",
        [("outer", False), ("inner", False)],
    )


def test_anthropic_objects_keep_thinking_tools_images_and_cached_tokens(recorded, server):
    class Block(BaseModel, extra="allow"):
        type: str

    class Message(BaseModel, extra="allow"):
        role: str = "assistant"
        content: list[Block]

    blocks = [Block(type="thinking", thinking="Hm."), Block(type="tool_use", id="t1", name="tide", input={"city": "B"})]
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "Here?"}, image]},
        {"role": "assistant", "content": blocks},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": "No", "is_error": True}]},
    ]
    usage = {"input_tokens": 500, "output_tokens": 9, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 20}
    tools = [{"name": "tide", "description": "Tides.", "input_schema": {"type": "object"}}]
    with model_call(
        "claude-sonnet-4-5", messages=messages, system=[{"type": "text", "text": "S"}], tools=tools
    ) as call:
        call.set_response(Message(content=[Block(type="text", text="Sorry.")], stop_reason="end_turn", usage=usage))

    run, (step,) = recorded()
    assert (run["output"], run["input_tokens"], run["cache_write_tokens"]) == ("Sorry.", 600, 20)
    assert run["cost_usd"] == pytest.approx((500 * 3 + 80 * 0.3 + 20 * 3.75 + 9 * 15) / 1e6)
    shape, context = context_of(server, step)
    assert shape[1:] == [
        ("user", ["text", "blob"]),
        ("assistant", ["reasoning", "tool_call"]),
        ("tool", ["tool_call_response"]),
    ]
    assert context["messages"][-1]["parts"][0]["is_error"] is True
    assert (context["tools"][0]["parameters"], context["output"][0]["finish_reason"]) == ({"type": "object"}, "stop")


def test_the_items_of_the_responses_api_make_turns(recorded, server):
    items = [
        {"role": "user", "content": [{"type": "input_image", "image_url": "https://example.com/a.png"}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        {"type": "function_call", "id": "fc_1", "call_id": "c1", "name": "tide", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": "6"},
    ]
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Six."}]}
    usage = {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 30}, "output_tokens": 5}
    with model_call("gpt-5-mini", messages=items, tools=[{"type": "function", "name": "tide"}]) as call:
        call.set_response({"object": "response", "status": "completed", "output": [said], "usage": usage})

    run, (step,) = recorded()
    assert (run["output"], run["input_tokens"], run["cache_read_tokens"]) == ("Six.", 100, 30)
    shape, context = context_of(server, step)
    assert shape == [("user", ["uri"]), ("assistant", ["reasoning", "tool_call"]), ("tool", ["tool_call_response"])]
    assert context["messages"][1]["parts"][1]["id"] == context["messages"][2]["parts"][0]["id"] == "c1"


@pytest.mark.parametrize(("response", "text"), [("Six.", "Six."), ({"id": 4, "hour": 6}, '{"id":4,"hour":6}')])
def test_text_or_a_parsed_answer_is_the_response(recorded, response, text):
    with model_call("house-model", messages="When?") as call:
        call.set_response(response, usage={"input_tokens": 3, "output_tokens": 0})
    run, _ = recorded()
    assert (run["output"], run["input_tokens"], run["output_tokens"], run["cost_usd"]) == (text, 3, 0, None)


def test_parallel_tools_get_the_ids_of_their_own_calls(recorded):
    @agent
    def harbour():
        with model_call("gpt-4o", messages="Tides?") as call:
            call.set_response(asks_for("Brest", "Cork", "Vigo"))
        with ThreadPoolExecutor() as pool:
            for city in ("Vigo", "Brest", "Cork"):
                pool.submit(copy_context().run, tide, city, "ft")

    harbour()
    run, steps = recorded()
    ids = {step["input"]["city"]: step["metadata"]["gen_ai.tool.call.id"] for step in steps[2:]}
    assert (run["tool_calls"], ids) == (3, {city: f"call_{city}" for city in ("Brest", "Cork", "Vigo")})


def test_a_failure_fails_the_run_unless_the_agent_survives_it(recorded):
    @tool
    def fragile():
        raise KeyError("port")

    @agent
    def harbour(catch):
        try:
            fragile()
        except catch:
            return "Sorry."

    harbour(KeyError)
    run, steps = recorded()
    assert (run["status"], run["error_count"], steps[1]["error"]) == ("completed", 1, "KeyError: 'port'")
    with pytest.raises(KeyError):
        harbour(OSError)
    run, steps = recorded()
    assert (run["status"], run["error"], run["error_count"]) == ("failed", "KeyError: 'port'", 1)
    assert "fragile" in steps[1]["span"]["events"][0]["attributes"]["exception.stacktrace"]


def test_a_nested_agent_is_a_sub_agent_and_the_last_outcome_wins(recorded):
    @agent
    async def scout(area, depth):
        set_outcome("failure")
        return {"found": [area]}

    @agent
    async def captain():
        set_outcome("success")
        async with session("late"), event("fan out"):
            await asyncio.gather(scout("north", 1), scout("south", 2))

    asyncio.run(captain())
    run, steps = recorded()
    assert (run["agent"], run["outcome"], run["session_id"]) == ("captain", "failure", "late")
    assert [(step["type"], step["parent_id"], step["input"], step["output"]) for step in steps[2:]] == [
        ("sub_agent", steps[1]["id"], {"area": "north", "depth": 1}, {"found": ["north"]}),
        ("sub_agent", steps[1]["id"], {"area": "south", "depth": 2}, {"found": ["south"]}),
    ]


def test_a_session_labels_the_runs_of_other_libraries(recorded):
    start = trace.get_tracer("a framework").start_as_current_span
    with session("chat-2", user_id="ada", tags="one"), start("run", attributes={"gen_ai.conversation.id": "random"}):
        set_outcome("failure")
    run, _ = recorded()
    assert (run["session_id"], run["user_id"], run["tags"], run["outcome"]) == ("chat-2", "ada", ["one"], "failure")
    with start("later"):
        pass
    assert recorded()[0]["session_id"] is None


@pytest.mark.parametrize("value", [0, False, 1.5, 2**70, "", "42", '"quoted"', "a\0b", [], {"a": [None]}])
def test_a_result_comes_back_as_it_was_returned(recorded, value):
    tool(lambda: value)()
    output = recorded()[1][0]["output"]
    # The server decodes only lists and objects, so an integer too wide for OTLP stays its digits.
    assert output == (str(value) if value == 2**70 else value)


def test_values_that_neither_json_nor_protobuf_hold_cost_only_themselves(recorded):
    deep = []
    for _ in range(5000):
        deep = [deep]

    @tool(name="odd\ud800")
    def odd(**given):
        raise ValueError("half \udc00")

    with pytest.raises(ValueError), session("\ud800", metadata={"\ud800": 2**80}):
        odd(nan=float("nan"), half="\ud800", deep=deep, huge=10**5000, fine=1)
    _, (step,) = recorded()
    assert (step["name"], step["error"], step["warnings"]) == ("odd\ufffd", "ValueError: half \ufffd", [])
    assert [step["input"][name] for name in ("nan", "half", "fine")] == ["NaN", "\ufffd", 1]


@pytest.mark.parametrize("word", ["NO_CONTENT", "false", " False "])
def test_content_can_be_switched_off(recorded, ended, monkeypatch, word):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", word)

    @agent
    def harbour(question):
        with model_call("gpt-4o", messages=question, system=question, tools=[{"name": question}]) as call:
            call.set_response(asks_for(question) | {"tool_calls": []}, usage={"input_tokens": 3, "output_tokens": 1})
            decide(reasoning=question, state=question, reads=[question], confidence=0.5)
        with event("check", input=question) as check:
            check.set_output(tide(question))
        yield question

    assert list(harbour("SECRET")) == ["SECRET"]
    assert b"SECRET" not in encode_spans(ended()).SerializeToString()
    run, steps = recorded()
    assert (run["status"], run["total_tokens"], run["tool_calls"], steps[1]["confidence"]) == ("completed", 4, 1, 0.5)
    assert [warning["code"] for warning in run["warnings"]] == ["content_not_captured"]
