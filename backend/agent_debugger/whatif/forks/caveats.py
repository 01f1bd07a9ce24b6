"""What a fork cannot do as the agent would, said before anything is spent."""

from collections.abc import Iterator
from itertools import pairwise

from agent_debugger.model.errors import Conflict
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.forks.conversation import chain_from, user_turns
from agent_debugger.whatif.recording.parts import Call, Recording

_OTHER_CALLS = Notice(
    "ends_early",
    "The fork ends when this conversation does. The run's later model calls, by other agents or in other stages, "
    "depend on the agent's own code and are not made again.",
)
_REPLIES_REWRITTEN = Notice(
    "agent_rewrites_replies",
    "In the recording, the agent did not give the model its reply back as it was. A sample does, with plain tool "
    "results, and ends at its first answer.",
)
_AGENT_GAVE_UP = Notice(
    "agent_gave_up",
    "In the recording, the agent stopped at a tool's error. A sample gives that error to the model and goes on.",
)
_CONTEXT_CHANGES = Notice(
    "agent_edits_context",
    "Later in the recording the agent trims or rewrites its context. A sample repeats that only while it acts as the "
    "recording did; after that, its context only grows.",
)
_USER_WENT_ON = Notice(
    "user_went_on",
    "The user went on in the recording. A sample ends at its first answer that differs, since the user's next message "
    "was no reply to it. `replay_user` gives the recorded messages all the same.",
)
_USER_REPLAYED = Notice("user_replayed", "The user's recorded messages are given in turn, whatever the model answers.")


def refuse_if_cut(call: Call) -> None:
    """With its last messages missing, it would be another call."""
    if cut := next((warning for warning in call.warnings if warning.code == "messages_cut"), None):
        raise Conflict(f"This call's content is not whole, so it cannot be sent again. {cut.message}")


def caveats_of(recording: Recording, call: Call, replay_user: bool) -> Iterator[Notice]:
    yield from call.warnings
    chain = list(chain_from(call))
    if _goes_on_unlinked(recording, chain[-1]):
        if chain[-1].reply:
            yield _REPLIES_REWRITTEN
    elif recording.calls[-1] is not chain[-1]:
        yield _OTHER_CALLS
    if any(result.asker is chain[-1] and result.error for result in recording.results) and recording.run.error:
        yield _AGENT_GAVE_UP
    if any(later.context[: len(earlier.context)] != earlier.context for earlier, later in pairwise(chain)):
        yield _CONTEXT_CHANGES
    if user_turns(call):
        yield _USER_REPLAYED if replay_user else _USER_WENT_ON


def _goes_on_unlinked(recording: Recording, call: Call) -> bool:
    """Whether a later call has this one's context but not its reply, as a retry has."""
    return any(each.previous is call and each.context[: len(call.context)] == call.context for each in recording.calls)
