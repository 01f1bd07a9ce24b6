"""Annotations, in ClickHouse. They are few, so their words have no index."""

from collections.abc import Collection, Sequence
from dataclasses import asdict

import msgspec

from agent_debugger.model.annotations import Annotation, AnnotationFilter, searchable_texts
from agent_debugger.model.json_values import as_text
from agent_debugger.model.search import Phrase
from agent_debugger.model.times import to_ns
from agent_debugger.model.words import words
from agent_debugger.store.clickhouse.database import Database, Row
from agent_debugger.store.clickhouse.schema import ANNOTATIONS
from agent_debugger.store.protocols import AnnotationPage
from agent_debugger.store.sql.cursors import cursor_at, read_cursor
from agent_debugger.store.sql.filters import AMONG, Term, joined
from agent_debugger.store.sql.phrases import spaced, substring_of

_decode = msgspec.json.Decoder(Annotation).decode


class ClickhouseAnnotations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, annotations: Sequence[Annotation]) -> None:
        stored = self.get([each.id for each in annotations])
        later: dict[str, Annotation] = {}
        for each in annotations:
            known = later.get(each.id) or stored.get(each.id)
            if known is None or to_ns(known.updated_at) < to_ns(each.updated_at):
                later[each.id] = each
        moved = {_key(stored[each]) for each in later.keys() & stored.keys()} - set(map(_key, later.values()))
        self._database.write(ANNOTATIONS, map(_row, later.values()), moved)

    def get(self, ids: Collection[str]) -> dict[str, Annotation]:
        return {each.id: each for each in self._select(_among("id", ids))}

    def of(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> list[Annotation]:
        return self._select(_on(run_ids, session_ids), "ORDER BY created_at, id")

    def page(
        self, where: AnnotationFilter, limit: int, cursor: str | None = None, newest_first: bool = False
    ) -> AnnotationPage:
        direction, beyond = ("DESC", "<") if newest_first else ("ASC", ">")
        terms = _terms_of(where)
        if cursor:
            terms.append((f"(created_at, id) {beyond} (?, ?)", list(read_cursor(cursor))))
        ending = f"ORDER BY created_at {direction}, id {direction} LIMIT {limit + 1:d}"
        found = self._select(joined("AND", terms), ending)
        if len(found) <= limit:
            return AnnotationPage(found, None)
        return AnnotationPage(found[:limit], cursor_at(found[limit - 1].created_at, found[limit - 1].id))

    def targets(self, phrase: Phrase) -> tuple[set[str], set[str]]:
        condition, values = _holding(phrase)
        rows = self._database.query(f"SELECT DISTINCT run_id, session_id FROM annotations WHERE {condition}", values)
        return {run for run, _ in rows if run}, {session for _, session in rows if session}

    def remove(self, annotation_id: str) -> None:
        self._database.remove(ANNOTATIONS, "id = ? OR reply_to = ?", [annotation_id] * 2)

    def erase(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> None:
        self._database.remove(ANNOTATIONS, *_on(run_ids, session_ids))

    def _select(self, term: Term, ending: str = "") -> list[Annotation]:
        rows = self._database.query(f"SELECT body FROM annotations WHERE {term[0]} {ending}", term[1])
        return [_decode(body) for (body,) in rows]


def _key(annotation: Annotation) -> tuple[str, str, str]:
    return annotation.run_id or "", annotation.session_id or "", annotation.id


def _row(annotation: Annotation) -> Row:
    return asdict(annotation) | {
        **dict(zip(ANNOTATIONS.key, _key(annotation), strict=True)),
        "created_at": to_ns(annotation.created_at),
        "updated_at": to_ns(annotation.updated_at),
        "score": "score" if annotation.name is None else annotation.name,
        "words": spaced(map(words, searchable_texts(annotation))),
        "body": as_text(annotation),
    }


def _terms_of(where: AnnotationFilter) -> list[Term]:
    terms: list[Term] = []
    if where.run_ids is not None or where.session_ids is not None:
        terms.append(_on(where.run_ids or (), where.session_ids or ()))
    terms += [(f"{name} = ?", [value]) for name in ("step_id", "kind") if (value := getattr(where, name)) is not None]
    if where.open is not None:
        terms.append(("NOT resolved AND kind != 'score'" if where.open else "resolved", []))
    if where.open is not None or where.threads:
        terms.append(("reply_to IS NULL", []))
    if where.replies_to is not None:
        terms.append(_among("reply_to", where.replies_to))

    said = list(map(_holding, where.phrases))
    if where.author is not None:
        said.append(("author = ?", [where.author]))
    if said and where.threads:
        condition, values = joined("AND", said)
        said = [(f"id IN (SELECT coalesce(reply_to, id) FROM annotations WHERE {condition})", values)]
    return terms + said


def _on(run_ids: Collection[str], session_ids: Collection[str]) -> Term:
    return joined("OR", [_among("run_id", run_ids), _among("session_id", session_ids)])


def _among(column: str, values: Collection[str]) -> Term:
    """In a key, the empty text stands for null."""
    return f"{column} {AMONG}", [as_text(list(filter(None, values)))]


def _holding(phrase: Phrase) -> Term:
    return "position(words, ?) > 0", [substring_of(phrase)]
