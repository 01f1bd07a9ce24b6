"""Runs a fork's samples, a few at a time, until each is over or waits for a tool result."""

import logging
import re
import time
from dataclasses import dataclass
from typing import Any

import anyio
from anyio import to_thread
from msgspec import Struct

from agent_debugger.debug.model_client import Endpoint, ModelFailure, connect
from agent_debugger.ingest.writer import Writer
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.forks import Fork, ForkStatus
from agent_debugger.model.json_values import dumps
from agent_debugger.model.native import RunHalt
from agent_debugger.model.prices import Prices
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Forks, StoredFork
from agent_debugger.whatif.asking import DEFAULT_TIMEOUT_SECONDS, Asker
from agent_debugger.whatif.budget import Budget, OverBudget
from agent_debugger.whatif.forks import endings, standing
from agent_debugger.whatif.forks.checks import Conduct
from agent_debugger.whatif.forks.edits.tool_results import Output
from agent_debugger.whatif.forks.plan import Plan
from agent_debugger.whatif.forks.runs.writing import Cursor, RunWriter
from agent_debugger.whatif.forks.sample import Loop, State

log = logging.getLogger(__name__)

DEFAULT_CONCURRENCY = 4

_SAVE_SECONDS = 1.0
# Statuses that speak of one request. Any other failure would meet every sample.
_OF_ONE_REQUEST = (400, 413, 422)
_NO_SUCH_MODEL = re.compile("(unknown|invalid|not a valid) model|model.* (not found|not exist)", re.IGNORECASE)
_FAULT = "This is a fault in agent-debugger. The server's log has the details."


class Resumption(Struct):
    """`request` is the fork's own. `waiting` has the samples that wait, by their place."""

    request: Any
    waiting: dict[int, State] = {}
    supplied: dict[str, Output] = {}


@dataclass
class Means:
    forks: Forks
    writer: Writer
    endpoint: Endpoint
    prices: Prices


class Job:
    """Once it runs, it is touched only from its event loop."""

    def __init__(self, plan: Plan, fork: Fork, resumption: Resumption, means: Means) -> None:
        self.fork = fork
        self.model_url, self.webhook_url = means.endpoint.url, plan.webhook.url if plan.webhook else None
        self._plan, self._resumption, self._means = plan, resumption, means
        spent, is_estimated = fork.progress.spent_usd, fork.progress.spent_is_estimated
        self._budget = Budget(fork.estimate.max_cost_usd, means.prices, spent, is_estimated)
        self._budget.expect_answers_of(fork.estimate.output_tokens // fork.estimate.model_calls)
        self._asker: Asker | None = None
        self._scope: anyio.CancelScope | None = None
        self._stopped: tuple[ForkStatus, str] | None = None
        self._is_closing = False
        self._save_at = 0.0

    def snapshot(self) -> StoredFork:
        progress, supplied = self.fork.progress, self._resumption.supplied
        progress.spent_usd, progress.spent_is_estimated = self._budget.spent, self._budget.is_estimated
        progress.retry_at = self._asker.retry_at if self._asker and not self._is_closing else None
        pending = (call for state in self._resumption.waiting.values() for call in state.pending)
        standing.sum_up(self.fork, [call for call in pending if call.id not in supplied])
        return standing.stored(self._means.writer.redaction.record(self.fork))

    def supply(self, call_id: str, output: Output) -> bool:
        """False if it comes too late for this job."""
        if not self._is_closing:
            self._resumption.supplied[call_id] = output
        return not self._is_closing

    def stop(self, status: ForkStatus, reason: str, at_once: bool = True) -> None:
        """Otherwise the calls in flight, which are paid for, are awaited."""
        if self._is_closing:
            return
        self._stopped = self._stopped or (status, reason)
        if at_once and self._scope:
            self._scope.cancel()

    async def run(self, slots: anyio.Semaphore) -> None:
        try:
            with anyio.CancelScope() as self._scope:
                await self._run_samples(slots)
        except (ModelFailure, Unavailable) as error:
            self.stop("failed", str(error))
        except Exception:
            log.exception("Fork %s failed.", self.fork.id)
            self.stop("failed", _FAULT)
        self._is_closing = True
        await to_thread.run_sync(self._close_waiting_runs)
        self.snapshot()
        standing.conclude(self.fork, *(self._stopped or ()))
        await to_thread.run_sync(self._save_end, self.snapshot())

    def _save_end(self, last: StoredFork) -> None:
        waits = self.fork.status == "needs_tool_result"
        self._means.forks.put(last, dumps(self._means.writer.redaction.record(self._resumption)) if waits else None)

    async def _run_samples(self, slots: anyio.Semaphore) -> None:
        trial = self._plan.trial
        turns = anyio.Semaphore(trial.concurrency or DEFAULT_CONCURRENCY)
        while not self._stopped and (ready := self._ready()):
            async with connect(self._means.endpoint) as client, anyio.create_task_group() as group:
                self._asker = Asker(client, self._budget, slots, trial.timeout_seconds or DEFAULT_TIMEOUT_SECONDS)
                for position in ready:
                    await turns.acquire()
                    group.start_soon(self._take_turn, position, self._asker, turns)

    def _ready(self) -> list[int]:
        waiting, supplied = self._resumption.waiting, self._resumption.supplied
        answered = [at for at, state in waiting.items() if any(call.id in supplied for call in state.pending)]
        ready = answered + [at for at, sample in enumerate(self.fork.samples) if sample.status == "queued"]
        # Estimates can be far too low until the endpoint has billed a call, so one sample goes ahead.
        is_cost_unknown = self._plan.trial.max_cost_usd is not None and self._budget.spent is None
        return ready[:1] if is_cost_unknown else ready

    async def _take_turn(self, position: int, asker: Asker, turns: anyio.Semaphore) -> None:
        try:
            if not self._stopped:
                await self._run_sample(position, asker)
            if time.monotonic() > self._save_at:
                self._save_at = time.monotonic() + _SAVE_SECONDS
                await to_thread.run_sync(self._means.forks.put, self.snapshot())
        except Unavailable as error:
            self.stop("failed", str(error))
        finally:
            turns.release()

    async def _run_sample(self, position: int, asker: Asker) -> None:
        plan, sample = self._plan, self.fork.samples[position]
        run_id = standing.run_id_of(self.fork, position)
        state = self._resumption.waiting.pop(position, None) or State(Cursor(run_id), Conduct())
        run = RunWriter(self._means.writer, state.cursor)
        with anyio.CancelScope(shield=True):
            await to_thread.run_sync(self._open_run, sample.arm, run, sample.run_id is None)
        sample.run_id, sample.status, sample.reason = run_id, "running", None
        try:
            loop = Loop(plan, self.fork, sample, state, run, self._resumption.supplied)
            endings.end(plan, sample, state, run, await loop.carry_on(asker, self._warn))
        except ModelFailure as failure:
            self._fail(position, state, run, failure)
        except OverBudget as cap:
            self.stop("failed", str(cap), at_once=False)
        finally:
            if sample.status == "running":
                endings.stop(plan, sample, state, run, self._stopped[1] if self._stopped else _FAULT)
            elif not sample.is_over:
                self._resumption.waiting[position] = state
            with anyio.CancelScope(shield=True):
                await to_thread.run_sync(run.flush)

    def _open_run(self, arm: int, run: RunWriter, is_new: bool) -> None:
        plan = self._plan
        if is_new:
            name = "Control" if plan.arms[arm].is_control else f"Fork: {plan.arms[arm].label}"
            run.begin(plan.recording.run, plan.call, self.fork.id, name, plan.earlier_steps(arm))
        else:
            run.note("halt", RunHalt("running"))
        run.flush()

    def _fail(self, position: int, state: State, run: RunWriter, failure: ModelFailure) -> None:
        message = str(failure)
        if failure.status == 404 or _NO_SUCH_MODEL.search(message):
            message += " If it does not serve the recorded model, name another in `model`."
        endings.fail(self._plan, self.fork.samples[position], state, run, message)
        if failure.unreachable or (failure.status and failure.status not in _OF_ONE_REQUEST):
            self.stop("failed", message, at_once=False)

    def _close_waiting_runs(self) -> None:
        while self._stopped and self._resumption.waiting:
            position, state = self._resumption.waiting.popitem()
            run = RunWriter(self._means.writer, state.cursor)
            endings.stop(self._plan, self.fork.samples[position], state, run, self._stopped[1])
            run.flush()

    def _warn(self, notice: Notice) -> None:
        if notice not in self.fork.warnings:
            self.fork.warnings.append(notice)
