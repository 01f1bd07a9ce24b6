"""A tool failed, was not called again, and the agent did not say so."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from agent_debugger.debug.story import Scene, Story
from agent_debugger.insights.suspects.actions import Action, actions_by_thread, calls_by_thread, said_by
from agent_debugger.insights.suspects.errors import fatal_step
from agent_debugger.insights.suspects.findings import Finding, folded, quoted, suspect
from agent_debugger.model.suspects import Suspect
from agent_debugger.model.words import words

_CLAIMED_SUCCESS, _UNMENTIONED, _WORKED_AROUND = 0.8, 0.55, 0.3
_UNKNOWN, _ADMITTED = 0.35, 0.2

# Of what the agent says after an error, this many messages and its last one are read, each up to this length.
_MESSAGES_READ, _LENGTH_READ = 3, 4000
_ECHOED_WORDS = 3
_ADMITS = re.compile(
    r"\b(?:error|fail|unable|unfortunately|sorry|apolog|cannot|problem|trouble|unavailable|insufficient|invalid|denied"
    r"|declined|rejected|timed out|exceed|(?:an|the|some) issue|not\b|no (?:such|longer|results)"
    r"|fehl|leider|nicht\b|erreur|échec|désolé|impossible|no (?:se )?pud|lo siento|não\b|errore)|n['\u2019]t\b"
    r"|ошибк|не удал|к сожалению|エラー|失敗|できません|申し訳|错误|失败|无法|抱歉|오류|실패",
    re.IGNORECASE,
)
_CLAIMS = re.compile(
    r"\b(?:success(?:ful(?:ly)?)?|done|completed?|confirmed|all set|(?:ha(?:s|ve) been|I have|I['\u2019]ve) \w+"
    r"|booked|refunded|sent|saved|created|updated|cancell?ed|deleted|issued|processed|fixed)\b",
    re.IGNORECASE,
)


def ignored_errors(story: Story) -> Iterator[Finding]:
    fatal = story.derived(fatal_step)
    ended_the_run = {each.step.id for each in (fatal, *story.ancestors(fatal))} if fatal else set()
    found = []
    for thread, actions in story.derived(actions_by_thread).items():
        speakers = [call for call in story.derived(calls_by_thread).get(thread, ()) if said_by(call)]
        worked_at = max((each.call.step.index for each in actions if not each.error), default=-1)
        for action in _never_retried(actions):
            if ended_the_run.isdisjoint((action.call.step.id, action.end.step.id)):
                later = _read_after(action, speakers)
                found.append((action.name, _judged(action, later, worked_at > action.end.step.index)))
    yield from folded(found)


def _read_after(action: Action, speakers: list[Scene]) -> list[Scene]:
    """The next few that speak, and the last."""
    start = bisect_right(speakers, action.end.step.index, key=lambda call: call.step.index)
    end = start + _MESSAGES_READ
    return speakers[start:end] + (speakers[-1:] if end < len(speakers) else [])


def _never_retried(actions: list[Action]) -> Iterator[Action]:
    """A call that was asked for together with the failed one is no retry."""
    last_of = {action.name: action for action in actions}
    for action in actions:
        last, asker = last_of[action.name], action.call.row.sources.asked_by
        if action.error and (last is action or (asker and asker == last.call.row.sources.asked_by)):
            yield action


def _judged(action: Action, later: list[Scene], did_other_work: bool) -> Suspect:
    failed = f"{action.name} {'failed with' if action.end.step.apparent_error is None else 'returned'}"
    failed += f" {quoted(action.error)}"
    scene = action.call if action.call.step.error else action.end
    if not later:
        return suspect("error", scene, _UNKNOWN, f"{failed}, and was not tried after that")
    for call in later:
        if _admits(said_by(call)[:_LENGTH_READ], action.error or ""):
            return suspect("error", scene, _ADMITTED, f"{failed} and never worked, though the agent said so", [call])
    answer = said_by(later[-1])[:_LENGTH_READ]
    if did_other_work:
        reason = f"{failed}, and the agent went on with other tools without a word of it"
        return suspect("ignored_error", scene, _WORKED_AROUND, reason, later[-1:])
    if _CLAIMS.search(answer):
        reason = f"{failed} and never worked after that, yet the agent said {quoted(answer)}"
        return suspect("ignored_error", scene, _CLAIMED_SUCCESS, reason, later[-1:])
    reason = f"{failed}, and the agent neither got it to work nor seems to have said so"
    return suspect("ignored_error", scene, _UNMENTIONED, reason, later[-1:])


def _admits(said: str, error: str) -> bool:
    """In words of failure, or by repeating some of the error."""
    if _ADMITS.search(said):
        return True
    spoken, written = " ".join(words(said)), [word for word in words(error[:200]) if word.isalpha()]
    starts = range(len(written) - _ECHOED_WORDS + 1)
    return any(" ".join(written[start : start + _ECHOED_WORDS]) in spoken for start in starts)
