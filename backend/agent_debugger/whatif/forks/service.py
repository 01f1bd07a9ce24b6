"""Starts, follows, answers and cancels forks. Their jobs share one event loop, on a thread of its own."""

import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, NamedTuple

import anyio
import msgspec
from anyio.from_thread import BlockingPortal, start_blocking_portal

from agent_debugger.ingest.writer import Writer
from agent_debugger.model import as_written
from agent_debugger.model.errors import Conflict, Invalid, NotFound, Unavailable
from agent_debugger.model.fork_requests import MAX_CONCURRENCY, SuppliedResult
from agent_debugger.model.forks import Fork, PendingCall
from agent_debugger.whatif.forks import standing
from agent_debugger.whatif.forks.edits.tool_results import output_of
from agent_debugger.whatif.forks.job import Job, Means, Resumption
from agent_debugger.whatif.forks.leftovers import close_unattended
from agent_debugger.whatif.forks.plan import Outlets, Plan, plan_fork
from agent_debugger.whatif.forks.requests import fork_request
from agent_debugger.whatif.recording.reading import Library

MAX_RUNNING_FORKS = 20

_CANCEL_PATIENCE_SECONDS = 20
_MOVED = "The fork was stopped, since the URL of the model or of the tool webhook was changed while it ran."


class _Running(NamedTuple):
    job: Job
    end: "Future[None]"


class ForkService:
    def __init__(self, library: Library, writer: Writer, outlets: Outlets) -> None:
        """Closes the forks that a crash cut off."""
        self._library, self._writer, self._outlets = library, writer, outlets
        self._store = library.recordings.store.forks
        self._running: dict[str, _Running] = {}
        # Why the end of each of these could not be stored. The next start closes them.
        self._unsaved: dict[str, str] = {}
        self._lock = threading.Lock()
        self._opened = ExitStack()
        self._peers = library.recordings.store.peers
        self.close_leftovers()

    def close_leftovers(self) -> None:
        """Of this backend before it started, or of another that has died."""
        with self._lock:
            attended = self._running.keys() | self._unsaved.keys()
            for fork in (standing.restored(kept) for kept in self._store.running() if kept.id not in attended):
                close_unattended(fork, self._library.recordings, self._writer, "failed", standing.RESTARTED)

    def start(self, plan: Plan, request: Any) -> Fork:
        """`request` is the body that the plan was made from."""
        with self._lock:
            return self._launch(plan, plan.new_fork(), Resumption(request))

    def get(self, fork_id: str) -> Fork:
        if running := self._running.get(fork_id):
            fork = standing.restored(self._portal.call(running.job.snapshot))
            if fork.status == "running":
                return fork
            running.end.exception()  # It is told to have ended only once that is on disk.
        if not (kept := self._store.get(fork_id)):
            raise NotFound(f"There is no fork {fork_id[:80]!r}. GET /api/runs/{{id}}/forks lists those of a run.")
        fork = standing.restored(kept)
        if kept.is_running and fork_id in self._unsaved:
            standing.conclude(fork, "failed", self._unsaved[fork_id])
        return fork

    def of(self, run_id: str, offset: int, limit: int) -> list[Fork]:
        found = self._store.of(run_id, offset, limit)
        return [self.get(kept.id) if kept.is_running else standing.restored(kept) for kept in found]

    def supply(self, fork_id: str, given: SuppliedResult) -> Fork:
        output = output_of(given)
        with self._lock:
            call = _pending(self.get(fork_id), given.id)
            running = self._running.get(fork_id)
            if running and self._portal.call(running.job.supply, call.id, output):
                return self.get(fork_id)
            if running:
                running.end.exception()
            fork = self.get(fork_id)
            _pending(fork, call.id)  # Refuses if the job has ended the fork meanwhile.
            if fork.status == "running":
                raise Unavailable("Another backend is running this fork. Retry once it only waits for tool results.")
            decoder = msgspec.json.Decoder(Resumption, float_hook=as_written.number)
            resumption = decoder.decode(self._store.resumption(fork_id) or b"")
            resumption.supplied[call.id] = output
            plan = plan_fork(self._library, fork.step_id, fork_request(resumption.request), self._outlets)
            return self._launch(plan, fork, resumption)

    def cancel(self, fork_id: str) -> Fork:
        """Returns once nothing more will be sent. A fork that is over stays as it is."""
        if self._peers.may_come and fork_id not in self._running:
            self._cancel_elsewhere(fork_id)
        with self._lock:
            self.stop(fork_id)
            if (fork := self.get(fork_id)).status == "needs_tool_result":
                close_unattended(fork, self._library.recordings, self._writer, "cancelled", standing.CANCELLED)
            return fork

    def stop(self, fork_id: str) -> None:
        """Cancels it if this backend runs it."""
        if running := self._running.get(fork_id):
            self._portal.call(running.job.stop, "cancelled", standing.CANCELLED)
            running.end.exception()

    def follow_settings(self) -> None:
        """Nothing more goes to a URL that the admin has taken away."""
        model_url, webhook = None, self._outlets.tool_webhook()
        with suppress(Invalid):
            model_url = self._outlets.model().url
        with self._lock:
            for job, end in list(self._running.values()):
                if job.model_url != model_url or job.webhook_url not in (None, webhook and webhook.url):
                    self._portal.call(job.stop, "cancelled", _MOVED)
                    end.exception()

    def close(self) -> None:
        with self._lock:
            running = list(self._running.values())
            for each in running:
                self._portal.call(each.job.stop, "failed", standing.RESTARTED)
            for each in running:
                each.end.exception()
            self._opened.close()

    def _cancel_elsewhere(self, fork_id: str) -> None:
        if self.get(fork_id).status == "running":
            self._peers.tell("cancel", [fork_id])
        deadline = time.monotonic() + _CANCEL_PATIENCE_SECONDS
        while self.get(fork_id).status == "running":
            if time.monotonic() > deadline:
                raise Unavailable("The backend that runs this fork does not answer. Retry in a moment.")
            time.sleep(0.1)
            self.close_leftovers()

    def _launch(self, plan: Plan, fork: Fork, resumption: Resumption) -> Fork:
        if len(self._running) >= MAX_RUNNING_FORKS:
            raise Conflict(f"{MAX_RUNNING_FORKS} forks are running. Wait for one to end, or cancel one.")
        means = Means(self._store, self._writer, self._outlets.model(), self._outlets.prices)
        fork.status, fork.reason, fork.effect = "running", None, None
        for arm in fork.arms:
            arm.effect = None
        job = Job(plan, fork, resumption, means)
        self._store.put(first := job.snapshot())
        running = self._running[fork.id] = _Running(job, self._portal.start_task_soon(job.run, self._slots))
        running.end.add_done_callback(lambda _: self._forget(running))
        return standing.restored(first)

    def _forget(self, running: _Running) -> None:
        """The fork may have gone on in another job already."""
        if error := running.end.exception():
            self._unsaved[running.job.fork.id] = f"The fork's end could not be stored. {error}"
        with suppress(KeyError):
            if self._running[running.job.fork.id] is running:
                del self._running[running.job.fork.id]

    @cached_property
    def _portal(self) -> BlockingPortal:
        return self._opened.enter_context(start_blocking_portal())

    @cached_property
    def _slots(self) -> anyio.Semaphore:
        return self._portal.call(anyio.Semaphore, MAX_CONCURRENCY)


def _pending(fork: Fork, call_id: str | None) -> PendingCall:
    if not fork.pending:
        raise Conflict(f"This fork waits for no tool result; its status is {fork.status}.")
    if call_id is None and len(fork.pending) == 1:
        return fork.pending[0]
    if call := next((call for call in fork.pending if call.id == call_id), None):
        return call
    choices = ", ".join(f"{call.id} ({call.name[:40]})" for call in fork.pending[:10])
    raise Invalid(f"`id` must be that of a call in the fork's `pending`: {choices}.")
