"""What a model call read and said, part by part, because dialects group the same parts into different messages."""

from typing import Any, assert_never

from agent_debugger.debug.alignment import common_runs
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.envelopes import bare_result
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.json_values import canonical
from agent_debugger.model.messages import Media, Message, Part, Reasoning, Text, ToolCall, ToolResponse

Item = dict[str, Any]

_VOLATILE_KEYS = frozenset({"id", "call_id", "tool_use_id", "signature", "encrypted_content"})


def context_change(context: list[Message], before: Reading) -> dict[str, Any]:
    """What the context gained and lost. The model's last reply was compared as its output, and is not new."""
    gained, lost = _gained_and_lost(context, before.context())
    parts = _in_call_order([(message.role, part) for message in gained for part in message.parts], before)
    said = [("assistant", part) for message in before.replies for part in message.parts]
    had_reply = any(not isinstance(part, Reasoning) for _, part in said)
    if parts[: len(said)] == said:  # The usual case.
        parts, said = parts[len(said) :], []
    new, missed = _unmatched(_items(parts), _items(said))
    change: dict[str, Any] = {
        "context": {"new": new, "dropped": _items([(each.role, part) for each in lost for part in each.parts])}
    }
    # Some dialects leave tool calls out of later contexts, so only a reply in words is missed.
    if had_reply and not tool_calls(before.replies):
        change["previous_reply"] = "left out" if missed else "in the context"
    return change


def output_of(replies: list[Message]) -> dict[str, Any]:
    parts = [part for message in replies for part in message.parts]
    return {
        "tool_calls": [{"name": call.name, "arguments": call.arguments} for call in tool_calls(replies)],
        "text": "\n".join(part.content for part in parts if isinstance(part, Text)).strip() or None,
        "other": [_item("assistant", part) for part in parts if isinstance(part, Media | dict)],
    }


def _unmatched(items: list[Item], others: list[Item]) -> tuple[list[Item], list[Item]]:
    """What is left of each, once equal ones are taken out of both."""
    left, others = [], list(others)
    for item in items:
        if item in others:
            others.remove(item)
        else:
            left.append(item)
    return left, others


def _gained_and_lost(now: list[Message], earlier: list[Message]) -> tuple[list[Message], list[Message]]:
    if now[: len(earlier)] == earlier:  # The usual case, and quick, as repeated messages are shared.
        return now[len(earlier) :], []
    gained, lost = [], []
    for old, new, equal in common_runs([each.identity for each in earlier], [each.identity for each in now]):
        if not equal:
            gained += now[new.start : new.stop]
            lost += earlier[old.start : old.stop]
    return gained, lost


def _in_call_order(parts: list[tuple[str, Part]], before: Reading) -> list[tuple[str, Part]]:
    """Parallel results come in any order. Sorted by the calls that they answer, two swapped results still differ."""
    calls = tool_calls(before.replies)
    places = [at for at, (_, part) in enumerate(parts) if isinstance(part, ToolResponse)]
    if len(calls) < 2 or len(places) != len(calls):
        return parts
    by_id = {call.id: call for call in calls if call.id}
    keyed = []
    for at, call_in_turn in zip(places, calls, strict=True):
        call = by_id.get(getattr(parts[at][1], "id", "")) if len(by_id) == len(calls) else None
        call = call or call_in_turn
        keyed.append((canonical([call.name, call.arguments]), at))
    ordered = list(parts)
    for place, (_, at) in zip(places, sorted(keyed), strict=True):
        ordered[place] = parts[at]
    return ordered


def _items(parts: list[tuple[str, Part]]) -> list[Item]:
    """Reasoning is left out: it differs in every run, and only some dialects record it."""
    return [_item(role, part) for role, part in parts if not isinstance(part, Reasoning)]


def _item(role: str, part: Part) -> Item:
    match part:
        case Text() | Reasoning():
            return {role: part.content.strip()}
        case ToolCall():
            return {"tool_call": {"name": part.name, "arguments": part.arguments}}
        case ToolResponse():
            return {"tool_result": bare_result(part.response)}
        case Media():
            return {role: part.uri or part.file_id or f"{part.mime_type} #{hash(part.content) & 0xFFFFFFFF:08x}"}
        case dict():
            return {role: {key: value for key, value in part.items() if key not in _VOLATILE_KEYS}}
        case _:
            assert_never(part)
