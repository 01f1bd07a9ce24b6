"""Messages that fell out of a conversation, and a context that nearly fills the model's window."""

from collections.abc import Iterator
from dataclasses import dataclass

from agent_debugger.debug.context import compare
from agent_debugger.debug.story import Scene, Story
from agent_debugger.index.facts import tool_calls
from agent_debugger.insights.suspects.actions import said_by
from agent_debugger.insights.suspects.findings import Finding, counted, folded, quoted, suspect
from agent_debugger.model.messages import Message, Reasoning, ToolResponse
from agent_debugger.model.steps import Notice
from agent_debugger.model.suspects import Suspect

_REQUEST, _PROMPT, _EARLIER_REQUEST, _HISTORY = 0.85, 0.75, 0.5, 0.2
_NEAR, _VERY_NEAR = 0.85, 0.95
_CUT_BY_SENDER = ("messages_cut", "attributes_dropped")
_PARTIAL = Notice(
    "history_incomplete",
    "Some calls hold only part of their context, as when the provider keeps the history. What they lost is unknown.",
)


@dataclass(frozen=True, slots=True)
class _Conversation:
    """`request` is the user's last message at its first call."""

    request: Message | None
    has_user_spoken_since: bool = False


def dropped_context(story: Story) -> Iterator[Finding]:
    last_received = {message.identity: call.step.index for call in story.calls for message in call.received}
    conversations: dict[str, _Conversation] = {}
    found = []
    for call in story.calls:
        before = story.by_id.get(call.row.sources.previous_call_id or "")
        spoken = [message for message in call.received if message.role == "user" and message.text]
        conversation = conversations.get(before.step.id) if before else None
        if not (before and conversation and _goes_on(call, before, last_received)):
            conversations[call.step.id] = _Conversation(spoken[-1] if spoken else None)
            continue
        if call.missing and not _is_whole(call, before):
            yield _PARTIAL
        elif call.missing and (loss := _loss(call, before, conversation)):
            found.append(((story.agent_of(call), loss.score), loss))
        conversations[call.step.id] = _Conversation(conversation.request, True) if spoken else conversation
    yield from folded(found)


def near_limit(story: Story) -> Iterator[Finding]:
    found = []
    for call in story.calls:
        used, window = call.step.input_tokens, call.step.context_window
        if used and window and used >= _NEAR * window:
            reason = f"The context took {used:,} of the model's {window:,} tokens, or {used / window:.0%}"
            score = 0.5 if used >= _VERY_NEAR * window else 0.3
            found.append((None, suspect("context_near_limit", call, score, reason)))
    yield from folded(found)


def _goes_on(call: Scene, before: Scene, last_received: dict[int, int]) -> bool:
    """One agent may hold several conversations, and to start another is to drop nothing."""
    if not call.missing or _saw_reply(call, before):
        return True
    is_mid_task = bool(tool_calls(before.replies)) and (call.prompt, call.tools) == (before.prompt, before.tools)
    comes_back = any(last_received.get(message.identity, -1) > call.step.index for message in call.missing)
    return is_mid_task and bool(call.tools) and not comes_back


def _saw_reply(call: Scene, before: Scene) -> bool:
    asked, said = tool_calls(before.replies), said_by(before)
    answered = {part.id for each in call.received for part in each.parts if isinstance(part, ToolResponse) and part.id}
    repeated = tool_calls(call.received)
    if any(each.id in answered or each in repeated for each in asked):
        return True
    return bool(said) and any(each.role == "assistant" and each.text.strip() == said for each in call.received)


def _is_whole(call: Scene, before: Scene) -> bool:
    """Tool results with nothing of what led to them are the mark of a history that the provider keeps."""
    missing = {message.identity for message in call.missing}
    kept_nothing = all(each.is_instruction or each.identity in missing for each in before.received)
    is_only_results = kept_nothing and {each.role for each in call.received if not each.is_instruction} == {"tool"}
    is_at_provider = is_only_results or call.settings.get("previous_response_id") or call.settings.get("conversation")
    return not is_at_provider and not any(warning.code in _CUT_BY_SENDER for warning in call.step.warnings)


def _loss(call: Scene, before: Scene, conversation: _Conversation) -> Suspect | None:
    """A message that was edited, or is quoted in a summary, is not lost."""
    now = "\n".join(message.text for message in call.received)
    gone = [each for each in compare(call.missing, call.received)[1] if not _is_dispensable(each, now)]
    if (request := conversation.request) and any(each.identity == request.identity for each in gone):
        score = _EARLIER_REQUEST if conversation.has_user_spoken_since else _REQUEST
        reason = f"From this call on, the model no longer saw the user's request {quoted(request.text)}"
    elif call.prompt is None and (prompt := next((each for each in gone if each.is_instruction), None)):
        score, reason = _PROMPT, f"This call lost the system prompt {quoted(prompt.text)}"
    elif gone:
        score, reason = _HISTORY, f"This call lost {counted(len(gone), 'message')} that the call before it saw"
    else:
        return None
    return suspect("context_dropped", call, score, reason, [before])


def _is_dispensable(message: Message, now: str) -> bool:
    is_quoted = bool(message.text) and message.text.strip() in now
    return is_quoted or all(isinstance(part, Reasoning) for part in message.parts)
