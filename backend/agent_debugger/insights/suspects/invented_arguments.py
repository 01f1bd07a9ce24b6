"""An argument that the model took from nowhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from agent_debugger.debug.lineage.facts import facts_in
from agent_debugger.debug.lineage.matching import PROSE_WORDS
from agent_debugger.debug.lineage.passages import passages_of, scalars
from agent_debugger.debug.lineage.values import lineage_of
from agent_debugger.debug.story import Story
from agent_debugger.debug.timelines import Timelines
from agent_debugger.insights.suspects.actions import Action, actions_of
from agent_debugger.insights.suspects.findings import Finding, folded, quoted, suspect
from agent_debugger.model.json_values import as_text
from agent_debugger.model.lineage import TracedValue
from agent_debugger.model.steps import Notice

# Following one value reads the whole run before it.
MAX_FOLLOWED = 40

_NAMED_BY_ERROR, _FAILED, _CORRECTED, _ACCEPTED = 0.9, 0.7, 0.45, 0.4
# A date or a time is often worked out, as from "tomorrow at noon".
_WORKED_OUT = 0.15
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
# These errors say nothing of the arguments.
_OUTAGE = re.compile(r"time[d ]*out|unavailable|rate.?limit|connection|\b(?:429|50[0234])\b", re.IGNORECASE)
_LONGEST_VALUE = 200
_TOKEN = re.compile(r"\w+(?:[@./:-]\w+)*")
# The model is meant to choose these.
_KNOB = re.compile(r"(?:\b|_)(?:limit|max|timeout|size|top|offset|page|lines?|range|seed|temperature)(?:\b|_|[A-Z])")
_UNSURE = Notice("content_missing", "Some of what the model saw was not recorded, so no argument counts as invented.")


class _Candidate(NamedTuple):
    action: Action
    path: str
    value: Any
    score: float


@dataclass(frozen=True)
class InventedArguments:
    """Equal for one backend, so that a story keeps what it gives."""

    timelines: Timelines

    def __call__(self, story: Story) -> list[Finding]:
        if not any(call.has_context for call in story.calls):
            return []
        earlier = cache(lambda: self.timelines.stories_before(story.run))
        candidates = _strongest_uses(_unseen_values(story))
        found, notices = [], []
        for action, path, value, score in candidates[:MAX_FOLLOWED]:
            lineage = lineage_of(story, action.call, earlier, as_text(value))
            notices += [_UNSURE] * bool(lineage.warnings)
            if (traced := lineage.values[0]).verdict == "invented":
                reason = _reason(action, path, value, traced)
                author = [story.by_id[traced.first_said_by]] if traced.first_said_by in story.by_id else []
                found.append((action.name, suspect("invented_argument", action.call, score, reason, author)))
        if len(candidates) > MAX_FOLLOWED:
            message = f"Of {len(candidates):,} arguments with no plain source, {MAX_FOLLOWED} were followed back"
            notices.append(Notice("arguments_cut", f"{message}: those of failed calls, and then the earliest."))
        return [*folded(found), *notices]


def _reason(action: Action, path: str, value: Any, traced: TracedValue) -> str:
    argument = f"{path} = {quoted(value)}" if path else quoted(value)
    what = next((f"whose {part.value}" for part in traced.parts if part.verdict == "invented"), "which")
    reason = f"{action.name} was called with {argument}, {what} appears in nothing that the model was given"
    return f"{reason}, and it failed with {quoted(action.error)}" if action.error else reason


def _strongest_uses(candidates: Iterator[_Candidate]) -> list[_Candidate]:
    """Each value once, the strongest first."""
    by_value: dict[str, _Candidate] = {}
    for each in sorted(candidates, key=lambda each: -each.score):
        by_value.setdefault(as_text(each.value), each)
    return list(by_value.values())


def _unseen_values(story: Story) -> Iterator[_Candidate]:
    """One pass over the run clears most values, by finding them spelled the same in what came before."""
    actions = [action for action in story.derived(actions_of) if action.call.input is not None]
    last_worked = {action.name: action.call.step.index for action in actions if not action.error}
    passages = story.derived(passages_of) if actions else []
    sources = [each for each in reversed(passages) if each.kind and not each.relays]
    seen: set[str] = set()
    for action in sorted(actions, key=lambda action: _asked_at(story, action)):
        while sources and sources[-1].at <= _asked_at(story, action):
            seen.update(_TOKEN.findall(sources.pop().text.lower()))
        for path, value in scalars(action.call.input):
            score = _weight(action, path, value)
            if score and not seen.issuperset(_TOKEN.findall(_plainly(value).lower())):
                is_corrected = last_worked.get(action.name, -1) > action.call.step.index
                yield _Candidate(action, path, value, min(score, _CORRECTED) if is_corrected else score)


def _asked_at(story: Story, action: Action) -> int:
    asker = story.by_id.get(action.call.row.sources.asked_by or "")
    return asker.row.begins if asker else action.call.row.begins - 1


def _weight(action: Action, path: str, value: Any) -> float:
    """What it would weigh if invented. A word may be a translation and a small number a count, unless it is refused."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return 0
    text = _plainly(value)
    if not text.strip() or len(text) > _LONGEST_VALUE or len(text.split()) >= PROSE_WORDS:
        return 0
    if action.error and re.search(rf"(?<!\w){re.escape(text)}(?!\w)", action.error):
        return _NAMED_BY_ERROR
    is_checkable = any(facts_in(text)) if isinstance(value, str) else len(text) > 1
    if not is_checkable or _KNOB.search(path[-100:]):
        return 0
    if _MOMENT.match(text):
        return _WORKED_OUT
    return _FAILED if action.error and not _OUTAGE.search(action.error) else _ACCEPTED


def _plainly(value: Any) -> str:
    return as_text(value).removesuffix(".0") if isinstance(value, float) else as_text(value)
