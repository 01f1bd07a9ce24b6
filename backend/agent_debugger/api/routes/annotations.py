"""Notes, bookmarks, comments and scores."""

from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import Limit, TheBackend, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_json
from agent_debugger.api.visits import Visit, needs
from agent_debugger.debug.review.reading import Wanted, filter_for, list_threads
from agent_debugger.ingest.bodies import checked
from agent_debugger.model.annotations import Annotation, AnnotationEdit, NewAnnotation, ThreadPage
from agent_debugger.model.errors import Invalid
from agent_debugger.store.protocols import AnnotationPage

router = Router(prefix="/api", tags=["Review"])

MAX_ANNOTATIONS_PER_PAGE = 1000
MAX_THREADS_PER_PAGE = 200

Shape = TypeVar("Shape")
Body = Annotated[Any, Depends(small_json)]
Filters = Annotated[Wanted, Depends()]


@router.post("/annotations", response_model=Annotation, openapi_extra=takes(NewAnnotation))
@needs("edit", "change", "annotations")
def add_annotation(body: Body, backend: TheBackend, visit: TheVisit) -> Response:
    """With an `id` of the client's own, a retry is harmless. The `author` defaults to a named token's name."""
    new = _checked(body, NewAnnotation)
    if visit.caller.token_id and not (new.author or "").strip():
        new.author = visit.caller.name
    return answer(_audited(visit, backend.review.add(new)))


@router.get("/annotations", response_model=AnnotationPage)
@needs("read", "view", "annotations")
def list_annotations(
    backend: TheBackend,
    wanted: Filters,
    visit: TheVisit,
    order: Literal["asc", "desc"] = "asc",
    limit: Limit = MAX_ANNOTATIONS_PER_PAGE,
    cursor: str | None = None,
) -> Response:
    """Oldest first. A session's include those of its runs, and a run's those of its steps."""
    if wanted.run_id:
        visit.concerns([wanted.run_id])
    where = filter_for(backend.recordings, wanted)
    return answer(backend.store.annotations.page(where, min(limit, MAX_ANNOTATIONS_PER_PAGE), cursor, order == "desc"))


@router.get("/annotations/{annotation_id}", response_model=Annotation)
@needs("read", "view")
def get_annotation(annotation_id: str, backend: TheBackend, visit: TheVisit) -> Response:
    return answer(_audited(visit, backend.review.get(annotation_id)))


@router.patch("/annotations/{annotation_id}", response_model=Annotation, openapi_extra=takes(AnnotationEdit))
@needs("edit", "change", "annotations")
def edit_annotation(annotation_id: str, body: Body, backend: TheBackend, visit: TheVisit) -> Response:
    _checked(body, AnnotationEdit)
    return answer(_audited(visit, backend.review.edit(annotation_id, body)))


@router.delete("/annotations/{annotation_id}", status_code=204, response_class=Response)
@needs("edit", "delete", "annotations")
def delete_annotation(annotation_id: str, backend: TheBackend, visit: TheVisit) -> None:
    """With its replies."""
    _audited(visit, backend.review.get(annotation_id))
    backend.review.delete(annotation_id)


@router.get("/threads", response_model=ThreadPage)
@needs("read", "view", "annotations")
def get_threads(backend: TheBackend, wanted: Filters, limit: Limit = 50, cursor: str | None = None) -> Response:
    """The annotations that are no replies, newest first. `q` and `author` look at their replies too."""
    where = filter_for(backend.recordings, wanted)
    return answer(list_threads(backend.store, where, min(limit, MAX_THREADS_PER_PAGE), cursor))


def _audited(visit: Visit, annotation: Annotation) -> Annotation:
    place = f"run {annotation.run_id}" if annotation.run_id else f"session {annotation.session_id}"
    visit.targets, visit.detail = [f"annotation {annotation.id}"], f"{annotation.kind} on {place}"
    return annotation


def _checked(body: Any, shape: type[Shape]) -> Shape:
    # By now a bare NaN is text, and being told so would puzzle its sender.
    if isinstance(body, dict) and isinstance(value := body.get("value"), str):
        raise Invalid(f"A score's `value` must be a finite number, not {value[:40]!r}. Words go in its `text`.")
    return checked(body, shape)
