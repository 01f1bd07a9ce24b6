"""Anonymises an export. The runs are redacted into a store of their own and read anew, so no view can miss a value."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from google.protobuf.message import DecodeError
from zstandard import ZstdError

from agent_debugger.debug.export.caveats import caveats_of
from agent_debugger.debug.export.formats import Export, export
from agent_debugger.debug.export.record import chunks_of
from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.timelines import Timelines
from agent_debugger.index.follower import Follower
from agent_debugger.ingest.redaction.choices import rules_for
from agent_debugger.ingest.redaction.chunks import redacted_chunk
from agent_debugger.ingest.redaction.detectors import DETECTORS
from agent_debugger.ingest.redaction.detectors.identities import rules_for_users
from agent_debugger.ingest.redaction.finder import Finder
from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.ingest.redaction.records import redacted
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.model.errors import CannotStart, Conflict, Unavailable
from agent_debugger.model.exports import ExportFormat
from agent_debugger.model.prices import Prices
from agent_debugger.model.steps import Notice
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.protocols import Chunk, Store
from agent_debugger.store.scratch import scratch_folder

_BATCH_BYTES = 8 << 20
_ANONYMISED = Notice(
    "anonymised",
    "Secrets, contact details, card numbers and user ids were replaced by placeholders. "
    "Names and addresses in running text were not.",
)


class Copy(NamedTuple):
    timelines: Timelines
    selection: Selection


class Anonymiser:
    """Each copy has a key of its own, so that its placeholders match those of no other file."""

    def __init__(self, store: Store, redaction: Redaction, prices: Callable[[], Prices], folder: Path) -> None:
        self._store, self._redaction, self._prices, self._folder = store, redaction, prices, folder

    def export(self, selection: Selection, name: str | None, format: ExportFormat, viewer: Path) -> Export:
        with ExitStack() as opened:
            copy = opened.enter_context(self.copy(selection))
            made = export(copy.timelines, copy.selection.named(name), format, viewer)
            content = _closing_after(made.content, opened.pop_all())
        next(content)  # Once begun, it also closes the copy if nobody reads on.
        return replace(made, content=content)

    @contextmanager
    def copy(self, selection: Selection) -> Iterator[Copy]:
        """Raises Unavailable."""
        with self._scratch_store() as scratch:
            self._fill(scratch, selection)
            follower = Follower(scratch)
            follower.start(self._prices())
            try:
                recordings = Recordings(scratch, follower)
                if len(runs := recordings.current(selection.runs)) < len(selection.runs):
                    raise Conflict("One of these runs was just erased, or is damaged. Export the others.")
                gaps = caveats_of(self._store.runs, selection)
                yield Copy(Timelines(recordings), replace(selection.of_copies(runs), caveats=[*gaps, _ANONYMISED]))
            finally:
                follower.stop()

    @contextmanager
    def _scratch_store(self) -> Iterator[Store]:
        with ExitStack() as opened:
            try:
                folder = opened.enter_context(scratch_folder(self._folder))
                store = opened.enter_context(closing(EmbeddedStore(folder)))
            except (OSError, CannotStart) as error:
                raise Unavailable(f"An anonymised export needs room for a copy of its runs. {error}") from error
            yield store

    def _fill(self, scratch: Store, selection: Selection) -> None:
        users = rules_for_users(run.user_id for run in selection.runs if run.user_id)
        own = rules_for([each for each in self._redaction.choices if each not in DETECTORS])
        finder, key = Finder(rules_for(list(DETECTORS)) + own + users), secrets.token_bytes(32)
        for batch in _batches(chunks_of(self._store.journal, selection)):
            redactor, copies = Redactor(finder, key), []
            for chunk in batch:
                with suppress(ZstdError, DecodeError):  # The export says that steps were lost.
                    copies.append(redacted_chunk(redactor, chunk))
            scratch.journal.append(copies)
        redactor = Redactor(finder, key)
        annotations = [
            replace(redacted(redactor, each), author=each.author and redactor.text(each.author, "user.name"))
            for each in selection.annotations(self._store)
        ]
        scratch.annotations.put(annotations)


def _batches(chunks: Iterator[Chunk]) -> Iterator[list[Chunk]]:
    batch, size = [], 0
    for chunk in chunks:
        batch.append(chunk)
        if (size := size + chunk.raw_size) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _closing_after(content: Iterator[bytes], opened: ExitStack) -> Iterator[bytes]:
    with opened:
        yield b""
        yield from content
