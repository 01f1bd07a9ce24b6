"""Notes, bookmarks, comments and scores."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Literal, TypedDict

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, delete, get, known, patch, path, post

if TYPE_CHECKING:
    from typing_extensions import Unpack

AnnotationKind = Literal["note", "bookmark", "comment", "score"]


class AnnotationFilters(TypedDict, total=False):
    run_id: str | None
    session_id: str | None
    step_id: str | None
    kind: AnnotationKind | None
    open: bool | None
    author: str | None
    q: str | None


class AnnotationEdit(TypedDict, total=False):
    text: str | None
    name: str | None
    value: float | None
    resolved: bool


class ReviewRoutes:
    @route
    def annotate(
        self,
        text: str | None = None,
        *,
        run_id: str | None = None,
        step_id: str | None = None,
        session_id: str | None = None,
        reply_to: str | None = None,
        kind: AnnotationKind | None = None,
        name: str | None = None,
        value: float | None = None,
        author: str | None = None,
        id: str | None = None,
    ) -> Request[Json]:
        """Gives the annotation. Without `kind` it is a note, or a comment with `reply_to`, or a score with `value`."""
        body = {
            "id": secrets.token_hex(16) if id is None else id,
            "kind": kind,
            "run_id": run_id,
            "step_id": step_id,
            "session_id": session_id,
            "reply_to": reply_to,
            "text": text,
            "name": name,
            "value": value,
            "author": author,
        }
        return post("/api/annotations", body, repeatable=True)

    @listing
    def annotations(
        self,
        *,
        order: Literal["asc", "desc"] | None = None,
        limit: int | None = None,
        **filters: Unpack[AnnotationFilters],
    ) -> Pages:
        """Oldest first. A session's include those of its runs, and a run's those of its steps."""
        query = known(filters, AnnotationFilters) | {"order": order}
        return Pages(get("/api/annotations", query), "annotations", page_size=1000, limit=limit)

    @route
    def annotation(self, annotation_id: str) -> Request[Json]:
        """One annotation."""
        return get(path("/api/annotations/{}", annotation_id))

    @route
    def update_annotation(self, annotation_id: str, **edit: Unpack[AnnotationEdit]) -> Request[Json]:
        """Sets `text`, `name`, `value` or `resolved`. Gives the annotation."""
        return patch(path("/api/annotations/{}", annotation_id), known(edit, AnnotationEdit))

    @route
    def delete_annotation(self, annotation_id: str) -> Request[None]:
        """With its replies."""
        return delete(path("/api/annotations/{}", annotation_id))

    @listing
    def threads(self, *, limit: int | None = None, **filters: Unpack[AnnotationFilters]) -> Pages:
        """The annotations that are no replies, newest first, each with its step and its last reply."""
        return Pages(get("/api/threads", known(filters, AnnotationFilters)), "threads", page_size=200, limit=limit)
