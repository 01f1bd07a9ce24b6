"""Which call a tool's result answers."""

from collections.abc import Iterator

from agent_debugger.model.messages import Message, ToolCall, ToolResponse

Exchange = tuple[ToolCall, ToolResponse]


def place_of_call(result: ToolResponse, unanswered: list[ToolCall]) -> int:
    """By id, then by the tool's name, then in order: some senders record no ids, or one for all."""

    def fit(at: int) -> tuple[bool, bool]:
        call = unanswered[at]
        return bool(call.id) and call.id == result.id, call.name == result.name

    return max(range(len(unanswered)), key=fit)


def exchanges_in(messages: list[Message]) -> Iterator[Exchange]:
    unanswered: list[ToolCall] = []
    for message in messages:
        unanswered = [part for part in message.parts if isinstance(part, ToolCall)] or unanswered
        for part in message.parts:
            if isinstance(part, ToolResponse) and unanswered:
                yield unanswered.pop(place_of_call(part, unanswered)), part
