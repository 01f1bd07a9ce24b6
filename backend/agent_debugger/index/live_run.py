"""What the indexer remembers of a run, so that a new chunk costs only its own spans."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agent_debugger.dialects.reader import read_span
from agent_debugger.dialects.scores import scores_in
from agent_debugger.index.assembly import assemble
from agent_debugger.index.echoes import may_be_echo
from agent_debugger.index.facts import Facts, facts_of
from agent_debugger.index.notes import Note, fold_notes
from agent_debugger.index.run_record import OpenChunk, RunRecord
from agent_debugger.index.search_text import NewText, run_text
from agent_debugger.index.traits import traits_of
from agent_debugger.model.ids import step_id
from agent_debugger.model.prices import Prices
from agent_debugger.model.runs import Run
from agent_debugger.model.search import Document
from agent_debugger.model.spans import Span
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Notice, SpanAddress, StepRow
from agent_debugger.model.times import LATEST_NS, from_ns, to_ns
from agent_debugger.store.protocols import RunVersion

_READ_TOGETHER_BYTES = 16 << 20
_STAGED_SPANS = 64
_ALWAYS_ASSEMBLED_SPANS = 2000
_DAMAGED = Notice("record_damaged", "Part of this run is damaged on disk. Restore record.sqlite from a backup.")


@dataclass
class SearchChanges:
    """Applied in the order of the fields."""

    removed_run_ids: list[str] = field(default_factory=list)
    added: list[Document] = field(default_factory=list)
    replaced: list[Document] = field(default_factory=list)


class LiveRun:
    """Nothing here is precious: a run that was forgotten is read again from the journal."""

    def __init__(self, run_id: str, prices: Prices) -> None:
        self.run_id = run_id
        self.touched_at = time.monotonic()
        self.finished = self.is_put_off = False
        self.spans: dict[str, Facts] = {}
        self._prices = prices
        self._chunk_ids: set[str] = set()
        self._addresses: dict[str, list[str]] = {}
        self._notes: list[Note] = []
        self._scores: dict[str, list[Score]] = {}
        self._damaged = False
        self._received_at = 0
        self._due_at = 0.0
        self._new_text = NewText()
        self._run_text: list[str] = []
        self._written: dict[str, StepRow] | None = None

    @property
    def is_due(self) -> bool:
        """A large run's assembly waits until it would take a fifth of the time at most."""
        return len(self.spans) < _ALWAYS_ASSEMBLED_SPANS or time.monotonic() >= self._due_at

    def take(self, record: RunRecord, chunk_ids: Sequence[str], search: SearchChanges) -> None:
        self.touched_at = time.monotonic()
        unread = [each for each in chunk_ids if each not in self._chunk_ids]
        for chunks in _in_portions(record.chunks(unread)):
            touched = {span_id: None for chunk in chunks for span_id in self._register(chunk)}
            addresses = [SpanAddress(span_id, self._addresses[span_id].copy()) for span_id in touched]
            found = [(span, address) for address in addresses if (span := record.span(address, sized=True))]
            # By end, so that a message belongs to the call that first saw it and not to a wrapper that repeats it.
            found.sort(key=lambda pair: pair[0].end or pair[0].start)
            for start in range(0, len(found), _STAGED_SPANS):
                self._take_spans(found[start : start + _STAGED_SPANS], search)

    def version(self, search: SearchChanges) -> RunVersion | None:
        """What changed since the last version. None while there is nothing to show, as with logs alone."""
        notes, received_at = fold_notes(self._notes), from_ns(self._received_at)
        if not received_at or not (self.spans or notes or self._damaged):
            return None
        began = time.monotonic()
        run, rows = assemble(self.run_id, self.spans, notes, received_at)
        self._due_at = time.monotonic() + 4 * (time.monotonic() - began)
        if self._damaged:
            run.warnings.append(_DAMAGED)
        if notes or notes.edits:
            self._index_run_text(run, search)

        before, written = self._written, {row.step.id: row for row in rows}
        # An echo is written again by another hand, so what is stored of one is not known here.
        self._written = None if may_be_echo(run, rows) else written
        self.finished = run.status != "running"
        traits = traits_of(run, [row.step for row in rows], self.spans.values())
        if before is None:
            return RunVersion(run, rows, [], whole=True, traits=traits)
        changed = [row for row in rows if before.get(row.step.id) != row]
        return RunVersion(run, changed, list(before.keys() - written.keys()), whole=False, traits=traits)

    def scores(self) -> list[Score]:
        """One that names a model call of another run is of that run."""
        own = {span.response_id for span in self.spans.values()} if self._scores else set()
        return [
            Score(each.name, each.value, self.run_id, None if each.response_id in own else each.response_id)
            for scores in self._scores.values()
            for each in scores
        ]

    def _register(self, chunk: OpenChunk) -> list[str]:
        """Gives the ids of the spans that the chunk says something about."""
        self._chunk_ids.add(chunk.id)
        self._notes += chunk.notes
        self._damaged |= chunk.damaged
        span_ids = list(chunk.spans | chunk.logs)
        for span_id in span_ids:
            self._addresses.setdefault(span_id, []).append(chunk.id)
        # A person's edit is no sign of life.
        if span_ids or chunk.damaged or any(note.kind != "edit" for note in chunk.notes):
            self._received_at = max(self._received_at, chunk.received_at)
        return span_ids

    def _take_spans(self, found: list[tuple[Span, SpanAddress]], search: SearchChanges) -> None:
        """One stage at a time over all of them, which is quicker than all stages for each span."""
        read = []
        for span, address in found:
            if scores := scores_in(span):
                self._scores[span.id] = scores
            reading = read_span(span)
            if span.name or not span.from_logs or reading.kind != "other":
                read.append((span, reading, address))
        all_facts = [facts_of(span, reading, address, self._prices) for span, reading, address in read]
        for (span, reading, _), facts in zip(read, all_facts, strict=True):
            texts = self._new_text.of(span, reading)
            at = facts.placed_at if span.start else min(self._received_at + facts.placed_at, LATEST_NS)
            document = Document(self.run_id, step_id(self.run_id, span.id), facts.kind, at, texts)
            (search.replaced if span.id in self.spans else search.added).append(document)
            self.spans[span.id] = facts

    def _index_run_text(self, run: Run, search: SearchChanges) -> None:
        if (texts := run_text(run)) != self._run_text:
            self._run_text = texts
            search.replaced.append(Document(run.id, None, "run", to_ns(run.started_at or run.received_at), texts))


def _in_portions(chunks: Iterator[OpenChunk]) -> Iterator[list[OpenChunk]]:
    """A run may be far larger than memory."""
    portion, size = [], 0
    for chunk in chunks:
        portion.append(chunk)
        size += chunk.size
        if size > _READ_TOGETHER_BYTES:
            yield portion
            portion, size = [], 0
    yield portion
