"""Every producer's recording answers, in every form, what its agent sent."""

import json

import anyio
import pytest

from agent_debugger.model.messages import ToolResponse
from agent_debugger.whatif.stand_in.masks import Masks
from agent_debugger.whatif.stand_in.player import Player
from agent_debugger.whatif.stand_in.question import Question
from agent_debugger.whatif.stand_in.script_file import script_in, text_of
from agent_debugger.whatif.stand_in.service import Options
from tests.traces import CASES
from tests.whatif.stand_in.agents import QUESTION, SYSTEM, run_tool

# Their conversations are not a plain loop, and have tests of their own.
UNUSUAL = ("pydantic-ai-multi", "openinference-smolagents")
ADK = '\n\nYou are an agent. Your internal name is "support_agent".'
# What each framework tells the model when the tool raises.
ERRORS = {
    "agent-framework": "Error: Function failed.",
    "anthropic-sdk-runner": "ValueError('{}')",
    "langsmith": "Error: ValueError('{}')\n Please fix your mistakes.",
    "openinference-double": "Error: ValueError('{}')\n Please fix your mistakes.",
    "openinference-langgraph": "Error: ValueError('{}')\n Please fix your mistakes.",
    "openinference-agno": "{}",
    "openinference-llama-index": "{}",
    "openinference-openai-agents": "An error occurred while running the tool.",
    "vercel-ai-v6": "{}",
}


def chat(system, history):
    return {"messages": [{"role": "system", "content": system}, *history]}


def after_chat(answer, tool):
    message = answer["choices"][0]["message"]
    calls = [(each["id"], each["function"]) for each in message.get("tool_calls", [])]
    results = [{"role": "tool", "tool_call_id": id, "content": tool(f["name"], f["arguments"])} for id, f in calls]
    return [message, *results]


def after_responses(answer, tool):
    calls = [each for each in answer["output"] if each["type"] == "function_call"]
    outputs = [{"call_id": each["call_id"], "output": tool(each["name"], each["arguments"])} for each in calls]
    return answer["output"] + [each | {"type": "function_call_output"} for each in outputs]


def after_messages(answer, tool):
    calls = [each for each in answer["content"] if each["type"] == "tool_use"]
    results = [{"tool_use_id": each["id"], "content": tool(each["name"], json.dumps(each["input"]))} for each in calls]
    blocks = [each | {"type": "tool_result"} for each in results]
    return [{"role": "assistant", "content": answer["content"]}, {"role": "user", "content": blocks}]


FORMS = {
    "chat/completions": (chat, after_chat),
    "responses": (lambda system, history: {"instructions": system, "input": history}, after_responses),
    "messages": (lambda system, history: {"system": system, "messages": history}, after_messages),
}


def post(debugger, run_id, form, body):
    given = anyio.run(debugger.backend.stand_ins.answer, run_id, form, json.dumps(body).encode(), Options())
    return json.loads(given.content), given.headers["Agent-Debugger-Step"]


def run_of(debugger, case):
    runs = [debugger.run(each) for each in debugger.send_case(case)["trace_ids"]]
    return max(runs, key=lambda run: (run.tool_calls if run.llm_calls else -1, run.llm_calls)).id


def steps_that_answer(debugger, run_id, form, system, tool, count):
    request, after = FORMS[form]
    history, steps = [{"role": "user", "content": QUESTION}], []
    for _ in range(count):
        answer, step_id = post(debugger, run_id, form, request(system, history))
        history += after(answer, tool)
        steps.append(step_id)
    return steps


@pytest.mark.parametrize("case", [case for case in CASES if not case.startswith(UNUSUAL) and "nocontent" not in case])
def test_the_agent_gets_each_recorded_answer_in_each_form(debugger, case):
    run_id = run_of(debugger, case)
    recorded = [step.id for step in debugger.steps(run_id, "llm_call") if not step.plumbing]
    error = next((text for name, text in ERRORS.items() if case.startswith(name)), "Error: {}")

    def tool(name, arguments):
        result = run_tool(name, json.loads(arguments))
        return error.format(result.removeprefix("Error: ")) if result.startswith("Error") else result

    assert len(recorded) >= 2
    for form in FORMS:
        system = SYSTEM + ADK if "adk" in case else SYSTEM
        assert steps_that_answer(debugger, run_id, form, system, tool, len(recorded)) == recorded, form


@pytest.mark.parametrize("form", FORMS)
def test_each_agent_of_a_run_gets_its_own_answers(debugger, form):
    run_id = run_of(debugger, "pydantic-ai-multi/fail")
    routing, *support = [step.id for step in debugger.steps(run_id, "llm_call")]
    router = "You route customer messages to the right specialist."
    assert steps_that_answer(debugger, run_id, form, router, lambda *_: "", 1) == [routing]
    assert steps_that_answer(debugger, run_id, form, SYSTEM, lambda n, a: run_tool(n, json.loads(a)), 2) == support


@pytest.mark.parametrize("form", FORMS)
def test_results_that_a_framework_sends_as_the_users_words_match(debugger, form):
    """smolagents records the role `tool-response`, and sends `user`."""
    run_id = run_of(debugger, "openinference-smolagents/fail")
    for call in debugger.backend.library.of(run_id).calls:
        system, *rest = call.context
        history = [
            {"role": "user", "content": each.parts[0].response}
            if isinstance(each.parts[0], ToolResponse)
            else {"role": each.role, "content": each.text}
            for each in rest
        ]
        assert post(debugger, run_id, form, FORMS[form][0](system.text, history))[1] == call.step.id


@pytest.mark.parametrize("case", [case for case in CASES if "nocontent" not in case])
def test_the_file_answers_as_the_run_does(debugger, case):
    script = debugger.backend.stand_ins.player(run_of(debugger, case)).script
    player = Player(script_in(text_of(script).encode()), Masks())
    assert player.script.request.endswith(QUESTION)
    for take in script.takes:
        answer = player.answer(Question("messages", {}, None, take.context, [], {}))
        assert (answer.take.step_id, answer.reply, answer.usage) == (take.step_id, take.reply, take.usage)


@pytest.mark.parametrize("case", [case for case in CASES if "nocontent" in case])
def test_a_run_without_content_says_so(debugger, case):
    described = debugger.backend.stand_ins.describe(run_of(debugger, case))
    assert not described.available
    assert "no content" in described.reason
