"""`@agent` and `@tool`: what their steps hold."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, ParamSpec, TypeVar, overload

from agent_debugger_exporter._recording import tool_links
from agent_debugger_exporter._recording.calls import Role
from agent_debugger_exporter._recording.faults import never_raising
from agent_debugger_exporter._recording.labels import Labels, labels
from agent_debugger_exporter._recording.messages import message
from agent_debugger_exporter._recording.steps import Attributes, captures_content
from agent_debugger_exporter._recording.values import as_text, attribute, json_attribute, plain
from agent_debugger_exporter._recording.wrappers import wrap

P = ParamSpec("P")
R = TypeVar("R")


@overload
def agent(function: Callable[P, R], /, *, name: str | None = None) -> Callable[P, R]: ...
@overload
def agent(
    *,
    name: str | None = None,
    version: str | None = None,
    prompt_version: str | None = None,
    tags: Collection[str] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def agent(
    function: Any = None,
    /,
    *,
    name: str | None = None,
    version: str | None = None,
    prompt_version: str | None = None,
    tags: Collection[str] | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> Any:
    """Records each call as a run or, inside another agent, as a sub-agent."""
    given = Labels()
    with never_raising("an agent's labels"):
        given = labels(version=version, prompt_version=prompt_version, tags=tags, metadata=metadata)
    return _decorate(function, Role("invoke_agent", _agent_input, _agent_output, given, streams_text=True), name)


@overload
def tool(function: Callable[P, R], /, *, name: str | None = None) -> Callable[P, R]: ...
@overload
def tool(*, name: str | None = None) -> Callable[[Callable[P, R]], Callable[P, R]]: ...
def tool(function: Any = None, /, *, name: str | None = None) -> Any:
    """Records each call as a tool call, with its arguments and its result or error."""
    return _decorate(function, Role("execute_tool", _tool_input, _tool_output, Labels(), streams_text=False), name)


def _decorate(function: Any, role: Role, name: str | None) -> Any:
    return (lambda function: wrap(function, role, name)) if function is None else wrap(function, role, name)


def _agent_input(name: str, arguments: dict[str, Any]) -> Attributes:
    """The GenAI conventions give an agent only messages, so its arguments and result go in OpenInference's."""
    attributes = {"gen_ai.agent.name": as_text(name), "openinference.span.kind": "AGENT"}
    if not (arguments and captures_content()):
        return attributes
    request = next(iter(arguments.values())) if len(arguments) == 1 else None
    content = {"input.value": json_attribute(plain(arguments)), "gen_ai.input.messages": _said(request, "user")}
    return attributes | content


def _agent_output(result: Any) -> Attributes:
    return {"output.value": attribute(result), "gen_ai.output.messages": _said(result, "assistant")}


def _said(text: Any, role: str) -> str | None:
    return json_attribute([message(text, role)]) if isinstance(text, str) else None


def _tool_input(name: str, arguments: dict[str, Any]) -> Attributes:
    content = plain(arguments) if captures_content() else None
    return {
        "gen_ai.tool.name": as_text(name),
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": attribute(tool_links.claim(name, content)),
        "gen_ai.tool.call.arguments": attribute(content),
    }


def _tool_output(result: Any) -> Attributes:
    return {"gen_ai.tool.call.result": attribute(result)}
