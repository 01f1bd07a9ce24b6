"""The agent loop: ask the model, run the tools that it wants, and repeat until it answers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from opentelemetry.trace import SpanContext

from agent_debugger.cli.demo.messages import Message, Part, message, text, text_of, tool_calls_of, tool_response
from agent_debugger.cli.demo.tools import Tool, ToolError
from agent_debugger.cli.demo.tracing import Attributes, Recorder

MAX_TOOL_ERRORS = 3

Script = Callable[[list[Message]], list[Part]]


class GaveUp(Exception):
    pass


@dataclass(frozen=True, kw_only=True)
class Agent:
    name: str
    version: str
    instructions: str
    model: str
    script: Script
    recorder: Recorder
    conversation_id: str
    tools: Sequence[Tool] = ()
    history_limit: int | None = None
    # The span, in another run, that this agent's work follows from.
    follows: SpanContext | None = None

    def run(self, request: str, labels: Callable[[str | None], Attributes] = lambda _: {}) -> str:
        """Gives the final answer. `labels` adds attributes once the answer is known, or is None after a failure."""
        asked, answer = message("user", text(request)), None
        attributes = {
            "gen_ai.agent.name": self.name,
            "gen_ai.agent.version": self.version,
            "gen_ai.conversation.id": self.conversation_id,
            "gen_ai.input.messages": _json([asked]),
        }
        with self.recorder.span("invoke_agent", self.name, attributes) as span:
            if self.follows:
                span.add_link(self.follows)
            try:
                reply = self._loop([asked])
                answer = text_of(reply)
                span.set_attribute("gen_ai.output.messages", _json([reply | {"finish_reason": "stop"}]))
                return answer
            finally:
                span.set_attributes(labels(answer))

    def _loop(self, history: list[Message]) -> Message:
        errors = 0
        while True:
            reply = self._ask_model(self._trim(history))
            if not (calls := tool_calls_of(reply)):
                return reply
            responses = []
            for call in calls:
                try:
                    result = self._use_tool(call)
                except ToolError as error:
                    errors += 1
                    if errors == MAX_TOOL_ERRORS:
                        raise GaveUp(f"Gave up after {errors} tool errors. The last: {error}") from error
                    result = {"error": str(error)}
                responses.append(tool_response(call, result))
            history += [reply, message("tool", *responses)]

    def _trim(self, history: list[Message]) -> list[Message]:
        # The bug that the demo is about: the oldest message, and so the first to go, is the user's request.
        return history[-self.history_limit :] if self.history_limit else history

    def _ask_model(self, context: list[Message]) -> Message:
        prompt = {
            "gen_ai.system_instructions": _json([text(self.instructions)]),
            "gen_ai.tool.definitions": _json([tool.definition() for tool in self.tools]),
            "gen_ai.input.messages": _json(context),
        }
        request: Attributes = {
            "gen_ai.provider.name": "openai",
            "gen_ai.request.model": self.model,
            "gen_ai.request.temperature": 0.2,
            "gen_ai.conversation.id": self.conversation_id,
        }
        with self.recorder.span("chat", self.model, {**request, **prompt}) as span:
            reply = message("assistant", *self.script(context))
            finish_reason = "tool_call" if tool_calls_of(reply) else "stop"
            output_tokens = _tokens(_json(reply["parts"]))
            self.recorder.spend(milliseconds=380 + 14 * output_tokens)
            span.set_attributes(
                {
                    "gen_ai.response.finish_reasons": [finish_reason],
                    "gen_ai.output.messages": _json([reply | {"finish_reason": finish_reason}]),
                    "gen_ai.usage.input_tokens": _tokens("".join(prompt.values())),
                    "gen_ai.usage.output_tokens": output_tokens,
                }
            )
            return reply

    def _use_tool(self, call: Part) -> Any:
        tool = next(tool for tool in self.tools if tool.name == call["name"])
        attributes = {
            "gen_ai.tool.name": tool.name,
            "gen_ai.tool.type": "function",
            "gen_ai.tool.call.id": call["id"],
            "gen_ai.tool.call.arguments": _json(call["arguments"]),
        }
        with self.recorder.span("execute_tool", tool.name, attributes) as span:
            self.recorder.spend(milliseconds=tool.milliseconds)
            result = tool.function(**call["arguments"])
            span.set_attribute("gen_ai.tool.call.result", _json(result))
            return result


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _tokens(content: str) -> int:
    """The usual rule of thumb, as no tokenizer stands behind a scripted model."""
    return len(content.encode()) // 4
