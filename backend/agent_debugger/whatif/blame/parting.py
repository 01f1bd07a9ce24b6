"""Finds the two model calls at which two runs part, and guesses what would count as passing there."""

from agent_debugger.debug.alignment import common_runs
from agent_debugger.model.errors import Conflict
from agent_debugger.model.fork_requests import Check
from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Message, ToolCall
from agent_debugger.whatif.forks.checks import holds
from agent_debugger.whatif.recording.parts import Call, Recording
from agent_debugger.whatif.sameness import actions_of, call_key, calls_in, reply_key

# A model seldom words a longer argument the same way twice.
_REPEATABLE_LENGTH = 40


def parting(failing: Recording, passing: Recording) -> tuple[Call, Call]:
    """The first pair of calls that act differently, or else the last that answer differently."""
    pairs = list(zip(_answered(failing), _answered(passing), strict=False))
    for (mine, my_reply), (theirs, their_reply) in pairs:
        if actions_of(my_reply) != actions_of(their_reply):
            return mine, theirs
    for (mine, my_reply), (theirs, their_reply) in reversed(pairs):
        if reply_key(my_reply) != reply_key(their_reply):
            return mine, theirs
    raise Conflict(
        "The model did the same in both runs, as far as both go, so there is no decision of its to test. "
        "The diff shows what else differs. To test a call all the same, give its `step_id` and a `check`."
    )


def counterpart(call: Call, failing: Recording, passing: Recording) -> Call:
    """The passing run's call at the same point, counted from the last thing that both runs did alike."""
    at = failing.calls.index(call)
    ours, theirs = ([each.reply and actions_of(each.reply) for each in side.calls] for side in (failing, passing))
    for old, new, _ in common_runs(ours, theirs):
        if at in old:
            return passing.calls[min(new.start + at - old.start, max(new.start, new.stop - 1), len(theirs) - 1)]
    return passing.calls[-1]


def guessed_check(failing: Call, passing: Call) -> Check:
    """That the model does at this call what it did in the passing run and not in the failing one."""
    mine, theirs = (call.reply or Message("assistant", []) for call in (failing, passing))
    my_calls, their_calls = calls_in(mine), calls_in(theirs)
    for wanted in (call for call in their_calls if call_key(call.name, call.arguments) not in actions_of(mine)):
        rivals = [call for call in my_calls if call.name == wanted.name]
        return _telling_check(wanted, rivals) if rivals else Check(tool=wanted.name)
    for unwanted in (call for call in my_calls if all(call.name != other.name for other in their_calls)):
        return Check(tool_absent=unwanted.name)
    if not my_calls and theirs.text and reply_key(mine) != reply_key(theirs):
        return Check(closer_to=[theirs.text, mine.text])
    raise Conflict("The two calls do not differ in a way that tells what passing means. Give a `check`.")


def _answered(recording: Recording) -> list[tuple[Call, Message]]:
    return [(call, call.reply) for call in recording.calls if call.reply]


def _telling_check(wanted: ToolCall, rivals: list[ToolCall]) -> Check:
    """By the arguments that tell it from the failing run's calls of that tool."""
    arguments = wanted.arguments if isinstance(wanted.arguments, dict) else {}
    others = [rival.arguments if isinstance(rival.arguments, dict) else {} for rival in rivals]
    names = dict.fromkeys(name for each in (arguments, *others) for name in each)
    differing = {
        name: arguments.get(name)
        for name in names
        if not all(holds(other.get(name), arguments.get(name)) for other in others)
    }
    short = {name: value for name, value in differing.items() if len(str(value)) <= _REPEATABLE_LENGTH}
    if short and not any(holds(other, short) for other in others):
        return Check(tool=wanted.name, arguments=short)
    return Check(tool=wanted.name, closer_to=[as_text(wanted.arguments), as_text(rivals[-1].arguments)])
