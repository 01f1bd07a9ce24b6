"""Fills the gaps that instrumentation leaves in a call's context, from the calls before it."""

from agent_debugger.model.messages import Message
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.recording.parts import Call
from agent_debugger.whatif.sameness import calls_in, results_in

_FILLED_IN = Notice(
    "history_filled_in", "Messages that this call's record leaves out were filled in from the calls before it."
)
_AT_PROVIDER = Notice(
    "history_at_provider",
    "This call continues a conversation that the provider keeps and this run does not hold, so messages are missing.",
)


class History:
    """Takes a run's calls in order."""

    def __init__(self) -> None:
        self._by_response_id: dict[str | None, Call] = {}
        self._asker_of: dict[str | None, Message] = {}

    def complete(self, call: Call) -> None:
        recorded_length = len(call.context)
        if before := self._continued_by(call):
            call.context = continuation(before.context, before.reply, call.context)
        elif call.settings.get("previous_response_id") or call.settings.get("conversation"):
            call.warnings.append(_AT_PROVIDER)
        elif not any(message.role == "assistant" for message in call.context):
            call.context = self._with_askers(call.context)
        if len(call.context) != recorded_length:
            call.warnings.append(_FILLED_IN)
        if call.reply:
            self._by_response_id[call.response_id] = call
            self._asker_of |= {each.id: call.reply for each in calls_in(call.reply) if each.id}

    def _continued_by(self, call: Call) -> Call | None:
        """The call whose whole conversation comes before this one's messages, where only those were recorded."""
        named = call.settings.get("previous_response_id")
        if isinstance(named, str) and named in self._by_response_id:
            return self._by_response_id[named]
        before = call.previous
        while before and not before.reply:
            before = before.previous
        if not (before and before.reply):
            return None
        opening = next((message for message in call.context if not message.is_instruction), None)
        is_only_results = bool(opening and results_in(opening) and calls_in(before.reply))
        is_kept = bool(named or call.settings.get("conversation"))
        has_no_reply = not any(message.role == "assistant" for message in call.context)
        return before if has_no_reply and (is_only_results or is_kept) else None

    def _with_askers(self, context: list[Message]) -> list[Message]:
        filled: list[Message] = []
        last_asker = None
        for message in context:
            for result in results_in(message):
                if (asker := self._asker_of.get(result.id)) and asker is not last_asker:
                    filled.append(last_asker := asker)
            filled.append(message)
        return filled


def continuation(context: list[Message], reply: Message | None, added: list[Message]) -> list[Message]:
    """Instructions are sent anew with each call, or else stay as they were."""
    instructions = [message for message in added if message.is_instruction]
    earlier = [message for message in context if not (instructions and message.is_instruction)]
    later = [message for message in added if not message.is_instruction]
    return instructions + earlier + ([reply] if reply else []) + later
