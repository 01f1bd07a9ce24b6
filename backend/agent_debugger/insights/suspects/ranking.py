"""Puts the suspects of every kind in order, and gives the run its score."""

import math

from agent_debugger.debug.story import Story
from agent_debugger.debug.timelines import Timelines
from agent_debugger.insights.suspects.fatal_error import fatal_error
from agent_debugger.model.steps import Notice
from agent_debugger.model.suspects import Suspect, Suspects


def suspects_of(timelines: Timelines, story: Story) -> Suspects:
    findings = list(fatal_error(story))
    suspects = [each for each in findings if isinstance(each, Suspect)]
    suspects.sort(key=lambda each: (-each.score, each.step_index))
    warnings = [each for each in findings if isinstance(each, Notice)]
    return Suspects(suspects=suspects, score=_combined(suspects), warnings=warnings)


def _combined(suspects: list[Suspect]) -> float:
    """Only the strongest of each kind counts, or else the score would mostly measure a run's length."""
    strongest = {each.kind: each.score for each in reversed(suspects)}
    return round(1 - math.prod(1.0 - score for score in strongest.values()), 3)
