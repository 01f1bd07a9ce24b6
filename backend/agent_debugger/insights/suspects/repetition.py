"""Loops, and one call made again and again."""

from collections.abc import Hashable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from agent_debugger.debug.story import Scene, Story
from agent_debugger.insights.suspects.actions import Action, actions_by_thread, calls_by_thread, said_by
from agent_debugger.insights.suspects.findings import Finding, folded, quoted, suspect
from agent_debugger.model.json_values import canonical, decoded
from agent_debugger.model.suspects import Suspect

LONGEST_CYCLE = 8

_ROUNDS, _ROUNDS_BY_NAME = 3, 6
# The same call after more than this many others is a fresh look, not a repeat.
_GAP = 10
_WEAK = 0.15
_REPLY = "a reply"


class _Move(NamedTuple):
    """`given` and `got` are hashes, or None where they were not recorded."""

    scene: Scene
    name: str
    given: int | None
    got: int | None
    error: str | None = None


def repetition(story: Story) -> Iterator[Finding]:
    found: list[tuple[Hashable, Suspect]] = []
    for moves in _moves_by_thread(story):
        looping: set[int] = set()
        for period, stretch in _cycles(moves):
            is_new = looping.isdisjoint(stretch[period:-period])
            if is_new and (loop := _loop(moves[stretch.start : stretch.stop], period)):
                looping.update(stretch)
                found.append((frozenset(moves[place].name for place in stretch), loop))
        for streak in _streaks(moves, looping):
            if repeat := _repeat(streak):
                found.append((streak[0].name, repeat))
    yield from folded(found)


def _moves_by_thread(story: Story) -> Iterator[list[_Move]]:
    """An agent with no tool calls may still act, by writing commands as text."""
    by_thread = story.derived(actions_by_thread)
    for actions in by_thread.values():
        yield list(map(_of_action, actions))
    for thread, calls in story.derived(calls_by_thread).items():
        if thread not in by_thread:
            answered = ((call, after) for call, after in pairwise(calls) if said_by(call) and after.continues)
            yield [_Move(call, _REPLY, hash(said_by(call)), after.received[-1].identity) for call, after in answered]


def _of_action(action: Action) -> _Move:
    arguments = action.call.input
    is_recorded = arguments is not None or action.result is not None
    given = hash(canonical(decoded(arguments))) if is_recorded else None
    got = hash(action.error or canonical(action.result)) if action.error or action.result is not None else None
    return _Move(action.call, action.name, given, got, action.error)


def _cycles(moves: list[_Move]) -> Iterator[tuple[int, range]]:
    """Each stretch in which every move is that of one period before, the shortest periods first."""
    keys = [(move.name, move.given) for move in moves]
    for period in range(1, LONGEST_CYCLE + 1):
        start = 0
        for is_same, group in groupby(a == b for a, b in zip(keys, keys[period:], strict=False)):
            length = len(list(group))
            is_one_call = len(set(keys[start : start + period])) == 1 and keys[start][1] is not None
            if is_same and length + period >= _ROUNDS * period and not is_one_call:
                yield period, range(start, start + length + period)
            start += length


def _loop(moves: list[_Move], period: int) -> Suspect | None:
    rounds, scenes = len(moves) // period, [move.scene for move in moves]
    is_talk = moves[0].name == _REPLY
    cycle = f"the same {period} replies" if is_talk else " → ".join(move.name for move in moves[:period])
    opening = f"The agent went round {cycle} {rounds:,} times"
    if any(move.given is None for move in moves):
        reason = f"{opening}, with arguments that were not recorded"
        return suspect("loop", scenes[period], _WEAK, reason, scenes) if rounds >= _ROUNDS_BY_NAME else None
    opening += "" if is_talk else " with the same arguments"
    if all(now.got == before.got for before, now in zip(moves[-2 * period :], moves[-period:], strict=False)):
        has_results = any(move.got is not None for move in moves)
        reason = f"{opening}, and the results had stopped changing" if has_results else opening
        return suspect("loop", scenes[period], min(0.8, 0.5 + 0.05 * rounds), reason, scenes)
    return suspect("loop", scenes[period], _WEAK, f"{opening}, but new results", scenes)


def _streaks(moves: list[_Move], looping: set[int]) -> Iterator[list[_Move]]:
    """Of one call with one result. A result that changes, as in polling, starts a new streak."""
    streaks: dict[tuple[str, int], list[int]] = {}
    ended = []
    for place, move in enumerate(moves):
        if move.given is None or place in looping:
            continue
        streak = streaks.setdefault((move.name, move.given), [])
        if streak and (moves[streak[-1]].got != move.got or place - streak[-1] > _GAP):
            ended.append(streak.copy())
            streak.clear()
        streak.append(place)
    for places in (*ended, *streaks.values()):
        # Waiting that came to an end was polling too.
        first = moves[places[0]]
        following = streaks[first.name, first.given or 0]
        if len(places) > 1 and (following is places or moves[following[-1]].got == first.got):
            yield [moves[place] for place in places]


def _repeat(streak: list[_Move]) -> Suspect | None:
    first, times, scenes = streak[0], len(streak), [move.scene for move in streak]
    score = min(0.75, _WEAK * (times - 1))
    if first.name == _REPLY:
        reason = f"The model said {quoted(said_by(first.scene))} {times:,} times, and got the same answer each time"
        return suspect("repeated_call", scenes[1], score, reason, scenes)
    arguments = f" with {quoted(first.scene.input)}" if first.scene.input else ""
    called = f"{first.name} was called {times:,} times{arguments}"
    if not first.error:
        reason = called if first.got is None else f"{called}, and gave the same result each time"
        return suspect("repeated_call", scenes[1], score, reason, scenes)
    reason = f"{called}, and each time failed with {quoted(first.error)}"
    return suspect("repeated_call", scenes[1], score, reason, scenes) if times >= _ROUNDS else None
