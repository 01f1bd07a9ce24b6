"""Differences in the conversation. A reply and its tool results are added or removed together, or not at all."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from agent_debugger.debug.alignment import best_pairs, common_runs
from agent_debugger.debug.request.exchanges import exchanges_in
from agent_debugger.dialects.shapes.envelopes import result_text
from agent_debugger.index.gist import one_line
from agent_debugger.model.fork_requests import Edits
from agent_debugger.model.json_values import as_text, dumps, loads
from agent_debugger.model.messages import Message, Part, ToolCall, ToolResponse, readable
from agent_debugger.whatif.forks.edits.messages import instruction_count
from agent_debugger.whatif.forks.plan import Variant
from agent_debugger.whatif.sameness import actions_of, call_key, calls_in, message_key, result_key, results_in


@dataclass
class _Turn:
    """A message, with the results that answer it. `at` is its index in its context."""

    at: int
    messages: list[Message]

    @property
    def indexes(self) -> range:
        return range(self.at, self.at + len(self.messages))

    @property
    def kind(self) -> Hashable:
        return self.messages[0].role, actions_of(self.messages[0])

    @property
    def key(self) -> Hashable:
        return tuple(map(message_key, self.messages))


def message_differences(mine: list[Message], theirs: list[Message]) -> list[Variant]:
    """Of results and the user's words before those of the model's own wording, which differs in any two runs."""
    found = list(_differences(_turns(mine), _turns(theirs), len(mine)))
    return sorted(found, key=lambda each: (each.label or "").startswith("the assistant's wording"))


def call_in_short(name: str, arguments: Any) -> str:
    return f"{name}({one_line(as_text(arguments), 60)})"


def _turns(context: list[Message]) -> list[_Turn]:
    turns: list[_Turn] = []
    for at in range(instruction_count(context), len(context)):
        if turns and results_in(context[at]):
            turns[-1].messages.append(context[at])
        else:
            turns.append(_Turn(at, [context[at]]))
    return turns


def _differences(old: list[_Turn], new: list[_Turn], length: int) -> Iterator[Variant]:
    def likeness(i: int, j: int) -> float:
        return 2 if old[i].kind == new[j].kind else old[i].messages[0].role == new[j].messages[0].role

    for left, right, equal in common_runs([turn.key for turn in old], [turn.key for turn in new]):
        if equal:
            continue
        following = left.start
        for i, j in best_pairs(left, right, likeness):
            following = following if i is None else i + 1
            if i is not None and j is not None and old[i].kind == new[j].kind:
                yield from _within(old[i], new[j])
            else:
                at = old[following].at if following < len(old) else length
                yield _swapped(None if i is None else old[i], None if j is None else new[j], at)


def _within(bad: _Turn, good: _Turn) -> Iterator[Variant]:
    """Of two turns that make the same calls, if any."""
    mine, theirs = bad.messages[0], good.messages[0]
    if calls_in(mine) and mine.text.split() != theirs.text.split():
        yield _edit(bad.at, {"content": theirs.text}, "the assistant's wording", mine.text, theirs.text)
    elif not calls_in(mine) and message_key(mine) != message_key(theirs):
        yield _edit(
            bad.at, {"parts": _plain(theirs.parts)}, _what_differs(mine, theirs), _shown([mine]), _shown([theirs])
        )
    others = list(exchanges_in(good.messages))
    for call, result in exchanges_in(bad.messages):
        key = call_key(call.name, call.arguments)
        same = next((at for at, (other, _) in enumerate(others) if call_key(other.name, other.arguments) == key), None)
        if same is None:
            continue
        _, better = others.pop(same)
        if result_key(result.response) != result_key(better.response):
            yield _other_result(bad, call, result, better)


def _what_differs(mine: Message, theirs: Message) -> str:
    if mine.role == "assistant":
        return "the assistant's wording"
    has_same_words = mine.text.split() == theirs.text.split()
    return f"the {mine.role}'s {'attachments' if has_same_words else 'words'}"


def _other_result(turn: _Turn, call: ToolCall, result: ToolResponse, better: ToolResponse) -> Variant:
    at, message = next(
        pair for pair in zip(turn.indexes, turn.messages, strict=True) if any(part is result for part in pair[1].parts)
    )
    parts = [ToolResponse(result.id, better.response) if part is result else part for part in message.parts]
    sides = result_text(result.response), result_text(better.response)
    has_namesakes = sum(each.name == call.name for each in calls_in(turn.messages[0])) > 1
    name = call_in_short(call.name, call.arguments) if has_namesakes else call.name
    return _edit(at, {"parts": _plain(parts)}, f"the result of {name}", *sides)


def _edit(at: int, fields: dict[str, Any], what: str, failing: str, passing: str) -> Variant:
    return Variant(Edits(messages=[{"index": at} | fields]), f"{what} in message {at}", failing, passing)


def _swapped(bad: _Turn | None, good: _Turn | None, before: int) -> Variant:
    edits: list[dict[str, Any]] = [{"index": at, "remove": True} for at in (bad.indexes if bad else ())]
    for message in good.messages if good else ():
        edits.append({"index": before, "insert": True, "role": message.role, "parts": _plain(message.parts)})
    failing, passing = (_shown(turn.messages) if turn else None for turn in (bad, good))
    if bad and good:
        label = f"the passing run's turn in place of message {bad.at}"
    elif good:
        label = f"the {good.messages[0].role} message that the failing run lacks, “{one_line(passing, 60)}”"
    else:
        label = f"the {bad and bad.messages[0].role} message that only the failing run has, “{one_line(failing, 60)}”"
    return Variant(Edits(messages=edits), label, failing, passing)


def _plain(parts: list[Part]) -> Any:
    return loads(dumps(parts))


def _shown(messages: list[Message]) -> str:
    return "\n".join(_shown_part(part) for message in messages for part in message.parts)


def _shown_part(part: Part) -> str:
    if isinstance(part, ToolCall):
        return f"{part.name}({as_text(part.arguments)})"
    return result_text(part.response) if isinstance(part, ToolResponse) else readable(part)
