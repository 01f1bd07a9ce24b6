"""Why a request has no recorded answer: the nearest recorded call, and where the two part."""

from collections.abc import Container
from dataclasses import dataclass

from rapidfuzz.distance import Indel, Levenshtein

from agent_debugger.model.errors import Conflict
from agent_debugger.whatif.stand_in.excerpts import changed_passages, excerpt, printable
from agent_debugger.whatif.stand_in.masks import Masked, Renaming, differ_only_in_time
from agent_debugger.whatif.stand_in.matching import Index, Turn, lines_in
from agent_debugger.whatif.stand_in.script import Take

# The search for the nearest call goes outwards from those of the request's length, and stops after this many lines.
_SEARCHED_LINES = 200_000
_COMPARED_CHARACTERS = 2000


@dataclass
class Difference:
    """`call` and `message` count from 1. A side that has no such message is None."""

    step_id: str
    call: int
    message: int
    role: str
    recorded: str | None
    requested: str | None
    diff: str
    only_times: bool = False


class NoAnswer(Conflict):
    """`take` is the nearest recorded call. Without a `difference`, it has the request's very messages."""

    def __init__(self, message: str, take: Take, difference: Difference | None = None) -> None:
        super().__init__(message)
        self.take, self.difference = take, difference


def explain(index: Index, turns: list[Turn], used: Container[Take]) -> NoAnswer:
    given = lines_in(turns)
    take = _nearest(index, turns, used)
    recorded = lines_in(index.turns[take])
    difference = _difference(take, recorded, given, _parting(index, recorded, given))
    where = f"message {difference.message} ({difference.role})"
    if difference.recorded is None:
        what = f"goes on after the last message of the nearest recorded one, {take}, with {where}"
    elif difference.requested is None:
        what = f"lacks {where} of the nearest recorded one, {take}"
    else:
        what = f"differs from the nearest recorded one, {take}, in {where}"
    return NoAnswer(f"This request {what}:\n{difference.diff}", take, difference)


def _nearest(index: Index, turns: list[Turn], used: Container[Take]) -> Take:
    given = lines_in(turns)
    hashes = [hash(each.line) for each in given]
    scores, searched = {}, 0
    for take in sorted(index.turns, key=lambda take: abs(len(index.turns[take]) - len(turns))):
        recorded = lines_in(index.turns[take])
        compared = hashes[: 2 * len(recorded) + 10]
        edits = Levenshtein.distance([hash(each.line) for each in recorded], compared) + len(hashes) - len(compared)
        scores[take] = edits, abs(len(recorded) - len(given))
        if (searched := searched + len(recorded)) > _SEARCHED_LINES:
            break

    def closeness(take: Take) -> tuple[float, bool, bool]:
        recorded = lines_in(index.turns[take])
        at = _parting(index, recorded, given)
        texts = (
            "".join(each.line.text[:_COMPARED_CHARACTERS] for each in side[at : at + 1]) for side in (recorded, given)
        )
        return Indel.normalized_distance(*texts), take in used, not take.reply

    best = min(scores.values())
    return min((take for take, score in scores.items() if score == best), key=closeness)


def _parting(index: Index, recorded: list[Masked], given: list[Masked]) -> int:
    admitted = map(Renaming(index.ids).admits, recorded, given)
    return next((at for at, is_same in enumerate(admitted) if not is_same), min(len(recorded), len(given)))


def _difference(take: Take, recorded: list[Masked], given: list[Masked], at: int) -> Difference:
    old, new = (side[at] if at < len(side) else None for side in (recorded, given))
    passages: list[tuple[str | None, str | None]]
    if old and new and old.line.role == new.line.role:
        # What is ignored stays masked, so that it does not look like the cause.
        before, after = (old.exact, new.exact) if old.line == new.line else (old.line, new.line)
        passages = list(changed_passages(before.text, after.text))
    else:
        passages = [(_labelled(old), _labelled(new))]
    shown = (f"- recorded:  {a or '(nothing)'}\n+ requested: {b or '(nothing)'}" for a, b in passages)
    return Difference(
        step_id=take.step_id,
        call=take.number,
        message=at + 1,
        role=next((printable(each.line.role[:80]) for each in (new, old) if each), "none"),
        recorded=passages[0][0],
        requested=passages[0][1],
        diff="\n".join(shown),
        only_times=bool(old and new and differ_only_in_time(old.line.text, new.line.text)),
    )


def _labelled(masked: Masked | None) -> str | None:
    return excerpt(f"[{masked.original.role}] {masked.original.text}") if masked else None
