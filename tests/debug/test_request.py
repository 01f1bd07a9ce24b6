import pytest

from agent_debugger.debug.request import request_of
from agent_debugger.model.errors import Conflict
from tests.dialects.test_shapes import PNG, REQUESTS, SCHEMA
from tests.traces import chat, span


@pytest.mark.parametrize("shape", REQUESTS)
def test_every_providers_request_comes_out_as_one_chat_request(debugger, shape):
    (step,) = debugger.steps(debugger.record({"type": "llm_call", "name": "m", "input": REQUESTS[shape]}))
    request = request_of(debugger.recordings, step.id)
    result = request.body["messages"].pop()
    as_written = '{"city": "Brest"}' if shape.startswith("openai") else '{"city":"Brest"}'
    call = {"id": "c1", "type": "function", "function": {"name": "tides", "arguments": as_written}}
    assert request.body == {
        "model": "m",
        "temperature": 0.2,
        "tools": [{"type": "function", "function": {"name": "tides", "parameters": SCHEMA}}],
        "messages": [
            {"role": "system", "content": "Be brief."},
            {
                "role": "user",
                "content": [{"type": "text", "text": "Here?"}, {"type": "image_url", "image_url": {"url": PNG}}],
            },
            {"role": "assistant", "content": None, "tool_calls": [call]},
        ],
    }
    assert (result["tool_call_id"], result["content"].replace(" ", ""), request.warnings) == ("c1", '{"high":6}', [])


@pytest.mark.parametrize("producer", ["google-adk", "openllmetry-responses"])
def test_results_answer_their_calls_where_the_recorded_ids_differ(debugger, producer):
    step = debugger.steps(debugger.send_case(f"{producer}/fail")["trace_ids"][0], "llm_call")[1]
    *_, asked, answered = request_of(debugger.recordings, step.id).body["messages"]
    assert answered["tool_call_id"] == asked["tool_calls"][0]["id"]


def test_what_cannot_be_carried_is_named(debugger):
    messages = [{"role": "user", "parts": [{"type": "text", "content": "Hi"}, {"type": "hologram", "frames": 1}]}]
    with_content, without = debugger.steps(
        debugger.send(span(1, chat(messages) | {"gen_ai.request.top_k": 3}), span(2, chat()))
    )
    (warning,) = request_of(debugger.recordings, with_content.id).warnings
    assert "hologram" in warning.message and "top_k" in warning.message
    with pytest.raises(Conflict):
        request_of(debugger.recordings, without.id)
