"""The request that a fork sends: as it was recorded, but for the edits."""

import json

import pytest

from agent_debugger.model.errors import Conflict, Invalid
from agent_debugger.model.json_values import dumps
from agent_debugger.whatif.forks.views import draft_of
from tests.dialects.test_shapes import PNG
from tests.traces import FAILING_CASES, chat, says, span
from tests.whatif.forks.forking import codes, scripted_run

WITH_CONTENT = [case for case in FAILING_CASES if "nocontent" not in case]


@pytest.fixture
def step(forker):
    """Its context is the prompt, the request, a reply with two calls, and their results."""
    turn = [("weather", {"city": "Brest"}, "rain"), ("weather", {"city": "Nice"}, "sun")]
    return forker.call(scripted_run(forker.debugger, turn, "Go to Nice.", **{"gen_ai.request.temperature": 0.5}), 1)


def contents(request):
    return [message["content"] for message in request["messages"]]


def native_call(forker, body):
    """`body` is JSON text, so that its numbers keep their spelling."""
    native = forker.backend.native
    run_id = native.start_run(b'{"agent": "a"}')
    native.add_step(f'{{"run_id":"{run_id}","type":"llm_call","name":"m","duration_ms":1.50,"input":{body}}}'.encode())
    return forker.call(run_id, 0)


@pytest.mark.parametrize("case", WITH_CONTENT)
def test_every_producers_run_is_carried_on_with_its_recorded_error(forker, model, case):
    calls = forker.debugger.steps(forker.debugger.send_case(case)["trace_ids"][0], "llm_call")
    fork = forker.fork(calls[1 if "multi" in case else 0])
    assert (fork.status, fork.samples[0].ending) == ("done", "answered")
    last = model.requests[-1]["body"]
    assert [message["role"] for message in last["messages"]] == ["system", "user", *["assistant", "tool"] * 2]
    assert {"lookup_order", "issue_refund"} <= {each["function"]["name"] for each in last["tools"]}
    for asked, answered in zip(last["messages"][2::2], last["messages"][3::2], strict=True):
        assert answered["tool_call_id"] == asked["tool_calls"][0]["id"]
    assert "59.9" in last["messages"][3]["content"]
    refund = forker.debugger.steps(fork.run_ids[0])[-2]
    assert (refund.name, refund.origin) == ("issue_refund", "recorded")


@pytest.mark.parametrize("case", ["openlit-openai/fail", "agent-framework-stored/fail", "anthropic-sdk-runner/fail"])
def test_history_that_the_record_leaves_out_is_filled_in(forker, case):
    plan = forker.plan(forker.call(forker.debugger.send_case(case)["trace_ids"][0], 2))
    assert [message["role"][0] for message in plan.preview().request["messages"]] == list("suatat")
    assert "history_filled_in" in codes(plan)


def test_missing_tool_definitions_are_guessed_and_said_to_be(forker):
    step = forker.refund_decision("otel-openai-logs/fail")
    plan = forker.plan(step)
    refund = plan.preview().request["tools"][1]["function"]
    assert refund["parameters"]["properties"] == {"order_id": {"type": "string"}, "amount": {"type": "number"}}
    assert codes(plan) == ["tools_guessed"]
    assert codes(forker.plan(step, {"tools": [{"name": "lookup_order"}]})) == []


def test_an_openai_request_goes_out_as_it_was_written(forker):
    arguments = json.dumps('{ "amount": 59.90, "id": 12345678901234567890123 }')
    body = f"""{{"model": "m", "temperature": 0.70, "seed": 7, "stop": ["END"], "logit_bias": {{"5": -1e2}},
        "response_format": {{"type": "json_object"}}, "tool_choice": "required", "parallel_tool_calls": false,
        "tools": [{{"type": "function",
            "function": {{"name": "pay", "strict": true, "parameters": {{"minimum": 0.10}}}}}}],
        "messages": [
            {{"role": "developer", "content": "Pay."}},
            {{"role": "user", "name": "buyer", "content": [
                {{"type": "text", "text": "This:"}},
                {{"type": "image_url", "image_url": {{"url": "{PNG}", "detail": "low"}}}}
            ]}},
            {{"role": "assistant", "content": null, "tool_calls": [
                {{"id": "c", "type": "function", "function": {{"name": "pay", "arguments": {arguments}}}}}
            ]}},
            {{"role": "tool", "tool_call_id": "c", "content": "{{\\"paid\\":  59.90}}"}}
        ]}}"""
    sent = dumps(forker.request(native_call(forker, body)))
    assert json.loads(sent, parse_float=str) == json.loads(body, parse_float=str)


def test_numbers_within_a_spans_messages_keep_their_spelling(forker):
    messages = """[{"role": "user", "parts": [{"type": "text", "content": "Pay."}]},
        {"role": "assistant",
            "parts": [{"type": "tool_call", "id": "c", "name": "pay", "arguments": {"a": 1.10, "b": 599.0}}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": {"left": 1.0E10}}]}]"""
    _, asked, answered = forker.request(forker.call(forker.debugger.send(span(1, chat(messages))), 0))["messages"]
    assert asked["tool_calls"][0]["function"]["arguments"] == '{"a":1.10,"b":599.0}'
    assert answered["content"] == '{"left":1.0E10}'


def test_another_providers_settings_and_attachments_are_translated(forker):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PNG.partition(",")[2]}}
    shot = {"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": "Taken."}, image]}
    body = {
        "max_tokens": 64,
        "stop_sequences": ["END"],
        "top_k": 3,
        "tool_choice": {"type": "tool", "name": "shoot", "disable_parallel_tool_use": True},
        "tools": [{"name": "shoot", "input_schema": {}}, {"type": "web_search_20250305", "name": "web_search"}],
        "messages": [
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "shoot", "input": {}}]},
            {"role": "user", "content": [shot]},
        ],
    }
    plan = forker.plan(native_call(forker, json.dumps(body)))
    request = plan.preview().request
    assert contents(request)[1:] == ["Taken.", [{"type": "image_url", "image_url": {"url": PNG}}]]
    assert (request["max_tokens"], request["stop"], request["parallel_tool_calls"]) == (64, ["END"], False)
    assert request["tool_choice"]["function"] == {"name": "shoot"} and len(request["tools"]) == 1
    left_out = next(each.message for each in plan.warnings if each.code == "left_out")
    assert "top_k" in left_out and "web_search" in left_out


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"system": "Be kind."}, ["Be kind.", "Go.", None, "rain", "sun"]),
        ({"system": ""}, ["Go.", None, "rain", "sun"]),
        ({"messages": {"1": "Stay.", "-1": "hail"}}, ["Be brief.", "Stay.", None, "rain", "hail"]),
        ({"messages": {"1": None}}, ["Be brief.", None, "rain", "sun"]),
        ({"messages": [{"index": 2, "content": "Looking."}]}, ["Be brief.", "Go.", "Looking.", "rain", "sun"]),
        (
            {"system": "S", "messages": [{"index": 1, "insert": True, "content": "Hi."}, {"index": 1, "remove": True}]},
            ["S", "Hi.", None, "rain", "sun"],
        ),
        (
            {"messages": [{"index": 5, "insert": True, "content": "So?"}]},
            ["Be brief.", "Go.", None, "rain", "sun", "So?"],
        ),
        ({"messages": [{"role": "user", "content": "Anew."}]}, ["Be brief.", "Anew."]),
        ({"messages": [says("system", "S"), says("user", "U")]}, ["S", "U"]),
        ({"tool_results": {"c2_1": {"sky": "fog"}}}, ["Be brief.", "Go.", None, "rain", '{"sky":"fog"}']),
        ({"tool_results": {"weather": "fog"}}, ["Be brief.", "Go.", None, "fog", "fog"]),
        (
            {"tool_results": [{"name": "weather", "arguments": {"city": "Brest"}, "error": "down"}]},
            ["Be brief.", "Go.", None, "Error: down", "sun"],
        ),
    ],
)
def test_edits_of_the_conversation(forker, step, edits, expected):
    assert contents(forker.request(step, edits)) == expected
    assert contents(forker.request(step)) == ["Be brief.", "Go.", None, "rain", "sun"]


def test_edits_of_the_model_and_settings(forker, step):
    request = forker.request(step, {"model": "other", "temperature": 0, "settings": {"top_k": 1}}, model="for-all")
    assert (request["model"], request["temperature"], request["top_k"]) == ("other", 0, 1)
    request = forker.request(step, {"settings": {"temperature": None}}, model="for-all")
    assert request["model"] == "for-all" and "temperature" not in request


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"messages": {"9": "x"}}, "0 to 4"),
        ({"messages": {"first": "x"}}, "indexes"),
        ({"messages": [{"index": 1}]}, "needs `content`"),
        ({"messages": [{"index": 1, "role": "wizard", "content": "x"}]}, "wizard"),
        ({"messages": dict.fromkeys("01234")}, "no message"),
        ({"tool_results": {"tides": 1}}, "its tools: weather"),
        ({"tool_results": [{"name": "weather"}]}, "needs `result`"),
        ({"force_tool": "tides"}, "are: weather"),
        ({"alternative": 0}, "declared: none"),
        ({"settings": {"stream": True}}, "`stream`"),
        ({"prompt": "x"}, "unknown field `prompt`"),
    ],
)
def test_a_bad_edit_is_named(forker, step, edits, cause):
    with pytest.raises(Invalid, match=cause):
        forker.plan(step, edits)


def test_what_cannot_be_sent_again_is_refused_with_the_reason(forker):
    blind = forker.refund_decision("otel-openai-nocontent/fail")
    cut = forker.call(forker.debugger.send(span(1, chat(json.dumps([says("user", "a"), says("user", "b")])[:-9]))), 0)
    tool = forker.debugger.steps(blind.run_id, "tool_call")[0]
    for step, cause in ((blind, "CAPTURE_MESSAGE_CONTENT"), (cut, "LENGTH_LIMIT"), (tool, "Only a model call")):
        with pytest.raises(Conflict, match=cause):
            forker.plan(step)
        assert cause in draft_of(forker.backend.library, step.id).reason


def test_a_gemini_request_is_carried_over_with_each_result_on_its_own_call(forker):
    schema = {"type": "OBJECT", "properties": {"type": {"type": "ARRAY", "items": {"type": "STRING"}}}}
    body = {
        "model": "gemini-2.5-flash",
        "contents": [
            {"role": "model", "parts": [{"functionCall": {"name": name, "args": {}}} for name in "ab"]},
            {"role": "user", "parts": [{"functionResponse": {"name": name, "response": name}} for name in "ba"]},
        ],
        "tools": [{"functionDeclarations": [{"name": "a", "parameters": schema}]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY"}},
        "generationConfig": {"responseMimeType": "application/json", "responseSchema": schema},
    }
    preview = forker.plan(native_call(forker, json.dumps(body))).preview()
    request, (asked, *results) = preview.request, preview.request["messages"]
    names = {call["id"]: call["function"]["name"] for call in asked["tool_calls"]}
    assert [(names[each["tool_call_id"]], each["content"]) for each in results] == [("b", "b"), ("a", "a")]
    plain = {"type": "object", "properties": {"type": {"type": "array", "items": {"type": "string"}}}}
    assert request["tools"][0]["function"]["parameters"] == plain == request["response_format"]["json_schema"]["schema"]
    assert (request["model"], request["tool_choice"], codes(preview)) == ("gemini-2.5-flash", "required", [])


def test_empty_messages_stay_and_a_document_gets_a_name(forker):
    document = {"type": "file", "file": {"filename": "a.pdf", "file_data": "data:application/pdf;base64,QUJD"}}
    messages = [{"role": "user", "content": ""}, {"role": "assistant", "content": ""}]
    body = json.dumps({"messages": [*messages, {"role": "user", "content": [document]}]})
    *sent, last = forker.request(native_call(forker, body))["messages"]
    assert sent == messages
    assert last["content"][0]["file"] == document["file"] | {"filename": "attachment.pdf"}


def test_an_edit_that_leaves_a_call_without_its_result_is_warned_of(forker, step):
    assert "call_without_result" not in codes(forker.plan(step))
    assert "call_without_result" in codes(forker.plan(step, {"messages": {"4": None}}))
