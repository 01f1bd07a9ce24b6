"""Keeps batches until the server has them: one gzipped OTLP request in each file, in a folder for each server."""

import gzip
import hashlib
import os
import re
import threading
import time
import zlib
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from agent_debugger_exporter._delivery.batches import KINDS, RECORDED, Batch, Kind, gap_warnings, packed
from agent_debugger_exporter._delivery.report import Report
from agent_debugger_exporter._delivery.shelves import Folder, Memory
from agent_debugger_exporter._settings import address

MEMORY_BYTES = 64 << 20

_NAME = re.compile(rf"(\d{{20}})-[0-9a-f]+-(\d+)-(\d+)-(\d+)\.({'|'.join(KINDS)})\.gz")
_BLOCK_BYTES = 4096
_FULL = "The spool was full. Start the server sooner, or raise AGENT_SPOOL_MAX_SIZE."
_TORN = "A spool file was damaged, as by a power cut."


class Entry(NamedTuple):
    """A file's name says all this, so that listing the spool opens nothing."""

    name: str
    at: int
    size: int
    raw_bytes: int
    stored_bytes: int
    kind: Kind
    shelf: Folder | Memory

    @property
    def recorded(self) -> int:
        return self.size if self.kind in RECORDED else 0

    @property
    def weight(self) -> int:
        return max(self.stored_bytes, _BLOCK_BYTES)


def folder_for(root: Path, url: str) -> Path:
    (host, port), parts = address(url), urlsplit(url)
    digest = hashlib.sha256(f"{parts.scheme}://{host}:{port}{parts.path}".encode(errors="replace")).hexdigest()
    return root / f"{re.sub('[^a-z0-9.-]', '_', host)[:60]}-{port}-{digest[:12]}"


class Spool:
    def __init__(self, folder: Path, limit: int, report: Report) -> None:
        self.folder, self.memory = Folder(folder), Memory()
        self._limits = {self.folder: limit, self.memory: min(limit, MEMORY_BYTES)}
        # What may be written before the size is looked at again. Other processes write too, so it is a small share.
        self._allowance = dict.fromkeys(self._limits, 0)
        self._report = report
        self._trimming = threading.Lock()

    def put(self, batch: Batch, at: int | None = None, is_hurried: bool = False) -> None:
        entry = self._store(batch, at, is_hurried)
        self._allowance[entry.shelf] -= entry.weight
        if self._allowance[entry.shelf] < 0:
            with self._trimming:
                self._trim(entry.shelf)

    def entries(self) -> list[Entry]:
        """Oldest first."""
        return sorted(_listed(self.folder) + _listed(self.memory), key=lambda entry: entry.name)

    def claim(self, entry: Entry, claims: ExitStack) -> Batch | None:
        """None if it is gone, damaged or being sent by another process."""
        content = entry.shelf.claim(entry.name, claims)
        batch = None if content is None else _unpacked(entry, content)
        if content is not None and batch is None and self.remove(entry) and entry.recorded:
            self._report.drop(entry.recorded, _TORN)
        return batch

    def remove(self, entry: Entry) -> bool:
        return entry.shelf.remove(entry.name)

    def note_gap(self, trace_ids: Collection[bytes], reason: str) -> None:
        if trace_ids:
            self.put(gap_warnings(trace_ids, reason))

    def _store(self, batch: Batch, at: int | None = None, is_hurried: bool = False) -> Entry:
        content, at = packed(batch.body, is_hurried), at or time.time_ns()
        name = f"{at:020}-{os.urandom(6).hex()}-{batch.size}-{len(batch.body)}-{len(content)}.{batch.kind}.gz"
        shelf: Folder | Memory = self.folder
        try:
            shelf.put(name, content)
        except OSError as error:
            shelf = self.memory
            shelf.put(name, content)
            self._report.once(
                "memory",
                f"cannot write to the spool {self.folder.path} ({error.strerror or error}). Spans wait in memory, and "
                "are lost if the process ends before they are sent. Set AGENT_SPOOL_DIR to a writable folder.",
            )
        return Entry(name, at, batch.size, len(batch.body), len(content), batch.kind, shelf)

    def _trim(self, shelf: Folder | Memory) -> None:
        """The oldest go first, and leave warnings for their runs, which go last."""
        limit, entries = self._limits[shelf], _listed(shelf)
        self._allowance[shelf] = allowance = limit // 50
        self.folder.sweep()
        gaps = sum(entry.weight for entry in entries if entry.kind == "gaps")
        spares_gaps = gaps <= max(limit // 10, 2 * _BLOCK_BYTES)
        # One that can never fit must not push out all the others first.
        entries.sort(key=lambda entry: (entry.weight <= limit, spares_gaps and entry.kind == "gaps", entry.name))
        excess = sum(entry.weight for entry in entries) + allowance - limit
        cut_runs: set[bytes] = set()
        for entry in entries:
            if excess + (_BLOCK_BYTES + 20 * len(cut_runs) if cut_runs else 0) <= 0:
                break
            excess -= entry.weight
            cut_runs |= self._evict(entry)
        if cut_runs:
            self._store(gap_warnings(cut_runs, _FULL))

    def _evict(self, entry: Entry) -> set[bytes]:
        """Gives the runs that lose something by it."""
        try:
            batch = _unpacked(entry, entry.shelf.read(entry.name))
        except OSError:
            batch = None
        if not self.remove(entry) or not entry.recorded:
            return set()
        self._report.drop(entry.recorded, _FULL)
        return batch.trace_ids() if batch else set()


def _listed(shelf: Folder | Memory) -> list[Entry]:
    matches = filter(None, map(_NAME.fullmatch, shelf.names()))
    return [Entry(m[0], int(m[1]), int(m[2]), int(m[3]), int(m[4]), cast(Kind, m[5]), shelf) for m in matches]


def _unpacked(entry: Entry, content: bytes) -> Batch | None:
    try:
        body = gzip.decompress(content)
    except (OSError, EOFError, zlib.error):
        return None
    return Batch(entry.kind, entry.size, body) if len(body) == entry.raw_bytes else None
