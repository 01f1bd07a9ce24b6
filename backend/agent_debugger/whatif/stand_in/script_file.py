"""A script as a file. Each message stands once, under a number, and a call's context lists numbers: `1-4 7`."""

import json
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import msgspec

from agent_debugger.dialects.shapes.message import read_parts
from agent_debugger.dialects.usage import NO_USAGE, Usage
from agent_debugger.model.json_values import dumps
from agent_debugger.model.messages import Message, Reasoning
from agent_debugger.whatif.stand_in.script import Reply, Script, Take

FORMAT = "agent-debugger-recording"
VERSION = 1


@dataclass
class _Message:
    role: str
    parts: list[Any]


@dataclass(kw_only=True)
class _Call:
    step_id: str
    model: str | None = None
    tools: tuple[str, ...] = ()
    context: str
    reply: Reply | None = None
    error: str | None = None
    usage: Usage = NO_USAGE
    created: int = 0


@dataclass(kw_only=True)
class _File:
    format: str
    version: int
    run_id: str
    request: str | None = None
    messages: dict[int, _Message] = field(default_factory=dict)
    calls: list[_Call] = field(default_factory=list)


def text_of(script: Script) -> str:
    file = _File(format=FORMAT, version=VERSION, run_id=script.run_id, request=script.request)
    by_content: dict[bytes, int] = {}
    by_identity: dict[int, int] = {}

    def number_of(message: Message) -> int:
        kept = _Message(message.role, [part for part in message.parts if not isinstance(part, Reasoning)])
        number = by_identity[id(message)] = by_content.setdefault(dumps(kept), len(by_content) + 1)
        file.messages[number] = kept
        return number

    for take in script.takes:
        numbers = [by_identity.get(id(message)) or number_of(message) for message in take.context]
        file.calls.append(_Call(context=_ranges(numbers), **_shared_fields(take)))
    return msgspec.json.format(dumps(file), indent=2).decode() + "\n"


def script_in(content: bytes) -> Script:
    """In UTF-8, 16 or 32, with or without a byte order mark. Raises ValueError with the cause."""
    try:
        value = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise ValueError("it is not a recording that `agent-debugger make-test` wrote")
    if value.get("version") != VERSION:
        raise ValueError(f"it has version {value.get('version')!r}, and this release reads {VERSION}: upgrade it")
    file = msgspec.convert(value, _File, str_keys=True)
    if not any(call.reply for call in file.calls):
        raise ValueError("it has no call with a reply")
    messages = {number: Message(each.role, read_parts(each.parts)) for number, each in file.messages.items()}
    takes = [
        Take(number=number, context=_context(call.context, messages, number), **_shared_fields(call))
        for number, call in enumerate(file.calls, 1)
    ]
    return Script(file.run_id, file.request, takes)


def _shared_fields(call: Take | _Call) -> dict[str, Any]:
    return {name: getattr(call, name) for name in ("step_id", "model", "tools", "reply", "error", "usage", "created")}


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _context(ranges: str, messages: dict[int, Message], call: int) -> list[Message]:
    try:
        ends = [each.partition("-") for each in ranges.split()]
        return [messages[number] for first, _, last in ends for number in range(int(first), int(last or first) + 1)]
    except (KeyError, ValueError):
        raise ValueError(
            f"the context of call {call} must list numbers that are in `messages`, as in `1-4 7`"
        ) from None
