"""Gets Tantivy to merge its segments, which its bindings cannot ask for."""

import json
from pathlib import Path
from typing import Any

import tantivy

# Its policy merges a group of so many.
_GROUP = 8
_BALLAST = "ballast"


def tainted(index: Path) -> dict[str, int]:
    """The segments with deleted documents, and how many documents each has in all."""
    return {each["segment_id"]: each["max_doc"] for each in _listed(index) if each["deletes"]}


def is_writing(index: Path) -> bool:
    """A segment is listed once it is whole."""
    listed = {each["segment_id"].replace("-", "") for each in _listed(index)}
    return any(file.stem not in listed for file in index.glob("*.term"))


def provoke_merge(writer: tantivy.IndexWriter, documents: int) -> None:
    """Of every segment with up to so many documents.

    The policy ranks segments by all their documents, but groups them by the live ones. So a segment of empty, deleted
    documents draws all that rank below it into one group.
    """
    ballast = tantivy.Document(kind=_BALLAST)
    for _ in range(documents):
        writer.add_document(ballast)
    writer.delete_documents_by_term("kind", _BALLAST)
    for _ in range(_GROUP):
        writer.add_document(ballast)
        writer.commit()


def drop_ballast(writer: tantivy.IndexWriter) -> None:
    writer.delete_documents_by_term("kind", _BALLAST)
    writer.commit()


def _listed(index: Path) -> list[dict[str, Any]]:
    return list(json.loads((index / "meta.json").read_bytes())["segments"])
