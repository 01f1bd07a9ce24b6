"""How a run's model calls were set up: their models, prompts, tools and settings."""

import re
from typing import Any

from agent_debugger.dialects.reading import Reading
from agent_debugger.model.messages import ToolDefinition

_COMPARED_SETTINGS = (
    "temperature",
    "top_p",
    "top_k",
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "tool_choice",
    "response_format",
    "reasoning_effort",
)
_VOLATILE_SETTING = re.compile("(^|_)(id|key|headers|user|metadata|stream|timeout|timestamp|conversation)(_|$)")
# Frameworks decorate the same schema differently.
_SCHEMA_NOISE = frozenset({"title", "additionalProperties", "$schema"})
_MOST_PROMPTS = 20


class Setup:
    """Each distinct model and prompt, and the first form of each tool and setting."""

    def __init__(self) -> None:
        self._models: dict[str, None] = {}
        self._prompts: dict[str, None] = {}
        self._last_tools: tuple[list[ToolDefinition], dict[str, Any]] = [], {}
        self._first: dict[str, dict[str, Any]] = {"tools": {}, "settings": {}}

    def add(self, model: str | None, reading: Reading, before: Reading) -> tuple[dict[str, Any], set[str]]:
        """Gives the call's settings and tools, and the names of those that the call before did not have."""
        if model:
            self._models[model] = None
        opening = reading.context()[:1]
        if opening and opening[0].is_instruction and len(self._prompts) < _MOST_PROMPTS:
            self._prompts[opening[0].text.strip()] = None
        if reading.tools != self._last_tools[0]:
            self._last_tools = reading.tools, {tool.name: tool_definition(tool) for tool in reading.tools}
            self._first["tools"] = self._last_tools[1] | self._first["tools"]
        settings, earlier = _settings(reading), _settings(before)
        self._first["settings"] = settings | self._first["settings"]

        new = {name for name in settings | earlier if settings.get(name) != earlier.get(name)}
        options = settings | ({"tools": self._last_tools[1]} if reading.tools else {})
        return options, new | ({"tools"} if reading.tools != before.tools else set())

    def recorded(self) -> dict[str, Any]:
        found = {"models": list(self._models), "system_prompt": list(self._prompts), **self._first}
        return {name: value for name, value in found.items() if value}


def _settings(reading: Reading) -> dict[str, Any]:
    """Instrumentation adds much that was never sent. A native body is what was sent, so nearly all of it counts."""
    if reading.native:
        return {name: value for name, value in reading.settings.items() if not _VOLATILE_SETTING.search(name)}
    return compared_settings(reading.settings)


def compared_settings(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in _COMPARED_SETTINGS if name in settings}


def tool_definition(tool: ToolDefinition) -> dict[str, Any]:
    return {"description": tool.description, "parameters": _plain_schema(tool.parameters)}


def _plain_schema(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    noise = {key for key in _SCHEMA_NOISE if not isinstance(schema.get(key), dict)}
    return {key: _plain_schema(value) for key, value in schema.items() if key not in noise}
