"""Works out how a fork stands from its samples, and keeps that in the store."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

import msgspec

from agent_debugger.model import as_written
from agent_debugger.model.forks import Fork, ForkStatus, PendingCall, Sample
from agent_debugger.model.ids import run_id_for
from agent_debugger.model.json_values import dumps
from agent_debugger.model.steps import Notice
from agent_debugger.model.times import to_ns
from agent_debugger.store.protocols import StoredFork
from agent_debugger.whatif.blame.ranking import rank
from agent_debugger.whatif.forks.effects import effect_of

CANCELLED = "The fork was cancelled."
RESTARTED = "The fork was cut off by a restart of the server. What it had recorded is kept; fork again for the rest."

_COUNTED = {
    "step_limit": "reached the limit of model calls, and were judged on what they had done by then",
    "no_result": "stopped at a tool call that no recording answers, and were judged on what they had done by then",
    "failed": "failed",
}


def run_id_of(fork: Fork, position: int) -> str:
    """Known beforehand, so that a sample's run is found after a crash."""
    return run_id_for(f"fork/{fork.id}/{position}")


def stored(fork: Fork) -> StoredFork:
    return StoredFork(fork.id, fork.run_id, to_ns(fork.created_at), fork.status == "running", dumps(fork))


def restored(kept: StoredFork) -> Fork:
    return msgspec.json.Decoder(Fork, float_hook=as_written.number).decode(kept.body)


def sum_up(fork: Fork, pending: Iterable[PendingCall]) -> None:
    for position, arm in enumerate(fork.arms):
        arm.run_ids = [sample.run_id for sample in fork.samples if sample.arm == position and sample.run_id]
    fork.run_ids = [run_id for arm in fork.arms if not arm.is_control for run_id in arm.run_ids]
    fork.control_run_ids = [run_id for arm in fork.arms if arm.is_control for run_id in arm.run_ids]
    fork.progress.finished = sum(sample.is_over for sample in fork.samples)
    fork.progress.model_calls = sum(sample.model_calls for sample in fork.samples)
    calls: dict[str, PendingCall] = {}
    for call in pending:
        run_ids = calls[call.id].run_ids if call.id in calls else []
        calls[call.id] = replace(call, run_ids=list(dict.fromkeys(run_ids + call.run_ids)))
    fork.pending = sorted(calls.values(), key=lambda call: -len(call.run_ids))


def conclude(fork: Fork, stopped_as: ForkStatus | None = None, reason: str | None = None) -> None:
    """For when nothing is running. An effect is not given before that: stopping at a good look would bias it."""
    for sample in fork.samples if stopped_as else ():
        if not sample.is_over:
            sample.status, sample.reason = "cancelled", reason
    fork.status, fork.reason = (stopped_as, reason) if stopped_as else _status(fork.samples)
    fork.ended_at = None if fork.status == "needs_tool_result" else datetime.now(UTC)
    fork.progress.retry_at = None
    sum_up(fork, [] if stopped_as else fork.pending)
    _count_trouble(fork)
    if fork.check and fork.arms[-1].is_control:
        _measure(fork)
    if fork.blame:
        rank(fork, fork.blame)


def _status(samples: list[Sample]) -> tuple[ForkStatus, str | None]:
    if waiting := next((sample for sample in samples if sample.status == "needs_tool_result"), None):
        return "needs_tool_result", waiting.reason
    if samples and all(sample.status == "failed" for sample in samples):
        return "failed", samples[0].reason
    return "done", None


def _count_trouble(fork: Fork) -> None:
    fork.warnings = [warning for warning in fork.warnings if warning.code not in _COUNTED]
    for code, what in _COUNTED.items():
        samples = [sample for sample in fork.samples if code in (sample.ending, sample.status)]
        is_meant = code == "step_limit" and fork.blame and fork.blame.check_is_guessed
        if samples and not is_meant and fork.reason != samples[0].reason:
            what = what if fork.check else what.partition(",")[0]
            first = f" The first: {samples[0].reason}" if code == "failed" else ""
            fork.warnings.append(Notice(code, f"{len(samples)} of {len(fork.samples)} samples {what}.{first}"))


def _measure(fork: Fork) -> None:
    *edited, controls = ([each for each in fork.samples if each.arm == arm] for arm in range(len(fork.arms)))
    for arm, samples in zip(fork.arms, edited, strict=False):
        arm.effect = effect_of(samples, controls, tried=len(edited))
    fork.effect = fork.arms[0].effect if fork.arms else None
