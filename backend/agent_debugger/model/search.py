"""Search queries, the documents that they run over, and their hits."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Struct

from agent_debugger.model.runs import Outcome, RunStatus
from agent_debugger.model.steps import StepType
from agent_debugger.model.words import words

MAX_QUERY_WORDS = 256

_PIECE = re.compile(r'["“”„]([^"“”„]*)["“”„]?(\*?)|([^\s"“”„]+)')


@dataclass(slots=True, frozen=True)
class Phrase:
    """Folded words that must follow one another. With `prefix`, the last one may go on."""

    words: tuple[str, ...]
    prefix: bool = False


def parse_query(query: str) -> list[Phrase]:
    """The phrases that must all be found. Any text is a query; one with no words finds nothing."""
    phrases = []
    room = MAX_QUERY_WORDS
    for quoted, star, bare in _PIECE.findall(query):
        text = bare or quoted + star
        if found := words(text)[:room]:
            phrases.append(Phrase(tuple(found), prefix=text.endswith("*")))
            room -= len(found)
    return list(dict.fromkeys(phrases))


class Document(Struct, array_like=True):
    """The searchable text of one step or, with no `step_id`, of the run itself."""

    run_id: str
    step_id: str | None
    kind: str
    at: int
    texts: list[str]


@dataclass(slots=True)
class SnippetPart:
    text: str
    match: bool


@dataclass(slots=True)
class AnnotationHit:
    """With a `session_id` it is on that session, and the hit's run is the latest there."""

    id: str
    kind: Literal["note", "bookmark", "comment", "score"]
    author: str | None
    session_id: str | None
    created_at: datetime


@dataclass(slots=True, kw_only=True)
class Hit:
    """The step fields are null where the match is in the run's own name, error, output or metadata."""

    run_id: str
    step_id: str | None
    snippet: str
    snippet_parts: list[SnippetPart]
    agent: str | None
    run_name: str | None
    run_status: RunStatus
    run_outcome: Outcome | None
    step_type: StepType | None
    step_name: str | None
    started_at: datetime | None
    # Set where the match is in what a person wrote about the run or step.
    annotation: AnnotationHit | None = None
