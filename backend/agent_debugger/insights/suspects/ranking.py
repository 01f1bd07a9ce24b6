"""Puts the suspects of every kind in order, and gives the run its score."""

import math
from collections import Counter
from collections.abc import Iterator

from agent_debugger.debug.story import Story
from agent_debugger.debug.timelines import Timelines
from agent_debugger.insights.suspects.cut_offs import cut_offs
from agent_debugger.insights.suspects.errors import errors
from agent_debugger.insights.suspects.findings import Finding, rank
from agent_debugger.insights.suspects.ignored_errors import ignored_errors
from agent_debugger.insights.suspects.invented_arguments import InventedArguments
from agent_debugger.insights.suspects.lost_context import dropped_context, near_limit
from agent_debugger.insights.suspects.rare_actions import rare_actions
from agent_debugger.insights.suspects.repetition import repetition
from agent_debugger.model.steps import Notice
from agent_debugger.model.suspects import Suspect, Suspects

MOST_OF_A_KIND = 10

_CUT = Notice("suspects_cut", f"Only the {MOST_OF_A_KIND} strongest suspects of each kind are listed.")


def suspects_of(timelines: Timelines, story: Story) -> Suspects:
    findings = [
        *story.derived(_within_the_run),
        *story.derived(InventedArguments(timelines)),
        *rare_actions(story, timelines.recordings.store.analytics),
    ]
    warnings = [each for each in findings if isinstance(each, Notice)]
    suspects, of_kind = [], Counter[str]()
    for each in sorted((each for each in findings if isinstance(each, Suspect)), key=rank):
        of_kind[each.kind] += 1
        if of_kind[each.kind] <= MOST_OF_A_KIND:
            suspects.append(each)
        else:
            warnings.append(_CUT)
    return Suspects(suspects=suspects, score=_combined(suspects), warnings=list(dict.fromkeys(warnings)))


def _within_the_run(story: Story) -> list[Finding]:
    kinds = (_gaps, errors, ignored_errors, repetition, dropped_context, near_limit, cut_offs)
    return [finding for kind in kinds for finding in kind(story)]


def _gaps(story: Story) -> Iterator[Finding]:
    blind = sum(not call.has_context for call in story.calls)
    if blind or not story.calls:
        which = (
            f"{blind:,} of {len(story.calls):,} model calls have no messages" if blind else "No model call is recorded"
        )
        yield Notice("content_missing", f"{which}, which hides invented arguments, dropped context and ignored errors.")


def _combined(suspects: list[Suspect]) -> float:
    """Only the strongest of each kind counts, or else the score would mostly measure a run's length."""
    strongest = {each.kind: each.score for each in reversed(suspects)}
    return round(1.0 - math.prod(1.0 - score for score in strongest.values()), 3)
