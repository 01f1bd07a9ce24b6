"""The search index, in Tantivy."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from agent_debugger.model.errors import Unavailable
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.search import Document, Phrase
from agent_debugger.model.words import LONGEST_WORD_BYTES, fold
from agent_debugger.store.embedded import disk, segments
from agent_debugger.store.protocols import Match

log = logging.getLogger(__name__)

_MOST_COMPLETIONS = 10_000
_SIFTED = 2000
_WRITER_MEMORY = 48 << 20


def _schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("key", stored=True, tokenizer_name="raw", index_option="basic")
    fields.add_text_field("run", tokenizer_name="raw", index_option="basic")
    fields.add_text_field("kind", tokenizer_name="raw", index_option="basic")
    fields.add_integer_field("at", fast=True)
    fields.add_text_field("text", tokenizer_name="folded")
    return fields.build()


_SCHEMA = _schema()


class TantivySearch:
    """Text is folded before it gets here, so Tantivy only splits it at spaces."""

    def __init__(self, path: Path, on_loss: Callable[[], None], ids_of: Callable[[RunFilter], list[str]]) -> None:
        self._path = path
        self._ids_of = ids_of
        self._on_loss = on_loss
        self._index = _open(path)
        self._writer: tantivy.IndexWriter | None = None
        self._writer_lock = threading.RLock()
        self._lost_changes = False
        self._uncommitted_run_ids: set[str] = set()

    def close(self) -> None:
        self._writer = None

    def put(self, documents: Sequence[Document], replacing: bool) -> None:
        with self._writing() as writer:
            for document in documents:
                key = document.step_id or document.run_id
                self._uncommitted_run_ids.add(document.run_id)
                if replacing:
                    writer.delete_documents_by_term("key", key)
                entry = tantivy.Document()
                entry.add_text("key", key)
                entry.add_text("run", document.run_id)
                entry.add_text("kind", document.kind)
                entry.add_integer("at", document.at)
                for text in document.texts:
                    entry.add_text("text", fold(text))
                writer.add_document(entry)

    def remove(self, run_id: str) -> None:
        """Most runs are new, and a deletion would cost a look into each segment at the commit and at each merge."""
        with self._writing() as writer:
            if run_id in self._uncommitted_run_ids or self._index.searcher().doc_freq("run", run_id):
                writer.delete_documents_by_term("run", run_id)

    def commit(self) -> None:
        with self._writing() as writer:
            if self._lost_changes:
                self._lost_changes = False
                raise Unavailable(f"A purge of {self._path} failed, so the latest changes are written again.")
            writer.commit()
            self._index.reload()
            self._uncommitted_run_ids.clear()

    def purge(self, stopping: threading.Event) -> None:
        """A deleted document's words stay in its segment until that is merged."""
        with self._writer_lock:
            self._finish_merges()  # One that began before a deletion would carry it into a new segment.
            if tainted := segments.tainted(self._path):
                with self._borrowing() as writer:
                    segments.provoke_merge(writer, max(tainted.values()))
        while tainted.keys() & segments.tainted(self._path).keys() and segments.is_writing(self._path):
            disk.pause(stopping, 0.05)
        with self._writer_lock:
            if tainted.keys() & segments.tainted(self._path).keys():
                self._finish_merges()
            if tainted.keys() & segments.tainted(self._path).keys():
                self._start_anew(self._index, "could not be merged")
        with self._borrowing() as writer:
            segments.drop_ballast(writer)
            self._index.reload()
            writer.garbage_collect_files()

    def find(
        self,
        phrases: Sequence[Phrase],
        limit: int,
        offset: int = 0,
        runs: Collection[str] | RunFilter | None = None,
        kinds: Collection[str] | None = None,
    ) -> list[Match]:
        run_ids = self._ids_of(runs) if isinstance(runs, RunFilter) else runs
        with self._translating("read from"):
            searcher = self._index.searcher()
            queries = [_query(phrase, searcher) for phrase in phrases]
            if kinds is not None:
                queries.append(Query.term_set_query(_SCHEMA, "kind", list(kinds)))
            if run_ids is None:
                return list(_newest(searcher, queries, limit, offset))
            # A query for very many runs takes longer than sifting the newest matches, which mostly are enough.
            if len(run_ids) > _SIFTED and queries and (found := _sift(searcher, queries, set(run_ids), offset + limit)):
                return found[offset:]
            queries.append(Query.term_set_query(_SCHEMA, "run", list(run_ids)))
            return list(_newest(searcher, queries, limit, offset))

    def narrowed(self, where: RunFilter, sought: Mapping[Phrase, set[str]]) -> RunFilter:
        found = [self._run_ids(phrase) | others for phrase, others in sought.items()]
        return replace(where, ids=list(set.intersection(*found)))

    def _run_ids(self, phrase: Phrase) -> set[str]:
        with self._translating("read from"):
            searcher = self._index.searcher()
            query = _query(phrase, searcher)
            if len(hits := searcher.search(query, _SIFTED, count=False, order_by_field="at").hits) < _SIFTED:
                return {_match(searcher, address).run_id for _, address in hits}
            return {run_id for run_id, found in searcher.terms_with_prefix("run", "", query) if found}

    def _finish_merges(self) -> None:
        with self._borrowing() as writer:
            writer.wait_merging_threads()
            self._writer = None

    @contextmanager
    def _borrowing(self) -> Iterator[tantivy.IndexWriter]:
        """The writer, with its owner's changes committed. If they are lost, the owner's next commit fails."""
        with self._writing() as writer:
            lost_before, self._lost_changes = self._lost_changes, True
            writer.commit()
            self._lost_changes = lost_before
            yield writer

    @contextmanager
    def _writing(self) -> Iterator[tantivy.IndexWriter]:
        with self._writer_lock, self._translating("write to"):
            self._writer = self._writer or self._index.writer(_WRITER_MEMORY, num_threads=1)
            try:
                yield self._writer
            except BaseException:
                self._writer = None  # It is useless after a failure.
                raise

    @contextmanager
    def _translating(self, action: str) -> Iterator[None]:
        """Tantivy reports a failure as a ValueError, or as a panic, which is no Exception."""
        index = self._index
        try:
            yield
        except BaseException as error:
            if disk.is_damage(error):
                self._start_anew(index)
                raise Unavailable(disk.describe_damage(self._path)) from None
            if isinstance(error, ValueError):
                raise Unavailable(disk.describe_failure(action, self._path, error)) from None
            raise

    def _start_anew(self, damaged: tantivy.Index, fault: str = "is damaged") -> None:
        with self._writer_lock:
            if self._index is damaged:
                log.warning("%s %s; rebuilding it from the record.", self._path, fault)
                self._on_loss()
                self._writer = None
                disk.remove(self._path)
                self._index = _open(self._path)


def _open(path: Path) -> tantivy.Index:
    path.mkdir(exist_ok=True)
    index = tantivy.Index(_SCHEMA, str(path))
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    index.register_tokenizer("folded", analyzer.filter(tantivy.Filter.remove_long(LONGEST_WORD_BYTES)).build())
    index.config_reader("manual")
    return index


def _newest(searcher: tantivy.Searcher, queries: list[Query], limit: int, offset: int = 0) -> Iterator[Match]:
    every = queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Must, query) for query in queries])
    hits = searcher.search(every, limit, count=False, order_by_field="at", offset=offset).hits
    return (_match(searcher, address) for _, address in hits)


def _match(searcher: tantivy.Searcher, address: tantivy.DocAddress) -> Match:
    key = searcher.doc(address)["key"][0]
    return Match(key.partition("-")[0], key if "-" in key else None)


def _sift(searcher: tantivy.Searcher, queries: list[Query], run_ids: set[str], wanted: int) -> list[Match]:
    """Empty if the newest matches do not settle it."""
    found, seen = [], 0
    for match in _newest(searcher, queries, _SIFTED):
        seen += 1
        if match.run_id in run_ids:
            found.append(match)
        if len(found) == wanted:
            return found
    return found if seen < _SIFTED else []


def _query(phrase: Phrase, searcher: tantivy.Searcher) -> Query:
    """Built by hand, because Tantivy's parser throws on ordinary text such as `error: timeout`."""
    *leading, last = phrase.words
    if not leading and phrase.prefix:
        return Query.fuzzy_term_query(_SCHEMA, "text", last, distance=0, prefix=True)
    if not leading:
        return Query.term_query(_SCHEMA, "text", last)
    if phrase.prefix and len(searcher.terms_with_prefix("text", last, limit=_MOST_COMPLETIONS)) == _MOST_COMPLETIONS:
        # Tantivy refuses such a phrase, so its last word only has to be somewhere in the same step.
        parts = Phrase(tuple(leading)), Phrase((last,), prefix=True)
        return Query.boolean_query([(Occur.Must, _query(part, searcher)) for part in parts])
    if phrase.prefix:
        return Query.regex_phrase_query(_SCHEMA, "text", [*leading, f"{last}.*"])
    return Query.phrase_query(_SCHEMA, "text", [*leading, last])
