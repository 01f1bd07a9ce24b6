"""The recorded results that a fork's tool calls may get."""

import hashlib
import re
from collections import defaultdict

from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Message, ToolCall
from agent_debugger.whatif.recording.parts import Call, Recording, Result
from agent_debugger.whatif.sameness import call_key, calls_in

# How frameworks name the tool that carries the final answer.
_CLOSING = re.compile("final_.*|finish|submit|done|terminate|attempt_completion|task_complete")


def pending_id(call: ToolCall) -> str:
    """The same for calls that one result answers."""
    name, arguments = call_key(call.name, call.arguments)
    return hashlib.sha256(name.encode() + b"\0" + arguments).hexdigest()[:16]


class Toolbox:
    """The other recordings answer only the calls that the forked one never made."""

    def __init__(self, recording: Recording, call: Call, others: list[Recording]) -> None:
        self._results: dict[str, list[Result]] = {}
        for each in reversed(others):
            self._results |= _by_call(each.results)
        earlier = _by_call([each for each in recording.results if each.index < call.step.index])
        self._results |= {key: results[-1:] for key, results in earlier.items()}
        self._results |= _by_call([each for each in recording.results if each.index >= call.step.index])
        self._closing = _closing_tools([recording, *others])

    def find(self, call: ToolCall, times_made: int) -> Result | None:
        """A call that was made several times gives its results in turn, and then the last one again."""
        results = self._results.get(pending_id(call))
        return results[min(times_made, len(results) - 1)] if results else None

    def closes_the_run(self, call: ToolCall) -> bool:
        return call.name in self._closing

    def answer_in(self, reply: Message) -> str | None:
        """What the reply tells the user, if it is one that does."""
        calls = calls_in(reply)
        if closing := next(filter(self.closes_the_run, calls), None):
            return as_text(closing.arguments)
        return None if calls else reply.text


def _by_call(results: list[Result]) -> dict[str, list[Result]]:
    found = defaultdict(list)
    for result in results:
        found[pending_id(ToolCall(None, result.name, result.arguments))].append(result)
    return found


def _closing_tools(recordings: list[Recording]) -> set[str]:
    """Those of such a name that a completed run ended on."""
    completed = (each for each in recordings if each.run.status == "completed")
    last_replies = (call.reply for each in completed for call in each.calls if call.reply and not call.successor)
    return {call.name for reply in last_replies for call in calls_in(reply) if _CLOSING.fullmatch(call.name)}
