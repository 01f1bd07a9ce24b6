"""Judges a sample by what it did."""

from typing import Any

from msgspec import Struct
from rapidfuzz.distance import Indel

from agent_debugger.index.gist import cut
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import Check
from agent_debugger.model.json_values import as_text, canonical
from agent_debugger.model.words import words
from agent_debugger.whatif.sameness import normal


class Conduct(Struct):
    """What happened from the forked call on. An answer is a reply without tool calls."""

    calls: list[tuple[str, Any]] = []
    answers: list[str] = []
    had_error: bool = False


def usable(check: Check) -> Check:
    if check.arguments is not None and not check.tool:
        raise Invalid("`check.arguments` are those of a tool. Name it in `check.tool`.")
    if not _conditions(check):
        raise Invalid("`check` needs one of `tool`, `tool_absent`, `no_error`, `text_present` and `text_absent`.")
    return check


def verdict(check: Check, conduct: Conduct, is_over: bool) -> bool | None:
    """None while what is yet to come could change it."""
    wanted, unwanted = [], []
    if check.tool:
        wanted.append(any(name == check.tool and holds(given, check.arguments or {}) for name, given in conduct.calls))
    if check.text_present:
        wanted.append(_was_said(check.text_present, conduct))
    if check.closer_to:
        wanted.append(is_over and _is_closer(_last_words(check, conduct), *check.closer_to))
    if check.tool_absent:
        unwanted.append(any(name == check.tool_absent for name, _ in conduct.calls))
    if check.text_absent:
        unwanted.append(_was_said(check.text_absent, conduct))
    if check.no_error:
        unwanted.append(conduct.had_error)
    if any(unwanted):
        return False
    if is_over:
        return all(wanted)
    return True if all(wanted) and not unwanted else None


def holds(given: Any, wanted: Any) -> bool:
    """An object needs only the wanted keys, and a missing key equals null."""
    if isinstance(wanted, dict):
        return not wanted or (isinstance(given, dict) and all(holds(given.get(key), wanted[key]) for key in wanted))
    return canonical(normal(given)) == canonical(normal(wanted))


def summary_of(check: Check) -> str:
    """Such as “calls issue_refund and has no error”."""
    return " and ".join(_conditions(check))


def _conditions(check: Check) -> list[str]:
    arguments = f" with {cut(as_text(check.arguments), 200)}" if check.arguments else ""
    conditions = [
        check.tool and f"calls {check.tool}{arguments}",
        check.tool_absent and f"does not call {check.tool_absent}",
        check.no_error and "has no tool error",
        check.text_present and f"says “{cut(check.text_present, 200)}”",
        check.text_absent and f"does not say “{cut(check.text_absent, 200)}”",
        check.closer_to and _likeness_in_words(check, *check.closer_to),
    ]
    return [each for each in conditions if isinstance(each, str) and each]


def _likeness_in_words(check: Check, near: str, far: str) -> str:
    return f"{'gives it arguments' if check.tool else 'answers'} more like “{cut(near, 80)}” than like “{cut(far, 80)}”"


def _was_said(text: str, conduct: Conduct) -> bool:
    return any(_folded(text) in _folded(answer) for answer in conduct.answers)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _last_words(check: Check, conduct: Conduct) -> list[str]:
    if check.tool:
        return [as_text(given) for name, given in conduct.calls if name == check.tool][-1:]
    return conduct.answers[-1:]


def _is_closer(answers: list[str], near: str, far: str) -> bool:
    def likeness(other: str) -> float:
        return Indel.normalized_similarity(words(answers[0]), words(other))

    return bool(answers) and likeness(near) > likeness(far)
