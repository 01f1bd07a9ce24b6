"""Annotations, in SQLite.

Their words are in a plain table. FTS5 would keep deleted words on disk, and Tantivy could be lost or behind.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec

from agent_debugger.model.annotations import Annotation, AnnotationFilter, searchable_texts
from agent_debugger.model.json_values import as_text
from agent_debugger.model.search import Phrase
from agent_debugger.model.times import to_ns
from agent_debugger.model.words import words
from agent_debugger.store.embedded.record import IN_LIST, Record
from agent_debugger.store.protocols import AnnotationPage
from agent_debugger.store.sql.cursors import cursor_at, read_cursor
from agent_debugger.store.sql.phrases import spaced, substring_of

_LAST_CHARACTER = "\U0010ffff"
_WITH_WORD = "SELECT number FROM annotation_words WHERE word BETWEEN ? AND ?"
_COMMON_WORD_USES = 2000
_decode = msgspec.json.Decoder(Annotation).decode

# A piece of SQL, followed by its parameters.
_Term = tuple[Any, ...]


class SqliteAnnotations:
    def __init__(self, record: Record) -> None:
        self._record = record

    def put(self, annotations: Sequence[Annotation]) -> None:
        with self._record.writing() as record:
            for annotation in annotations:
                stored = record.execute("SELECT updated_at FROM annotations WHERE id = ?", (annotation.id,)).fetchone()
                if stored is None or stored[0] < to_ns(annotation.updated_at):
                    record.execute("DELETE FROM annotations WHERE id = ?", (annotation.id,))
                    _insert(record, annotation)

    def get(self, ids: Collection[str]) -> dict[str, Annotation]:
        return {each.id: each for each in self._select((f"id {IN_LIST}", _listed(ids)))}

    def of(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> list[Annotation]:
        return self._select(_on(run_ids, session_ids), "ORDER BY created_at, id")

    def page(
        self, where: AnnotationFilter, limit: int, cursor: str | None = None, newest_first: bool = False
    ) -> AnnotationPage:
        direction, beyond = ("DESC", "<") if newest_first else ("ASC", ">")
        terms = _terms_of(where, self._holding(where.phrases))
        if cursor:
            terms.append((f"(created_at, id) {beyond} (?, ?)", *read_cursor(cursor)))
        found = self._select(_all(terms), f"ORDER BY created_at {direction}, id {direction} LIMIT {limit + 1:d}")
        if len(found) <= limit:
            return AnnotationPage(found, None)
        return AnnotationPage(found[:limit], cursor_at(found[limit - 1].created_at, found[limit - 1].id))

    def targets(self, phrase: Phrase) -> tuple[set[str], set[str]]:
        condition, *values = _all(self._holding([phrase]))
        query = f"SELECT DISTINCT run_id, session_id FROM annotations WHERE {condition}"
        with self._record.reading() as record:
            rows = record.execute(query, values).fetchall()
        return {run for run, _ in rows if run is not None}, {session for _, session in rows if session is not None}

    def scores(self) -> list[tuple[str | None, str | None, str, float]]:
        """The run, the session, the name and the value of each."""
        name, value = "json_extract(body, '$.name')", "json_extract(body, '$.value')"
        query = f"SELECT run_id, session_id, coalesce({name}, 'score'), {value} FROM annotations WHERE kind = 'score'"
        with self._record.reading() as record:
            return record.execute(query).fetchall()

    def remove(self, annotation_id: str) -> None:
        self._delete(("id = ?1 OR reply_to = ?1", annotation_id))

    def erase(self, run_ids: Collection[str] = (), session_ids: Collection[str] = ()) -> None:
        self._delete(_on(run_ids, session_ids))

    def _holding(self, phrases: Sequence[Phrase]) -> list[_Term]:
        """The rarest word picks those that are then read. With only common ones, reading in order ends sooner."""
        if not phrases:
            return []
        count = f"SELECT count(*) FROM ({_WITH_WORD} LIMIT {_COMMON_WORD_USES})"
        with self._record.reading() as record:
            uses, rarest = min((record.execute(count, each).fetchone()[0], each) for each in _word_ranges(phrases))
        terms: list[_Term] = [(f"number IN ({_WITH_WORD})", *rarest)] if uses < _COMMON_WORD_USES else []
        return terms + [("instr(words, ?)", substring_of(each)) for each in phrases]

    def _select(self, term: _Term, ending: str = "") -> list[Annotation]:
        with self._record.reading() as record:
            rows = record.execute(f"SELECT body FROM annotations WHERE {term[0]} {ending}", term[1:]).fetchall()
        return [_decode(body) for (body,) in rows]

    def _delete(self, term: _Term) -> None:
        with self._record.writing() as record:
            record.execute(f"DELETE FROM annotations WHERE {term[0]}", term[1:])


def _insert(record: sqlite3.Connection, annotation: Annotation) -> None:
    texts = [words(text) for text in searchable_texts(annotation)]
    row = msgspec.to_builtins(annotation) | {
        "created_at": to_ns(annotation.created_at),
        "updated_at": to_ns(annotation.updated_at),
        "words": spaced(texts),
        "body": as_text(annotation),
    }
    number = record.execute(
        """INSERT INTO annotations VALUES (NULL, :id, :run_id, :session_id, :step_id, :reply_to, :kind, :author,
        :resolved, :created_at, :updated_at, :words, :body)""",
        row,
    ).lastrowid
    distinct = {word for text in texts for word in text}
    record.executemany("INSERT INTO annotation_words VALUES (?, ?)", [(word, number) for word in distinct])


def _terms_of(where: AnnotationFilter, holding: list[_Term]) -> list[_Term]:
    terms: list[_Term] = []
    if where.run_ids is not None or where.session_ids is not None:
        terms.append(_on(where.run_ids or (), where.session_ids or ()))
    if where.step_id is not None:
        terms.append(("step_id = ?", where.step_id))
    if where.kind is not None:
        terms.append(("kind = ?", where.kind))
    if where.open is not None:
        terms.append(("NOT resolved AND kind != 'score'" if where.open else "resolved",))
    if where.open is not None or where.threads:
        # The plus keeps SQLite from using the index of replies, in which nearly every row is null.
        terms.append(("+reply_to IS NULL",))
    if where.replies_to is not None:
        terms.append((f"reply_to {IN_LIST}", _listed(where.replies_to)))

    written = list(holding)
    if where.author is not None:
        written.append(("author = ?", where.author))
    if written and where.threads:
        condition, *values = _all(written)
        written = [(f"id IN (SELECT coalesce(reply_to, id) FROM annotations WHERE {condition})", *values)]
    return terms + written


def _on(run_ids: Collection[str], session_ids: Collection[str]) -> _Term:
    # In hex, since a session's id is any text and json_each stops at a NUL. The empty one would match null.
    sessions = [session_id.encode().hex().upper() for session_id in session_ids if session_id]
    return f"run_id {IN_LIST} OR hex(session_id) {IN_LIST}", _listed(run_ids), _listed(sessions)


def _word_ranges(phrases: Sequence[Phrase]) -> Iterator[tuple[str, str]]:
    for phrase in phrases:
        *leading, last = phrase.words
        yield from ((word, word) for word in leading)
        yield last, last + _LAST_CHARACTER if phrase.prefix else last


def _all(terms: Sequence[_Term]) -> _Term:
    return " AND ".join(f"({term[0]})" for term in terms) or "true", *(value for term in terms for value in term[1:])


def _listed(values: Collection[str]) -> str:
    return json.dumps(list(values))
