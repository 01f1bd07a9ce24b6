"""The sentence that needs no model."""

from typing import Any, assert_never

from agent_debugger.debug.narration.actions import Action
from agent_debugger.debug.narration.phrases import listed, named, quoted, spoken
from agent_debugger.model.json_values import decoded

# About how many characters each part of a sentence gets.
_ARGUMENTS, _RESULT, _ANSWER, _ERROR = 180, 70, 160, 140


def sentence_for(action: Action) -> str:
    sentence = _clause(action)
    return sentence if sentence.endswith((".”", "?”", "!”")) else sentence + "."


def _clause(action: Action) -> str:
    agent = f"Agent {named(action.agent)}" if action.agent else "The agent"
    name = named(action.name) if action.name else None
    is_running = action.ending == "running"
    match action.type:
        case "llm_call":
            return _model_call(action, name)
        case "tool_call":
            verb = "is calling" if is_running else "called"
            return f"{agent} {verb} {name or 'a tool'}{_with(action.given)}{_outcome(action)}"
        case "sub_agent":
            verb = "is handing" if is_running else "handed"
            return f"{agent} {verb} work to {name or 'a sub-agent'}{_with(action.given)}{_outcome(action)}"
        case "tool_result":
            return _tool_result(action, f"The tool {name}" if name else "A tool")
        case "event":
            return _event(action, f"{agent} noted {name or 'an event'}")
        case _:
            assert_never(action.type)


def _model_call(action: Action, name: str | None) -> str:
    model = f"The model {name}" if name else "The model"
    if action.agent:
        model += f", for {named(action.agent)},"
    if action.ending == "error":
        return f"{model} {_failed(action)}"
    if action.asks:
        length = _ARGUMENTS if len(action.asks) == 1 else _RESULT
        calls = (named(call.name) + _with(decoded(call.arguments), length) for call in action.asks)
        return f"{model} asked for {listed(calls, len(action.asks), _ARGUMENTS, ';')}"
    if action.ending == "running":
        return f"{model} is working on its answer"
    if action.result is None:
        return f"{model} was called, and no answer was recorded"
    return f"{model} answered {'' if isinstance(action.result, str) else 'with '}{spoken(action.result, _ANSWER)}"


def _tool_result(action: Action, tool: str) -> str:
    if action.ending == "error":
        return f"{tool} {_failed(action)}"
    if action.ending != "ok":
        return f"{tool} {'is returning' if action.ending == 'running' else 'began to return'} its result"
    result = action.given if action.result is None else action.result
    return f"{tool} returned {'a result that was not recorded' if result is None else spoken(result, _ANSWER)}"


def _event(action: Action, noted: str) -> str:
    if action.ending != "ok" or action.given is not None:
        return noted + _with(action.given) + _outcome(action)
    if action.result is not None:
        return noted + _with(action.result)
    return f"{noted}, reasoning {quoted(action.reasoning, _ANSWER)}" if action.reasoning else noted


def _with(arguments: Any, length: int = _ARGUMENTS) -> str:
    return "" if arguments in (None, {}, [], "") else f" with {spoken(arguments, length)}"


def _outcome(action: Action) -> str:
    match action.ending:
        case "error":
            return f", but it {_failed(action)}"
        case "running":
            return ", which is still running" if action.type == "event" else ""
        case "open":
            return ", and no result was recorded"
        case "ok":
            return "" if action.result in (None, "") else f", and got {spoken(action.result, _RESULT)}"
        case _:
            assert_never(action.ending)


def _failed(action: Action) -> str:
    return f"failed: {quoted(action.error, _ERROR)}" if action.error else "failed, with no message"
