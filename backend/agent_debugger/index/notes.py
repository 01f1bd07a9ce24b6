"""What was said about a run as a whole: its native start and end, its fork, people's edits, and refusals."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from agent_debugger.model.json_values import loads
from agent_debugger.model.native import RunCompletion, RunEdit, RunFailure, RunFork, RunHalt, RunStart
from agent_debugger.model.steps import Notice


class Note(NamedTuple):
    kind: str
    at: int
    body: bytes


@dataclass
class Notes:
    start: RunStart | None = None
    started_at: int = 0
    fork: RunFork | None = None
    ending: RunCompletion | RunFailure | RunHalt | None = None
    ended_at: int = 0
    edits: dict[str, Any] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.start is not None or self.ending is not None


def fold_notes(notes: Iterable[Note]) -> Notes:
    folded = Notes()
    for note in sorted(set(notes), key=lambda note: (note.at, note.kind, note.body)):
        try:
            _apply(folded, note, loads(note.body))
        except ValueError:
            folded.warnings.append(Notice("unreadable", "A note on this run could not be read, and was skipped."))
    return folded


def _apply(folded: Notes, note: Note, body: Any) -> None:
    """A retry changes nothing: the first start stands, and so does the time of an ending that is repeated."""
    match note.kind:
        case "start" if folded.start is None:
            folded.start, folded.started_at = msgspec.convert(body, RunStart), note.at
        case "complete" | "fail":
            ending = msgspec.convert(body, RunFailure) if note.kind == "fail" else msgspec.convert(body, RunCompletion)
            if ending != folded.ending:
                folded.ending, folded.ended_at = ending, note.at
        case "fork":
            folded.fork = msgspec.convert(body, RunFork)
        case "halt":
            halt = msgspec.convert(body, RunHalt)
            folded.ending, folded.ended_at = None if halt.status == "running" else halt, note.at
        case "edit":
            msgspec.convert(body, RunEdit)
            folded.edits |= body
        case "refusal":
            folded.warnings.append(msgspec.convert(body, Notice))
