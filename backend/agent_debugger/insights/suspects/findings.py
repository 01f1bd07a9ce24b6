"""What each kind of suspect is made with."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from agent_debugger.debug.story import Scene
from agent_debugger.index.gist import one_line
from agent_debugger.model.steps import Notice
from agent_debugger.model.suspects import Suspect, SuspectKind

MAX_RELATED = 20

_QUOTED_LENGTH = 100

# A notice says what could not be looked at.
Finding = Suspect | Notice


def suspect(kind: SuspectKind, scene: Scene, score: float, reason: str, related: Iterable[Scene] = ()) -> Suspect:
    """`reason` is a sentence without its full stop."""
    return Suspect(
        kind=kind,
        step_id=scene.step.id,
        step_index=scene.step.index,
        step_name=scene.step.name,
        reason=reason if reason.endswith((".”", "?”", "!”")) else reason + ".",
        score=round(score, 2),
        related_step_ids=_others(scene.step.id, (each.step.id for each in related)),
    )


def folded(found: Iterable[tuple[Hashable, Suspect]]) -> Iterator[Suspect]:
    """Of those with one key, the strongest and then earliest stands for all."""
    groups = defaultdict(list)
    for key, each in found:
        groups[key].append(each)
    for group in groups.values():
        first, *rest = sorted(group, key=rank)
        others = [each.step_id for each in rest if each.step_id != first.step_id]
        count = len(set(others))
        reason = f"{first.reason[:-1]} ({counted(count, 'more step')} like it)." if count else first.reason
        yield replace(first, reason=reason, related_step_ids=_others(first.step_id, first.related_step_ids + others))


def rank(each: Suspect) -> tuple[float, int]:
    return -each.score, each.step_index


def quoted(value: Any) -> str:
    line = one_line(value, _QUOTED_LENGTH)
    return f"“{line}”" if isinstance(value, str) else line


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _others(own_id: str, step_ids: Iterable[str]) -> list[str]:
    return list(islice((each for each in dict.fromkeys(step_ids) if each != own_id), MAX_RELATED))
