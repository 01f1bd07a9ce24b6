"""Adds, edits and deletes annotations."""

import secrets
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.review.targets import Target, find_target
from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.model.annotations import (
    Annotation,
    AnnotationKind,
    NewAnnotation,
    annotation_id_for,
    check_content,
)
from agent_debugger.model.errors import Conflict, Invalid, NotFound


class Review:
    def __init__(self, recordings: Recordings, redaction: Redaction | None = None) -> None:
        # Held from finding a target until writing to it, so that a deletion in between leaves nothing behind.
        self.lock = threading.Lock()
        self._recordings, self._redaction = recordings, redaction or Redaction()
        self._annotations = recordings.store.annotations

    def get(self, given_id: str) -> Annotation:
        annotation_id = annotation_id_for(given_id)
        if found := self._annotations.get([annotation_id]):
            return found[annotation_id]
        raise NotFound(f"There is no annotation {given_id[:80]!r}. It may have been deleted.")

    def add(self, new: NewAnnotation) -> Annotation:
        now = datetime.now(UTC)
        annotation = Annotation(
            id=annotation_id_for(_text(new.id) or secrets.token_hex(16)),
            kind=_kind_of(new),
            text=new.text or None,
            name=_label(new.name),
            value=_number(new.value),
            author=_label(new.author),
            created_at=now,
            updated_at=now,
        )
        check_content(annotation)
        annotation = self._redaction.record(annotation)
        with self.lock:
            annotation = self._placed(annotation, new)
            if earlier := self._annotations.get([annotation.id]).get(annotation.id):
                return _retried(earlier, annotation)
            self._annotations.put([annotation])
        return annotation

    def edit(self, given_id: str, changes: dict[str, Any]) -> Annotation:
        """`changes` are checked fields of an AnnotationEdit."""
        with self.lock:
            before = self.get(given_id)
            after = replace(before, **changes)
            after = replace(after, text=after.text or None, name=_label(after.name), value=_number(after.value))
            check_content(after)
            redacted = self._redaction.record(after)
            after = replace(after, **{name: getattr(redacted, name) for name in changes})
            if after.reply_to and changes.get("resolved"):
                raise Invalid(f"A reply is resolved with its thread. Resolve the annotation {after.reply_to}.")
            if after != before:
                # The later version wins, and an imported one may come from a clock that is ahead.
                after.updated_at = max(datetime.now(UTC), before.updated_at + timedelta(microseconds=1))
                self._annotations.put([after])
        return after

    def delete(self, given_id: str) -> None:
        with self.lock:
            self._annotations.remove(self.get(given_id).id)

    def _placed(self, annotation: Annotation, new: NewAnnotation) -> Annotation:
        given = Target(_text(new.run_id), _text(new.step_id), self._as_stored(_text(new.session_id)))
        if (reply_to := _text(new.reply_to)) is None:
            return replace(annotation, **find_target(self._recordings, given)._asdict())
        if annotation.kind in ("bookmark", "score"):
            raise Invalid(f"A reply is a comment, not a {annotation.kind}. Leave out `reply_to` or `kind`.")
        first = self.get(reply_to)
        target = Target(first.run_id, first.step_id, first.session_id)
        if any(given) and find_target(self._recordings, given) not in (target, target._replace(step_id=None)):
            raise Invalid("A reply goes where its thread is. Leave out `run_id`, `step_id` and `session_id`.")
        return replace(annotation, reply_to=first.reply_to or first.id, **target._asdict())

    def _as_stored(self, session_id: str | None) -> str | None:
        if not session_id or self._recordings.store.runs.in_sessions([session_id]):
            return session_id
        return self._redaction.text(session_id)


def _retried(earlier: Annotation, again: Annotation) -> Annotation:
    """It may have been edited since the first try."""
    again = replace(again, created_at=earlier.created_at, updated_at=earlier.updated_at)
    if earlier.updated_at > earlier.created_at:
        again = replace(again, text=earlier.text, name=earlier.name, value=earlier.value, resolved=earlier.resolved)
    if again != earlier:
        raise Conflict(f"Another annotation has this `id`. Choose a new one, or PATCH /api/annotations/{earlier.id}.")
    return earlier


def _kind_of(new: NewAnnotation) -> AnnotationKind:
    return new.kind or ("comment" if _text(new.reply_to) else "note" if new.value is None else "score")


def _text(given: str | int | None) -> str | None:
    return None if given in (None, "") else str(given)


def _label(given: str | None) -> str | None:
    return (given or "").strip() or None


def _number(given: float | None) -> float | None:
    """True and false count as 1 and 0."""
    return None if given is None else float(given)
