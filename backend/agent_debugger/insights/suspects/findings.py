"""What each kind of suspect is made with."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from agent_debugger.debug.story import Scene
from agent_debugger.index.gist import one_line
from agent_debugger.model.json_values import as_text
from agent_debugger.model.steps import Notice
from agent_debugger.model.suspects import Suspect, SuspectKind

MAX_RELATED = 20

_QUOTED_LENGTH = 100

# A notice says what could not be looked at.
Finding = Suspect | Notice


def suspect(kind: SuspectKind, scene: Scene, score: float, reason: str, related: Iterable[Scene] = ()) -> Suspect:
    others = dict.fromkeys(each.step.id for each in related if each is not scene)
    return Suspect(
        kind=kind,
        step_id=scene.step.id,
        step_index=scene.step.index,
        step_name=scene.step.name,
        reason=reason,
        score=round(score, 2),
        related_step_ids=list(islice(others, MAX_RELATED)),
    )


def quoted(value: Any) -> str:
    line = one_line(as_text(value), _QUOTED_LENGTH)
    return f"“{line}”" if isinstance(value, str) else line


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
