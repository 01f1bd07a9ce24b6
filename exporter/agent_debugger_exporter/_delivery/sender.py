"""Empties the spool into the server. It sends any process's files, and removes one only once it is acknowledged."""

import time
from collections import deque
from contextlib import ExitStack

from agent_debugger_exporter._delivery import timing
from agent_debugger_exporter._delivery.batches import BATCH_BYTES, KINDS, RECORDED, Batch
from agent_debugger_exporter._delivery.connection import Connection, Refused, Unsendable
from agent_debugger_exporter._delivery.report import Report
from agent_debugger_exporter._delivery.routes import Receipt, Routes
from agent_debugger_exporter._delivery.spool import Entry, Spool

# Each stays open while it is being sent.
_FILES_AT_ONCE = 32
# A single item past this may be one that an earlier process had refused.
_BULKY_BYTES = 1_000_000
_TOO_LARGE = "A step was refused as too large. It stays in the agent's spool until it gets through."


class Sender:
    def __init__(self, spool: Spool, connection: Connection, report: Report) -> None:
        self._spool = spool
        self._connection = connection
        self._report = report
        self._routes = Routes(connection, report, spool.folder.path)
        self._request_bytes = BATCH_BYTES
        self._held_until: dict[str, float] = {}

    def drain(self) -> bool:
        """Tries each file that is there now. False if some need another round. Raises NotSent."""
        now = time.monotonic()
        self._held_until = {name: until for name, until in self._held_until.items() if until > now}
        entries = [entry for entry in self._spool.entries() if entry.name not in self._held_until]
        # Bulky ones go last and one a round, or they could use up the whole life of each short process.
        bulky = [entry for entry in entries if _is_bulky(entry)]
        left = bulky[1:]
        for kind in KINDS:
            left += self._send_all(deque(entry for entry in entries if entry.kind == kind and not _is_bulky(entry)))
        left += self._send_all(deque(bulky[:1]))
        if not left:
            self._request_bytes = min(self._request_bytes * 2, BATCH_BYTES)
            self._report.problem = self._report.problem if self._held_until else None
        return not left

    def _send_all(self, waiting: deque[Entry]) -> list[Entry]:
        """Gives those that need another round."""
        left: list[Entry] = []
        while waiting:
            with ExitStack() as claims:
                if claimed := self._claim(waiting, claims, left):
                    left += self._send(claimed)
        return left

    def _claim(self, waiting: deque[Entry], claims: ExitStack, left: list[Entry]) -> dict[Entry, Batch]:
        """As many as make one request."""
        claimed: dict[Entry, Batch] = {}
        room = self._request_bytes
        for _ in range(_FILES_AT_ONCE):
            if not waiting or (claimed and waiting[0].raw_bytes > room):
                break
            entry = waiting.popleft()
            try:
                batch = self._spool.claim(entry, claims)
            except OSError as error:
                self._hold(entry, "unreadable", f"It cannot be read ({error}).")
                continue
            if batch:
                claimed[entry] = batch
                room -= entry.raw_bytes
            else:
                left.append(entry)
        return claimed

    def _send(self, claimed: dict[Entry, Batch]) -> list[Entry]:
        batches = list(claimed.values())
        batch = Batch(batches[0].kind, sum(each.size for each in batches), b"".join(each.body for each in batches))
        if not self._connection.is_ours():
            self._report.once(
                "foreign",
                f"{self._connection.destination.url}, from the OTEL_* variables, is not an agent-debugger server. "
                "It gets finished spans only. For live steps, set AGENT_DEBUGGER_URL to the server's own URL.",
            )
        if batch.kind in RECORDED or self._takes_pending():
            try:
                self._count(batch, self._routes.send(batch))
            except Refused as refusal:
                return self._after_refusal(claimed, refusal)
        for entry in claimed:
            self._remove(entry)
        return []

    def _takes_pending(self) -> bool:
        if not self._connection.is_ours():
            return False
        if is_collector := self._connection.is_collector():
            url = self._connection.destination.url
            self._report.once("collector", f"{url} is a Collector. For live steps, name the server's own URL.")
        return not is_collector

    def _count(self, batch: Batch, receipt: Receipt) -> None:
        rejected = max(min(receipt.rejected, batch.recorded), 0)
        self._report.sent += batch.recorded - rejected
        if rejected:
            self._report.drop(rejected, f"The server rejected them: {receipt.reason}")
        elif receipt.reason and batch.recorded:
            self._report.once("remark", f"the server says: {receipt.reason}")

    def _after_refusal(self, claimed: dict[Entry, Batch], refusal: Refused) -> list[Entry]:
        """Narrows the request down to the item at fault, which stays in the spool."""
        if len(claimed) > 1 and not isinstance(refusal, Unsendable):
            self._request_bytes = sum(entry.raw_bytes for entry in claimed) // 2
            return list(claimed)
        for entry, batch in claimed.items():
            if batch.size > 1 and not isinstance(refusal, Unsendable):
                for half in batch.halves():
                    self._spool.put(half, entry.at)
                self._request_bytes = min(self._request_bytes, entry.raw_bytes // 2)
                self._remove(entry)
                return [entry]
            if not batch.recorded:
                self._remove(entry)
                continue
            self._hold(entry, refusal.topic, str(refusal))
            if refusal.topic == "413":
                self._spool.note_gap(batch.trace_ids(), _TOO_LARGE)
                return [entry]
        return []

    def _hold(self, entry: Entry, topic: str, reason: str) -> None:
        self._held_until[entry.name] = time.monotonic() + timing.RETRY_HELD
        self._report.problem = reason
        self._report.once(
            f"held {topic}",
            f"{entry.raw_bytes:,} bytes of {entry.kind} were refused, and stay in {self._spool.folder.path}. {reason}",
        )

    def _remove(self, entry: Entry) -> None:
        """One that cannot be removed, as on a disk gone read-only, must not be sent over and over."""
        if not self._spool.remove(entry):
            self._held_until[entry.name] = time.monotonic() + timing.RETRY_HELD


def _is_bulky(entry: Entry) -> bool:
    return entry.recorded == 1 and entry.raw_bytes > _BULKY_BYTES
