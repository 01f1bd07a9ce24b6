"""OpenAI's Chat Completions. It has no field for reasoning, and some clients would fold one into the text."""

from collections.abc import Iterator

from agent_debugger.dialects.usage import Usage
from agent_debugger.dialects.values import mapping
from agent_debugger.whatif.stand_in.question import Question, Wire
from agent_debugger.whatif.stand_in.script import Answer


def whole(_: Question, answer: Answer) -> Wire:
    choice = {"index": 0, "message": _message(answer), "logprobs": None, "finish_reason": answer.reply.finish}
    return _head(answer, "chat.completion") | {"choices": [choice], "usage": _usage(answer.usage)}


def events(question: Question, answer: Answer) -> Iterator[Wire]:
    head = _head(answer, "chat.completion.chunk")

    def chunk(delta: Wire, finish: str | None = None) -> Wire:
        return head | {"choices": [{"index": 0, "delta": delta, "logprobs": None, "finish_reason": finish}]}

    message = _message(answer)
    yield chunk({"role": "assistant", "content": None if message["content"] is None else ""})
    if said := {name: value for name, value in message.items() if value and name not in ("role", "tool_calls")}:
        yield chunk(said)
    for index, call in enumerate(message.get("tool_calls", ())):
        yield chunk({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        yield chunk({"tool_calls": [{"index": index, "function": {"arguments": call["function"]["arguments"]}}]})
    yield chunk({}, answer.reply.finish)
    if mapping(question.body.get("stream_options")).get("include_usage") and answer.usage:
        yield head | {"choices": [], "usage": _usage(answer.usage)}


def _head(answer: Answer, kind: str) -> Wire:
    return {"id": f"chatcmpl-{answer.token}", "object": kind, "created": answer.created, "model": answer.model}


def _message(answer: Answer) -> Wire:
    if answer.chat_message:
        return answer.chat_message
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        for call in answer.reply.tool_calls
    ]
    if not calls:
        return {"role": "assistant", "content": answer.reply.text}
    return {"role": "assistant", "content": answer.reply.text or None, "tool_calls": calls}


def _usage(usage: Usage) -> Wire | None:
    if not usage:
        return None
    read, written = usage.input or 0, usage.output or 0
    counts: Wire = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return (
        counts if usage.cache_read is None else counts | {"prompt_tokens_details": {"cached_tokens": usage.cache_read}}
    )
