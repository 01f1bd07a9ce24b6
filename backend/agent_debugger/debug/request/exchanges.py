"""Which call a tool's result answers."""

from collections.abc import Iterator
from itertools import chain

from agent_debugger.model.messages import Message, ToolCall, ToolResponse

Exchange = tuple[ToolCall, ToolResponse]


def place_of_call(result: ToolResponse, unanswered: list[ToolCall]) -> int:
    """By id, then by the tool's name, then in order: some senders record no ids, or one for all."""
    with_id = (at for at, call in enumerate(unanswered) if call.id and call.id == result.id)
    with_both = (at for at, call in enumerate(unanswered) if (call.id, call.name) == (result.id, result.name))
    with_name = (at for at, call in enumerate(unanswered) if call.name == result.name)
    return next(chain(with_both if result.name else (), with_id, with_name), 0)


def exchanges_in(messages: list[Message]) -> Iterator[Exchange]:
    unanswered: list[ToolCall] = []
    for message in messages:
        unanswered = [part for part in message.parts if isinstance(part, ToolCall)] or unanswered
        for part in message.parts:
            if isinstance(part, ToolResponse) and unanswered:
                yield unanswered.pop(place_of_call(part, unanswered)), part
