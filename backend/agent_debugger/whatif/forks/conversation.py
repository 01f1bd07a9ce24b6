"""Builds each next request of a sample.

While the model does what it did in the recording, the agent would too. So the next request is then the recorded one,
with the edits carried over: its trimmed history, its handoff, its user's next message. After that it is only added to.
"""

from collections.abc import Iterator

from agent_debugger.debug.alignment import common_runs
from agent_debugger.debug.request.messages import MessageWriter, Verbatim, Wire
from agent_debugger.model.messages import Message, ToolResponse
from agent_debugger.whatif.forks.edits.messages import instruction_count
from agent_debugger.whatif.forks.edits.slots import Slots
from agent_debugger.whatif.forks.edits.start import Start
from agent_debugger.whatif.recording.parts import Call
from agent_debugger.whatif.recording.results import last_reply_at
from agent_debugger.whatif.sameness import calls_in, message_key, reply_key, results_in


class Conversation:
    def __init__(self, start: Start, resumed_at: Wire | None = None) -> None:
        self._start = start
        self._path = None if resumed_at else (start.call, start.context)
        self.request = resumed_at or start.first_request().body

    def follow(self, reply: Verbatim, results: list[ToolResponse]) -> bool:
        """Goes on as the recording did, if it went on from such a reply."""
        if self._path is None:
            return False
        call, context = self._path
        self._path = None
        if not (call.reply and call.successor and reply_key(call.reply) == reply_key(reply)):
            return False
        self._path = call.successor, _carried(call, call.successor, context, reply, results)
        self.request = self._start.request(*self._path).body
        return True

    def add(self, reply: Verbatim, messages: list[Message]) -> None:
        request = self.request | {"messages": self.request["messages"] + MessageWriter().write([reply, *messages])}
        if isinstance(request.get("tool_choice"), dict):  # The model could never do anything else.
            del request["tool_choice"]
        self.request = request


def chain_from(call: Call | None) -> Iterator[Call]:
    """The call, the one that read its reply, and so on."""
    while call:
        yield call
        call = call.successor


def user_turns(call: Call) -> list[list[Message]]:
    """What was said after each of the model's answers, from this call on."""
    answered = (each for each in chain_from(call) if each.reply and not calls_in(each.reply))
    return [_after_reply(each.successor) for each in answered if each.successor]


def _after_reply(call: Call) -> list[Message]:
    return call.context[(last_reply_at(call.context) or 0) + 1 :]


def _carried(call: Call, successor: Call, context: Slots, reply: Verbatim, results: list[ToolResponse]) -> Slots:
    after = _after_reply(successor)
    earlier = successor.context[: -len(after) - 1]
    slots = list(context.slots) if earlier == call.context else _realigned(call, successor, earlier, context)
    slots.append([reply])
    left = [Message("tool", [result]) for result in results]
    last_with_results = slots[-1]
    for message in after:
        if count := len(results_in(message)):
            last_with_results, left = left[:count], left[count:]
        slots.append(last_with_results if count else [message])
    last_with_results += left
    return Slots(slots, context.head)


def _realigned(call: Call, successor: Call, earlier: list[Message], context: Slots) -> list[list[Message]]:
    """For an agent that changed what came before. Its own prompt, with a new time in it say, keeps an edit."""
    slots = [[message] for message in earlier]
    for old, new, equal in common_runs(list(map(message_key, call.context)), list(map(message_key, earlier))):
        if equal:
            slots[new.start : new.stop] = context.slots[old.start : old.stop]
    if successor.step.agent == call.step.agent:
        for at in range(min(instruction_count(call.context), instruction_count(earlier))):
            if context.slots[at] != [call.context[at]]:
                slots[at] = context.slots[at]
    return slots
