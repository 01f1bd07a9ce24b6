"""What people write about a run, a step or a session: notes, bookmarks, comments and scores."""

import math
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from agent_debugger.model.errors import Invalid
from agent_debugger.model.ids import run_id_for, split_step_id
from agent_debugger.model.search import Phrase
from agent_debugger.model.steps import Step
from agent_debugger.model.times import LATEST_NS, to_ns

AnnotationKind = Literal["note", "bookmark", "comment", "score"]

MAX_TEXT_LENGTH = 100_000
MAX_LABEL_LENGTH = 256


@dataclass(slots=True, kw_only=True)
class Annotation:
    """On a session it has a `session_id` and no `run_id`; otherwise the reverse. A reply is where its thread is."""

    id: str
    kind: AnnotationKind
    run_id: str | None = None
    step_id: str | None = None
    session_id: str | None = None
    reply_to: str | None = None
    text: str | None = None
    name: str | None = None
    value: float | None = None
    author: str | None = None
    resolved: bool = False
    created_at: datetime
    updated_at: datetime


class NewAnnotation(msgspec.Struct):
    """Without a `kind`, a reply is a comment, one with a `value` is a score, and any other is a note."""

    id: str | int | None = None
    kind: AnnotationKind | None = None
    run_id: str | int | None = None
    step_id: str | int | None = None
    session_id: str | int | None = None
    reply_to: str | int | None = None
    text: str | None = None
    name: str | None = None
    value: float | bool | None = None
    author: str | None = None


class AnnotationEdit(msgspec.Struct, forbid_unknown_fields=True):
    """Only the fields that are present change."""

    text: str | None = None
    name: str | None = None
    value: float | bool | None = None
    resolved: bool = False


@dataclass(slots=True, kw_only=True)
class Thread:
    """An annotation that is no reply, with enough of its run and step to know it in a list."""

    annotation: Annotation
    reply_count: int
    last_reply: Annotation | None
    agent: str | None
    run_name: str | None
    step: Step | None


@dataclass(slots=True)
class ThreadPage:
    threads: list[Thread]
    next_cursor: str | None


@dataclass(slots=True, kw_only=True)
class AnnotationFilter:
    """Every condition that is set must hold, except that `run_ids` and `session_ids` add to each other."""

    run_ids: list[str] | None = None
    session_ids: list[str] | None = None
    step_id: str | None = None
    kind: AnnotationKind | None = None
    # Either way only the first of a thread. A score asks nothing of anybody, so it is never open.
    open: bool | None = None
    replies_to: list[str] | None = None
    author: str | None = None
    phrases: list[Phrase] = field(default_factory=list)
    # Only the first of each thread, though `author` and `phrases` may be met by one of its replies.
    threads: bool = False


def annotation_id_for(given: str) -> str:
    """As for a run, a client may choose any name."""
    return run_id_for(given)


def searchable_texts(annotation: Annotation) -> list[str]:
    return [text for text in (annotation.text, annotation.name) if text]


def read_annotation(value: Any) -> Annotation:
    """From parsed JSON, as the API and an export give it. Raises Invalid. It does not look for the target."""
    try:
        annotation = msgspec.convert(value, Annotation)
    except msgspec.ValidationError as error:
        raise Invalid(f"An annotation is not valid: {str(error)[:300]}.") from None
    _check_target(annotation)
    check_content(annotation)
    return replace(
        annotation,
        id=annotation_id_for(annotation.id),
        reply_to=annotation_id_for(annotation.reply_to) if annotation.reply_to else None,
        created_at=_in_utc(annotation.created_at),
        updated_at=_in_utc(annotation.updated_at),
    )


def check_content(annotation: Annotation) -> None:
    """Raises Invalid."""
    if annotation.kind == "score" and annotation.value is None:
        raise Invalid("A score needs a `value`, which is a number.")
    if annotation.value is not None and not math.isfinite(annotation.value):
        raise Invalid("A score's `value` must be a finite number.")
    if annotation.kind in ("note", "comment") and not (annotation.text or "").strip():
        raise Invalid(f"A {annotation.kind} needs some `text`. Only a bookmark or a score can do without.")
    for name, most in (("text", MAX_TEXT_LENGTH), ("name", MAX_LABEL_LENGTH), ("author", MAX_LABEL_LENGTH)):
        if (length := len(getattr(annotation, name) or "")) > most:
            raise Invalid(f"An annotation's `{name}` may have {most:,} characters, not {length:,}.")


def _check_target(annotation: Annotation) -> None:
    run_id, step_id = annotation.run_id, annotation.step_id
    if (run_id is None) == (annotation.session_id is None) or annotation.session_id == "":
        raise Invalid("An annotation needs either a `run_id` or a `session_id`.")
    if run_id is not None and run_id_for(run_id) != run_id:
        raise Invalid(f"An annotation's `run_id` must be 32 lower-case hex digits, not {run_id[:80]!r}.")
    if step_id is not None and not ((parts := split_step_id(step_id)) and parts[0] == run_id):
        raise Invalid(f"An annotation's `step_id`, {step_id[:80]!r}, is not the id of a step in its run.")


def _in_utc(moment: datetime) -> datetime:
    if not 0 < to_ns(moment) < LATEST_NS:
        raise Invalid(f"An annotation's times must be between the years 1970 and 2250, not {moment.isoformat()}.")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
