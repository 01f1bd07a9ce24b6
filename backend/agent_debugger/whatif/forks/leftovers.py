"""Ends a fork that no job is running: one that waits, or one that a crash cut off."""

from agent_debugger.debug.recordings import Recordings
from agent_debugger.ingest.notes import note
from agent_debugger.ingest.writer import Writer
from agent_debugger.model.forks import Fork, ForkStatus
from agent_debugger.model.json_values import dumps
from agent_debugger.model.native import RunHalt
from agent_debugger.whatif.forks import standing


def close_unattended(fork: Fork, recordings: Recordings, writer: Writer, status: ForkStatus, reason: str) -> None:
    """The fork is saved only now and then, so its runs know better how far its samples came."""
    open_samples = {standing.run_id_of(fork, at): each for at, each in enumerate(fork.samples) if not each.is_over}
    notes = []
    for run_id in recordings.store.journal.span_counts(open_samples):
        sample, run = open_samples[run_id], recordings.run(run_id)
        steps = recordings.store.runs.steps(run_id)
        sample.run_id = run_id
        sample.passed = None if run.outcome is None or run.error else run.outcome == "success"
        sample.model_calls = sum(s.type == "llm_call" and s.origin != "recorded" and not s.error for s in steps)
        if run.status == "completed":
            sample.status, sample.ending = "done", "answered"
        elif run.status == "failed":
            sample.status, sample.reason = "failed", run.error
        else:
            notes += note(run_id, "halt", dumps(RunHalt("incomplete", reason, run.outcome, run.duration_ms)))
    writer.write(notes)
    # Calls that were made after the last save are not in the sum.
    fork.progress.spent_is_estimated |= fork.status == "running"
    standing.conclude(fork, status, reason)
    recordings.store.forks.put(standing.stored(fork))
