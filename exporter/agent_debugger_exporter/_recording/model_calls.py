"""A call to a model."""

from collections.abc import Mapping
from typing import Any

from opentelemetry.trace import SpanKind

from agent_debugger_exporter._recording import responses, tool_links
from agent_debugger_exporter._recording.blocks import Block
from agent_debugger_exporter._recording.messages import conversation, parts, tool_definitions
from agent_debugger_exporter._recording.steps import Attributes, Step, captures_content
from agent_debugger_exporter._recording.values import as_text, as_texts, attribute, json_attribute, plain

_SETTING_NAMES = {
    "max_completion_tokens": "max_tokens",
    "max_output_tokens": "max_tokens",
    "stop": "stop_sequences",
    "n": "choice.count",
}
# What the providers' SDKs pass for an argument that is left out.
_NOT_GIVEN = ("NoneType", "NotGiven", "Omit")


class ModelCall(Block):
    """Made by `model_call`."""

    def set_response(self, response: Any, *, usage: Any = None) -> None:
        """Takes a response or its message, in OpenAI's or Anthropic's shape, or plain text.

        Token counts come from `usage`, else from the response: `{"input_tokens": 9, "output_tokens": 2}` will do.
        """
        self._add(lambda: self._response(plain(response), plain(usage)))

    def _response(self, response: Any, usage: Any) -> Attributes:
        replies = responses.replies(response)
        asked = [part for reply in replies[:1] for part in reply["parts"] if part.get("type") == "tool_call"]
        tool_links.offer(asked, self._step)
        content = json_attribute(replies) if replies and captures_content() else None
        return responses.facts(response, usage, replies) | {"gen_ai.output.messages": content}


def model_call(
    model: str,
    *,
    messages: Any = None,
    system: Any = None,
    tools: Any = None,
    settings: Mapping[str, Any] | None = None,
    provider: str | None = None,
) -> ModelCall:
    """Records a `with` or `async with` block as a call to `model`. Inside it, call `set_response`.

    `messages`, `system` and `tools` are as OpenAI or Anthropic take them; `messages` may also be the user's text.
    """

    def request() -> Attributes:
        attributes = {
            **_settings(settings or {}),
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": as_text(model),
            "gen_ai.provider.name": provider and as_text(provider),
        }
        return attributes | _content(messages, system, tools) if captures_content() else attributes

    return ModelCall(lambda: Step(f"chat {as_text(model)}", request, kind=SpanKind.CLIENT))


def _content(messages: Any, system: Any, tools: Any) -> dict[str, Any]:
    given = [
        ("gen_ai.input.messages", conversation, messages),
        ("gen_ai.system_instructions", parts, system),
        ("gen_ai.tool.definitions", tool_definitions, tools),
    ]
    return {name: json_attribute(convert(plain(value))) for name, convert, value in given if _is_given(value)}


def _settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    attributes = {}
    for given, value in settings.items():
        if _is_given(value):
            name = _SETTING_NAMES.get(given, as_text(given))
            is_list = name == "stop_sequences"
            attributes[f"gen_ai.request.{name}"] = as_texts(value) if is_list else attribute(plain(value))
    return attributes


def _is_given(value: Any) -> bool:
    return type(value).__name__ not in _NOT_GIVEN
