"""Search, with ClickHouse's text index."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.search import Document, Phrase
from agent_debugger.model.words import LONGEST_WORD_BYTES, words
from agent_debugger.store.clickhouse.database import Database, Row
from agent_debugger.store.clickhouse.peers import ClickhousePeers
from agent_debugger.store.clickhouse.schema import DOCUMENTS
from agent_debugger.store.protocols import Match
from agent_debugger.store.sql.filters import AMONG, LISTED, Term, conditions_of, joined
from agent_debugger.store.sql.phrases import spaced, substring_of

_SIFTED = 1000
_SHORTEST_INDEXED_PREFIX = 4


class ClickhouseSearch:
    """Changes wait in memory, and a commit is one insert."""

    def __init__(self, database: Database, peers: ClickhousePeers) -> None:
        self._database = database
        self._peers = peers
        self._added: dict[str, dict[str, Row]] = {}
        self._removed: set[str] = set()

    def put(self, documents: Sequence[Document], replacing: bool) -> None:
        for document in documents:
            self._added.setdefault(document.run_id, {})[document.step_id or ""] = _row(document)

    def remove(self, run_id: str) -> None:
        self._added.pop(run_id, None)
        self._removed.add(run_id)

    def commit(self) -> None:
        added, removed, self._added, self._removed = self._added, self._removed, {}, set()
        with self._peers.writing(added) as revision:
            stored = self._database.keys(DOCUMENTS, removed)
            stale = [(run_id, step_id) for run_id, step_id in stored if step_id not in added.get(run_id, ())]
            self._database.write(DOCUMENTS, (row for rows in added.values() for row in rows.values()), stale, revision)

    def find(
        self,
        phrases: Sequence[Phrase],
        limit: int,
        offset: int = 0,
        runs: Collection[str] | RunFilter | None = None,
        kinds: Collection[str] | None = None,
    ) -> list[Match]:
        terms = [term for phrase in phrases for term in _by_index(phrase)]
        if isinstance(runs, RunFilter):
            conditions, values = conditions_of(runs)
            terms.append((f"run_id IN (SELECT id FROM runs WHERE {conditions})", values))
        elif runs is not None:
            terms.append((f"run_id {LISTED}", [",".join(runs)]))
        if kinds is not None:
            terms.append((f"kind {AMONG}", [as_text(list(kinds))]))
        if not (checks := [term for phrase in phrases for term in _by_text(phrase)]):
            return self._newest(terms, limit, offset)
        # Reading the text is slow, and that of the newest candidates is mostly enough.
        candidates = self._newest(terms, _SIFTED)
        run_ids, step_ids = [each.run_id for each in candidates], [each.step_id or "" for each in candidates]
        passing = self._newest([("run_id IN ? AND step_id IN ?", [run_ids, step_ids]), *checks], 2 * _SIFTED)
        keys = {(each.run_id, each.step_id) for each in passing}
        found = [each for each in candidates if (each.run_id, each.step_id) in keys]
        if len(candidates) < _SIFTED or len(found) >= offset + limit:
            return found[offset : offset + limit]
        return self._newest(terms + checks, limit, offset)

    def narrowed(self, where: RunFilter, sought: Mapping[Phrase, set[str]]) -> RunFilter:
        """The runs may be too many to fetch, so the search becomes a part of each query."""
        terms = []
        for phrase, others in sought.items():
            condition, values = joined("AND", _by_index(phrase) + _by_text(phrase))
            found = f"id IN (SELECT run_id FROM documents WHERE {condition})", values
            terms.append(joined("OR", [found, (f"id {LISTED}", [",".join(others)])]) if others else found)
        return replace(where, found_by_search=joined("AND", terms))

    def _newest(self, terms: list[Term], limit: int, offset: int = 0) -> list[Match]:
        condition, values = joined("AND", terms)
        rows = self._database.query(
            f"""SELECT run_id, nullIf(step_id, '') FROM documents WHERE {condition}
            ORDER BY at DESC, run_id, step_id LIMIT {limit:d} OFFSET {offset:d}""",
            values,
        )
        return [Match(*row) for row in rows]


def _by_index(phrase: Phrase) -> list[Term]:
    terms: list[Term] = []
    if whole := phrase.words[: -1 if phrase.prefix else None]:
        terms.append(("hasAllTokens(words, ?)", [" ".join(whole)]))
    if phrase.prefix and len(phrase.words[-1]) >= _SHORTEST_INDEXED_PREFIX:
        terms.append(("words LIKE ?", [f"%{phrase.words[-1]}%"]))
    return terms


def _by_text(phrase: Phrase) -> list[Term]:
    """Whether the words follow one another. The index's own positions are still experimental."""
    return [("position(words, ?) > 0", [substring_of(phrase)])] if phrase.prefix or len(phrase.words) > 1 else []


def _row(document: Document) -> dict[str, Any]:
    texts = (_findable(words(text)) for text in document.texts)
    row = {"run_id": document.run_id, "step_id": document.step_id or "", "kind": document.kind}
    return row | {"at": document.at, "words": spaced(texts)}


def _findable(text: list[str]) -> list[str]:
    if max(map(len, text), default=0) < LONGEST_WORD_BYTES // 4:
        return text
    return [word if len(word.encode()) < LONGEST_WORD_BYTES else "|" for word in text]
