"""The official clients and real frameworks against a server, which has an admin token and a model to go live with."""

import json
from functools import partial

import httpx
import pydantic
import pytest

from tests.api.calls import detail
from tests.scripted_model import ScriptedModel, completion
from tests.server import Server
from tests.traces import answers, asks, says
from tests.whatif.stand_in import agents
from tests.whatif.stand_in.agents import LOOPS, QUESTION, SYSTEM
from tests.whatif.stand_in.runs import base_of, record, spans_of

TOKEN, MODEL_KEY = "the-admin-token", "the-key-of-the-model"
OLD_ID, NEW_ID = "123e4567-e89b-42d3-a456-426614174000", "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d"
HI = [{"role": "user", "content": "Hi"}]

client_for = partial(agents.client_for, key=TOKEN)
each_loop = pytest.mark.parametrize("loop", LOOPS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture(scope="module")
def scripted():
    model = ScriptedModel()
    yield model
    model.close()


@pytest.fixture
def model(scripted):
    scripted.requests.clear()
    return scripted


@pytest.fixture(scope="module")
def server(tmp_path_factory, scripted):
    variables = {"AGENT_ADMIN_TOKEN": TOKEN, "MODEL_URL": scripted.url, "MODEL_KEY": MODEL_KEY}
    started = Server(tmp_path_factory.mktemp("server"), **variables)
    try:
        yield started.start()
    finally:
        started.kill()


@pytest.fixture(scope="module")
def run_id(server):
    return server.send_case("openllmetry-legacy/pass")


@pytest.fixture(scope="module")
def done(server, run_id):
    return server.run(run_id)["output"]


@pytest.fixture(scope="module")
def parallel(server):
    """With reasoning, words beside two calls, and an id that changes with each run."""
    reply = asks(("a", "open", {"ticket": OLD_ID}), ("b", "count", {"ticket": OLD_ID}))
    reply["parts"][:0] = [{"type": "reasoning", "content": "Both at once."}, {"type": "text", "content": "Looking."}]
    turns = [says("system", SYSTEM), says("user", OLD_ID), reply, answers("a", f"open {OLD_ID}")]
    return record(server, spans_of(*turns, answers("b", f"count {OLD_ID}"), says("assistant", f"Closed {OLD_ID}.")))


def answering(server, reply, **more):
    return base_of(server, record(server, spans_of(says("user", "Hi"), reply, **more)))


@each_loop
@streamed_or_not
def test_a_loop_runs_to_the_end(server, run_id, done, parallel, model, loop, stream):
    assert loop(client_for(loop, base_of(server, run_id)), stream=stream) == done
    client = client_for(loop, base_of(server, parallel))
    said = loop(client, stream=stream, question=NEW_ID, tool=lambda name, given: f"{name} {given['ticket']}")
    assert said == f"Closed {NEW_ID}."
    assert not model.requests


@pytest.mark.filterwarnings("ignore:Model .* is deprecated")
@pytest.mark.parametrize("kind", ["chat", "responses", "anthropic"])
@streamed_or_not
def test_pydantic_ai_runs_to_the_end(server, run_id, done, kind, stream):
    from pydantic_ai import Agent
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.anthropic import AnthropicProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    url = base_of(server, run_id)
    if kind == "anthropic":
        model = AnthropicModel("claude-sonnet-4-5", provider=AnthropicProvider(base_url=url, api_key=TOKEN))
    else:
        provider = OpenAIProvider(base_url=f"{url}/v1", api_key=TOKEN)
        model = (OpenAIChatModel if kind == "chat" else OpenAIResponsesModel)("gpt-5-mini", provider=provider)
    agent = Agent(model, instructions=SYSTEM, tools=[agents.lookup_order, agents.issue_refund])

    async def watch(_, events):
        async for _ in events:
            pass

    assert agent.run_sync(QUESTION, event_stream_handler=watch if stream else None).output == done


@pytest.mark.parametrize("options", [{}, {"use_responses_api": True}, {"use_previous_response_id": True}])
@streamed_or_not
def test_langchain_runs_to_the_end(server, run_id, done, options, stream):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="m", base_url=base_of(server, run_id, "/v1"), api_key=TOKEN, streaming=stream, **options)
    agent = create_agent(model, [agents.lookup_order, agents.issue_refund], system_prompt=SYSTEM)
    assert agent.invoke({"messages": [{"role": "user", "content": QUESTION}]})["messages"][-1].text == done


@each_loop
def test_a_difference_is_shown_by_the_client_and_not_retried(server, run_id, model, loop):
    import anthropic
    import openai

    with pytest.raises((openai.ConflictError, anthropic.ConflictError)) as raised:
        loop(client_for(loop, base_of(server, run_id)), tool=lambda *_: '{"total": 1}')
    reply, step_id = raised.value.response, server.steps(run_id, "llm_call")[1]["id"]
    assert reply.request.headers["x-stainless-retry-count"] == "0"
    assert step_id in str(raised.value)
    assert '+ requested: {"total": 1}' in detail(reply, 409)
    assert reply.json()["difference"].items() >= {"step_id": step_id, "call": 2, "message": 4}.items()
    assert not model.requests


def test_structured_output_is_parsed(server):
    class Verdict(pydantic.BaseModel):
        ok: bool

    url = answering(server, says("assistant", '{"ok": true}'))
    client, claude = client_for(agents.chat, url), client_for(agents.messages, url)
    assert client.chat.completions.parse(model="m", messages=HI, response_format=Verdict).choices[0].message.parsed.ok
    assert client.responses.parse(model="m", input="Hi", text_format=Verdict).output_parsed.ok
    assert claude.messages.parse(model="m", max_tokens=9, messages=HI, output_format=Verdict).parsed_output.ok


def test_usage_and_a_cut_answer_are_told_in_each_form(server):
    cut = says("assistant", "Once upon") | {"finish_reason": "max_tokens"}
    url = answering(server, cut, **{"gen_ai.usage.cache_read.input_tokens": 60})
    client, claude = client_for(agents.chat, url), client_for(agents.messages, url)
    chunks = client.chat.completions.create(model="m", messages=HI, stream=True, stream_options={"include_usage": True})
    *_, ending, last = chunks
    assert (ending.choices[0].finish_reason, last.usage.total_tokens) == ("length", 120)
    *_, last = client.responses.create(model="m", input="Hi", stream=True)
    assert (last.type, last.response.incomplete_details.reason) == ("response.incomplete", "max_output_tokens")
    assert last.response.usage.input_tokens_details.cached_tokens == 60
    with claude.messages.stream(model="m", max_tokens=9, messages=HI) as events:
        message = events.get_final_message()
    assert (message.stop_reason, message.usage.input_tokens, message.usage.output_tokens) == ("max_tokens", 40, 20)


@pytest.mark.parametrize("form", ["chat/completions", "responses", "messages"])
@streamed_or_not
def test_numbers_stay_as_written_and_answers_never_vary(server, form, stream):
    url = answering(server, asks((None, "pay", '{"amount": 59.90, "to": 12345678901234567890123}')))
    body = {"messages": HI, "input": HI, "stream": stream}
    first, second = (server.send("POST", f"{url}/v1/{form}", body) for _ in range(2))
    assert b"59.90" in first.content
    assert b"12345678901234567890123" in first.content
    assert first.content == second.content
    assert first.headers["Agent-Debugger-Origin"] == "recorded"


def test_reasoning_is_given_only_to_a_client_that_expects_it(server, parallel):
    url, body = base_of(server, parallel), {"system": SYSTEM, "messages": [{"role": "user", "content": OLD_ID}]}
    for form, wish in [
        ("messages", {"thinking": {"type": "adaptive"}}),
        ("responses", {"reasoning": {"effort": "low"}}),
    ]:
        body["input"] = body["messages"]
        assert "Both at once" not in str(server.post(f"{url}/v1/{form}", body))
        assert "Both at once" in str(server.post(f"{url}/v1/{form}", body | wish))


def test_earlier_items_may_be_named_by_their_ids(server, run_id):
    url, question = base_of(server, run_id, "/v1/responses"), {"role": "user", "content": QUESTION}
    (call,) = server.post(url, {"instructions": SYSTEM, "input": [question]})["output"]
    result = agents.run_tool(call["name"], json.loads(call["arguments"]))
    items = [{"type": "item_reference", "id": call["id"]}]
    items.append({"type": "function_call_output", "call_id": call["call_id"], "output": result})
    assert (
        server.post(url, {"instructions": SYSTEM, "input": [question, *items]})["output"][0]["name"] == "issue_refund"
    )


def test_a_tool_with_free_text_goes_there_and_back(server):
    turns = [says("user", "Hi"), asks(("a", "patch", "*** Begin")), answers("a", "ok"), says("assistant", "Patched")]
    url = base_of(server, record(server, spans_of(*turns)))
    claude, client = client_for(agents.messages, url), client_for(agents.chat, url)
    assert agents.messages(claude, system="", question="Hi", tool=lambda *_: "ok") == "Patched"
    with client.responses.stream(model="m", input="Hi", tools=[{"type": "custom", "name": "patch"}]) as events:
        assert events.get_final_response().output[0].input == "*** Begin"


@each_loop
@streamed_or_not
def test_it_goes_live_from_the_first_difference(server, run_id, model, loop, stream):
    function = {"name": "ask_manager", "arguments": "{}"}
    calling = {"choices": [{"message": {"tool_calls": [{"id": "live_1", "function": function}]}}]}
    model.script = lambda last: "Approved." if last == "ask_manager" else lambda handler: handler.reply(200, calling)
    client = client_for(loop, base_of(server, run_id, "/live"))
    assert loop(client, stream=stream, tool=lambda name, _: name) == "Approved."
    first, second = model.requests
    assert first["authorization"] == f"Bearer {MODEL_KEY}"
    assert [each["role"] for each in first["body"]["messages"]] == ["system", "user", "assistant", "tool"]
    assert second["body"]["messages"][-1] == {"role": "tool", "tool_call_id": "live_1", "content": "ask_manager"}
    assert "stream" not in second["body"]


def test_a_live_request_keeps_its_tools_and_settings(server, run_id, model):
    model.script = lambda _: "Hello"
    tool = {"name": "look", "input_schema": {"type": "object"}}
    body = {"model": "m", "max_tokens": 9, "temperature": 0.5, "messages": HI, "tools": [tool]}
    reply = server.send("POST", base_of(server, run_id, "/v1/messages?live=true"), body | {"top_k\n東": 3})
    assert reply.headers["Agent-Debugger-Warning"].endswith(r"cannot carry: the setting top_k\n\u6771.")
    assert (reply.headers["Agent-Debugger-Origin"], reply.json()["content"][0]["text"]) == ("live", "Hello")
    function = {"type": "function", "function": {"name": "look", "parameters": {"type": "object"}}}
    assert model.requests[0]["body"] == body | {"tools": [function]}


def test_what_cannot_go_live_says_why(server, run_id, model):
    url = base_of(server, run_id, "/live,any-time/v1")
    unknown = server.send("POST", f"{url}/responses", {"input": "Hi", "previous_response_id": "resp_1"})
    assert "not known here" in detail(unknown, 409)
    assert not model.requests
    model.answer_with(404, {"error": {"message": "No such model"}})
    assert "No such model" in detail(server.send("POST", f"{url}/messages", {"messages": HI}), 502)


def test_the_api_key_carries_the_token_on_these_routes_only(server, run_id):
    import anthropic
    import openai

    for loop in (agents.chat, agents.messages):
        with pytest.raises((openai.AuthenticationError, anthropic.AuthenticationError), match="token is wrong"):
            loop(client_for(loop, base_of(server, run_id), key="wrong"))
    for path in ("", "/llm", "/test"):
        reply = httpx.get(f"{server.url}/api/runs/{run_id}{path}", headers={"x-api-key": TOKEN}, trust_env=False)
        assert reply.status_code == 401


def test_a_base_url_may_have_its_v1_twice_or_not_at_all(server, run_id, done):
    import openai

    assert agents.messages(client_for(agents.messages, base_of(server, run_id, "/v1"))) == done
    assert agents.chat(openai.OpenAI(base_url=base_of(server, run_id), api_key=TOKEN)) == done
    assert [each.id for each in client_for(agents.chat, base_of(server, run_id)).models.list()] == ["gpt-4o-mini"]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/v1/messages", b"{", 400, "not valid JSON"),
        ("/v1/messages", [], 400, "JSON object"),
        ("/v1/responses", {"input": [1]}, 400, "`input` must be a list"),
        ("/v1/embeddings", {}, 404, "answers only"),
        ("/life/v1/messages", {}, 404, "no option 'life'"),
    ],
)
def test_a_bad_request_names_its_cause(server, run_id, path, body, status, cause):
    reply = server.send("POST", base_of(server, run_id, path), body)
    assert cause in detail(reply, status)
    assert cause in reply.json()["error"]["message"]


def test_a_run_says_whether_it_can_stand_in(server, run_id):
    assert server.get(base_of(server, run_id)) == {"available": True, "reason": None, "calls": 3, "warnings": []}
    empty = server.send_case("otel-openai-nocontent/pass")
    assert not server.get(base_of(server, empty))["available"]
    assert "no content" in detail(server.send("POST", base_of(server, empty, "/v1/messages"), {"messages": HI}), 409)
    assert "no content" in detail(server.send("GET", f"/api/runs/{empty}/test"), 409)


def test_a_deleted_run_answers_no_more(server):
    url = answering(server, says("assistant", "Secret"))
    server.post(f"{url}/v1/messages", {"messages": HI})
    server.call("DELETE", url.removesuffix("/llm"))
    assert detail(server.send("POST", f"{url}/v1/messages", {"messages": HI}), 404)


def test_live_spending_is_capped(server, run_id, model):
    """Last, since it uses up the server's allowance."""
    model.answer_with(200, completion("Dear") | {"usage": {"prompt_tokens": 3_000_000, "completion_tokens": 1}})
    url, body = base_of(server, run_id, "/live/v1/chat/completions"), {"model": "gpt-4o", "messages": HI}
    server.post(url, body)
    assert "$5 an hour" in detail(server.send("POST", url, body), 429)
    assert len(model.requests) == 1
