"""Finds the recorded calls that had a request's messages."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import is_

from agent_debugger.model.messages import Message
from agent_debugger.whatif.stand_in.lines import Line, lines_of, turns_in
from agent_debugger.whatif.stand_in.masks import Masked, Masks, Renaming
from agent_debugger.whatif.stand_in.script import Take


@dataclass(slots=True)
class Turn:
    """The hashes only find candidates, whose lines are then compared."""

    lines: list[Masked]
    exact_hash: int
    masked_hash: int


class Index:
    """A call holds a reference for each of its turns, and calls share the turns that they repeat."""

    def __init__(self, takes: list[Take], masks: Masks) -> None:
        self._masks = masks
        self._asides = {aside for take in takes if (aside := self._aside(take))}
        self.turns: dict[Take, list[Turn]] = {}
        self._exact: dict[int, list[Take]] = defaultdict(list)
        self._masked: dict[int, list[Take]] = defaultdict(list)
        known: dict[tuple[int, ...], Turn] = {}
        # The previous call's messages before its last turn. Most calls begin with them.
        settled: list[Message] = []
        turns: list[Turn] = []
        for take in takes:
            goes_on = len(take.context) > len(settled) and take.context[len(settled)].role == "assistant"
            if not (settled and goes_on and all(map(is_, settled, take.context))):
                settled, turns = [], []
            turns = self.turns[take] = turns[:-1]
            for messages in turns_in(take.context[len(settled) :]):
                key = tuple(map(id, messages))
                turns.append(known.get(key) or known.setdefault(key, self._turn(messages)))
            settled = take.context[: -len(messages)] if take.context else []
            self._exact[_exact_hash(turns)].append(take)
            self._masked[_masked_hash(turns)].append(take)
        self.ids = {each for turn in known.values() for line in turn.lines for each in line.ids}

    def read(self, messages: list[Message]) -> list[Turn]:
        return [self._turn(each) for each in turns_in(messages)]

    def candidates(self, turns: list[Turn]) -> Iterator[list[Take]]:
        """Those with the same ids, and then those with any."""
        yield self._exact.get(_exact_hash(turns), [])
        yield self._masked.get(_masked_hash(turns), [])

    def renaming(self, take: Take, turns: list[Turn]) -> dict[str, str] | None:
        """The ids that changed, or None if more did."""
        recorded, given, renaming = lines_in(self.turns[take]), lines_in(turns), Renaming(self.ids)
        is_same = len(recorded) == len(given) and all(map(renaming.admits, recorded, given))
        return renaming.changes if is_same else None

    def repeated(self) -> Iterator[list[Take]]:
        return (takes for takes in self._exact.values() if len(takes) > 1)

    def _turn(self, messages: list[Message]) -> Turn:
        lines = [self._masks.apply(line) for line in lines_of(messages)]
        if len(lines) > 1 and lines[0].line in self._asides and lines[1].line.role.startswith("call of "):
            del lines[0]
        return Turn(lines, hash(tuple(each.exact for each in lines)), hash(tuple(each.line for each in lines)))

    def _aside(self, take: Take) -> Line | None:
        """What the model said beside its tool calls. Agents and instrumentation each keep or drop that at will."""
        if not (take.reply and take.reply.tool_calls and take.reply.text.strip()):
            return None
        return self._masks.apply(lines_of([take.reply.as_message()])[0]).line


def lines_in(turns: list[Turn]) -> list[Masked]:
    return list(chain.from_iterable(turn.lines for turn in turns))


def _exact_hash(turns: list[Turn]) -> int:
    return hash(tuple([turn.exact_hash for turn in turns if turn.lines]))


def _masked_hash(turns: list[Turn]) -> int:
    return hash(tuple([turn.masked_hash for turn in turns if turn.lines]))
