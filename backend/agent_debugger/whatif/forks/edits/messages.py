"""Edits of the system prompt and of messages."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

from agent_debugger.debug.alignment import common_runs
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.conversation import read_conversation
from agent_debugger.dialects.shapes.message import read_message
from agent_debugger.ingest.bodies import checked
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import MessageEdit
from agent_debugger.model.messages import Message, Part, Text
from agent_debugger.whatif.forks.edits.slots import Slots
from agent_debugger.whatif.sameness import message_key, results_in

_ROLES = ("system", "developer", "user", "assistant", "tool")


def instruction_count(context: list[Message]) -> int:
    return len(list(takewhile(lambda message: message.is_instruction, context)))


def edit_system(edited: Slots, context: list[Message], prompt: str) -> None:
    """Replaces all the instructions that the context opens with. An empty prompt removes them."""
    count = instruction_count(context)
    new = [Message(context[0].role if count else "system", [Text(prompt)])] if prompt else []
    for at in range(count):
        edited.slots[at] = [message for message in edited.slots[at] if not message.is_instruction]
    edited.head = [message for message in edited.head if not message.is_instruction]
    if count and not edited.head:
        edited.slots[0] = new + edited.slots[0]
    else:
        edited.head = new + edited.head


def edit_messages(edited: Slots, context: list[Message], given: list[dict[str, Any]] | dict[str, Any]) -> list[str]:
    """Gives a few words on each edit."""
    entries = [_entry(index, value) for index, value in given.items()] if isinstance(given, dict) else given
    if not any("index" in entry for entry in entries):
        _replace_conversation(edited, context, entries)
        return ["another conversation"]
    edits = [checked(entry, MessageEdit, "An entry of `edits.messages`") for entry in entries]
    # Insertions join the slot before them, so they come once the slots are final.
    return [_apply(edited, context, edit) for edit in sorted(edits, key=lambda edit: bool(edit.insert))]


def _entry(index: str, value: Any) -> dict[str, Any]:
    if not (index.isascii() and index.removeprefix("-").isdigit() and len(index) < 10):
        raise Invalid(f"The keys of `edits.messages` are indexes of messages, not {index[:40]!r}.")
    if value is None:
        return {"index": int(index), "remove": True}
    fields = value if isinstance(value, dict) else {"content": value}
    return fields | {"index": int(index)}


def _apply(edited: Slots, context: list[Message], edit: MessageEdit) -> str:
    at = edit.index + len(context) if edit.index < 0 else edit.index
    if not 0 <= at < len(context) + bool(edit.insert):
        raise Invalid(f"`edits.messages` names an index that is not there: this call has 0 to {len(context) - 1}.")
    if edit.remove:
        edited.slots[at] = []
        return f"message {at} removed"
    if edit.content is None and edit.parts is None:
        raise Invalid(f"The edit of message {at} needs `content`, `parts` or `remove`.")
    if edit.insert:
        edited.insert(at, _built(edit, "user"))
        return f"a message added at {at}"
    if isinstance(edit.content, str) and edit.role in (None, context[at].role):
        edited.slots[at] = [_with_text(context[at], edit.content, at)]
    else:
        edited.slots[at] = _built(edit, context[at].role)
    return f"message {at} edited"


def _built(edit: MessageEdit, usual_role: str) -> list[Message]:
    content = edit.content if edit.parts is None else edit.parts
    return _with_known_roles(read_message({"role": edit.role or usual_role, "content": content}, usual_role))


def _with_text(message: Message, text: str, at: int) -> Message:
    """Attachments and tool calls stay."""
    if results := results_in(message):
        if len(results) > 1:
            raise Invalid(f"Message {at} holds {len(results)} tool results. Edit one with `edits.tool_results`.")
        return Message(message.role, [replace(results[0], response=text, is_error=None)])
    first = next((at for at, part in enumerate(message.parts) if isinstance(part, Text)), 0)
    parts: list[Part] = [part for part in message.parts if not isinstance(part, Text)]
    if text:
        parts.insert(first, Text(text))
    return Message(message.role, parts, message.name)


def _replace_conversation(edited: Slots, context: list[Message], given: list[dict[str, Any]]) -> None:
    """One that brings no system prompt keeps the recorded one."""
    messages = _with_known_roles(read_conversation(given, Reading()))
    if not instruction_count(messages):
        messages = context[: instruction_count(context)] + messages
    for old, new, equal in common_runs(list(map(message_key, context)), list(map(message_key, messages))):
        if equal or len(old) == len(new):
            edited.slots[old.start : old.stop] = [[messages[at]] for at in new]
        else:
            edited.slots[old.start : old.stop] = [[] for _ in old]
            edited.insert(old.start, messages[new.start : new.stop])


def _with_known_roles(messages: list[Message]) -> list[Message]:
    for message in messages:
        if message.role not in _ROLES:
            raise Invalid(f"`edits.messages` has the role {message.role[:40]!r}. Use one of: {', '.join(_ROLES)}.")
    return messages
