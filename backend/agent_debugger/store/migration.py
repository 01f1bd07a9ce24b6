"""Copies the record of a data directory to ClickHouse. It writes only what differs, so it can be run again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from agent_debugger.model.annotations import Annotation, AnnotationFilter
from agent_debugger.model.audit import AuditEntry, AuditFilter
from agent_debugger.model.errors import CannotStart
from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.clickhouse.store import ClickhouseStore
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.protocols import Holding, Store, StoredFork

Item = TypeVar("Item")

_BATCH_RUNS = 500
_BATCH_BYTES = 16 << 20
# Of a run that is larger than a batch.
_BATCH_CHUNKS = 128
_PAGE = 5000
_MIGRATED = "migrated"
_HAS_CHANGED = "It was migrated to before, and its {} now differ from the data directory's. Name an empty database."
_HOLDS_MORE = (
    "It holds {} that the data directory lacks. Name an empty database, or add runs with `export` and `import`."
)


@dataclass
class Migrated:
    """All that is now the same in both. `chunks_copied` are those that were not there yet."""

    runs: int = 0
    spans: int = 0
    chunks_copied: int = 0
    annotations: int = 0
    forks: int = 0


class Migration:
    """Everything is read back from ClickHouse and compared. Its methods raise CannotStart or Unavailable."""

    def __init__(self, source: EmbeddedStore, target: ClickhouseStore) -> None:
        self._source, self._target = source, target
        self._holdings = source.journal.holdings()
        self.stored_bytes = sum(each.size for each in self._holdings.values())
        self.result = Migrated(runs=len(self._holdings.keys() - {NO_RUN}))
        # Writing again would then undo what was erased or revoked since.
        self._only_compares = _MIGRATED in target.notes.read()
        if target.peers.others():
            raise CannotStart("A backend is using it. Stop them all, or wait ten seconds for one that was killed.")
        if target.journal.sizes().keys() - self._holdings.keys():
            raise CannotStart(_HOLDS_MORE.format("runs"))

    def copy_runs(self, on_progress: Callable[[int], None]) -> None:
        """`on_progress` gets how many of the `stored_bytes` are done."""
        done = 0
        for batch in _batches(self._holdings):
            ids, known = (store.journal.chunk_ids_of(batch) for store in (self._source, self._target))
            if any(set(each) - set(ids[run_id]) for run_id, each in known.items()):
                raise CannotStart(_HOLDS_MORE.format("spans or logs"))
            for piece in _pieces(ids):
                self._copy_chunks(piece)
            on_progress(done := done + sum(self._holdings[run_id].size for run_id in batch))

    def copy_the_rest(self) -> None:
        source, target, result = self._source, self._target, self.result
        result.annotations = self._copy("annotations", _annotations_in, target.annotations.put)
        result.forks = self._copy("forks", _forks_in, partial(_put_forks, target))
        if self._only_compares:
            return
        for page in _audit_in(source):
            target.audit.append(page)
        _check_audit(source, target)
        for run_id, sentences in source.narrations.all().items():
            target.narrations.put(run_id, sentences)
            _check("narrations", target.narrations.get(run_id, sentences) == sentences)
        for run_id, until in source.journal.bars().items():
            target.journal.bar([run_id], until)
        # A backend that has been started on the empty store has left settings of its own, under another key.
        settings = source.settings.read()
        target.settings.write(dict.fromkeys(target.settings.read()) | settings)
        _check("settings", target.settings.read() == settings)
        target.notes.write({_MIGRATED: "1"})

    def _copy_chunks(self, ids: dict[str, list[str]]) -> None:
        journal, wanted = self._target.journal, self._source.journal.chunks_of(ids)
        there = {(each.run_id, each.id): each for each in journal.chunks_of(ids)}
        if missing := [each for each in wanted if there.get((each.run_id, each.id)) != each]:
            self._refuse_if_migrated("runs")
            journal.take_over(missing, {run_id: self._holdings[run_id].stored_at for run_id in ids})
            there = {(each.run_id, each.id): each for each in journal.chunks_of(ids)}
        _check("spans", all(there.get((each.run_id, each.id)) == each for each in wanted))
        self.result.chunks_copied += len(missing)
        self.result.spans += sum(each.spans for each in wanted)

    def _copy(self, what: str, read: Callable[[Store], dict[str, Item]], write: Callable[[list[Item]], None]) -> int:
        wanted, there = read(self._source), read(self._target)
        if there.keys() - wanted.keys():
            raise CannotStart(_HOLDS_MORE.format(what))
        if missing := [item for key, item in wanted.items() if there.get(key) != item]:
            self._refuse_if_migrated(what)
            write(missing)
            _check(what, read(self._target) == wanted)
        return len(wanted)

    def _refuse_if_migrated(self, what: str) -> None:
        if self._only_compares:
            raise CannotStart(_HAS_CHANGED.format(what))


def _batches(holdings: dict[str, Holding]) -> Iterator[list[str]]:
    """Oldest first, so that ClickHouse's parts are in order of age and retention rewrites few of them."""
    batch: list[str] = []
    size = 0
    for run_id in sorted(holdings, key=lambda run_id: holdings[run_id].stored_at):
        if batch and (len(batch) == _BATCH_RUNS or size + holdings[run_id].size > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(run_id)
        size += holdings[run_id].size
    if batch:
        yield batch


def _pieces(ids: dict[str, list[str]]) -> Iterator[dict[str, list[str]]]:
    if len(ids) > 1:
        yield ids
        return
    for run_id, each in ids.items():
        yield from ({run_id: each[start : start + _BATCH_CHUNKS]} for start in range(0, len(each), _BATCH_CHUNKS))


def _annotations_in(store: Store) -> dict[str, Annotation]:
    pages = [store.annotations.page(AnnotationFilter(), _PAGE)]
    while cursor := pages[-1].next_cursor:
        pages.append(store.annotations.page(AnnotationFilter(), _PAGE, cursor))
    return {each.id: each for page in pages for each in page.annotations}


def _forks_in(store: Store) -> dict[str, tuple[StoredFork, bytes | None]]:
    return {fork.id: (fork, store.forks.resumption(fork.id)) for fork in store.forks.mentioning("")}


def _put_forks(store: Store, forks: list[tuple[StoredFork, bytes | None]]) -> None:
    for fork, resumption in forks:
        store.forks.put(fork, resumption)


def _audit_in(store: Store) -> Iterator[list[AuditEntry]]:
    page = store.audit.page(AuditFilter(), _PAGE)
    yield page.entries
    while page.next_cursor:
        page = store.audit.page(AuditFilter(), _PAGE, page.next_cursor)
        yield page.entries


def _check_audit(source: Store, target: Store) -> None:
    """Both are in one order, and the target may have entries of its own between them."""
    there = (entry for page in _audit_in(target) for entry in page)
    _check("audit entries", all(entry in there for page in _audit_in(source) for entry in page))


def _check(what: str, is_same: bool) -> None:
    if not is_same:
        raise CannotStart(f"The {what} that were read back differ from the data directory's. Run the command again.")
