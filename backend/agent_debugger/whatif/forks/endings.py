"""How a sample ends, in its own fields and in its run."""

from agent_debugger.model.forks import Ending, Sample, SampleStatus
from agent_debugger.model.native import RunCompletion, RunFailure, RunHalt
from agent_debugger.model.runs import Outcome
from agent_debugger.whatif.forks.plan import Plan
from agent_debugger.whatif.forks.runs.writing import RunWriter
from agent_debugger.whatif.forks.sample import State

_OUTCOMES: dict[bool | None, Outcome | None] = {True: "success", False: "failure", None: None}


def end(plan: Plan, sample: Sample, state: State, run: RunWriter, ending: Ending | None) -> None:
    """With no `ending`, it waits for tool results."""
    sample.passed = plan.verdict(state.conduct, is_over=ending is not None)
    sample.status, sample.ending = "done" if ending else "needs_tool_result", ending
    sample.reason = _reason(plan, state, ending)
    outcome = _OUTCOMES[sample.passed]
    if sample.reason is None:
        answer = state.conduct.answers[-1] if state.conduct.answers else None
        run.note("complete", RunCompletion(duration_ms=run.duration_ms, output=answer, outcome=outcome))
    else:
        run.note("halt", RunHalt("incomplete" if ending else "paused", sample.reason, outcome, run.duration_ms))


def fail(plan: Plan, sample: Sample, state: State, run: RunWriter, error: str) -> None:
    _cut_short(plan, sample, state, "failed", error)
    run.note("fail", RunFailure(error, run.duration_ms))


def stop(plan: Plan, sample: Sample, state: State, run: RunWriter, reason: str) -> None:
    _cut_short(plan, sample, state, "cancelled", reason)
    run.note("halt", RunHalt("incomplete", reason, _OUTCOMES[sample.passed], run.duration_ms))


def _cut_short(plan: Plan, sample: Sample, state: State, status: SampleStatus, reason: str) -> None:
    sample.status, sample.reason = status, reason
    sample.passed = plan.verdict(state.conduct, is_over=False)


def _reason(plan: Plan, state: State, ending: Ending | None) -> str | None:
    tools = ", ".join(dict.fromkeys(call.name for call in state.pending))[:200]
    match ending:
        case None:
            return f"The fork waits for a result of {tools}."
        case "no_result":
            return f"The sample stopped at a call of {tools} that no recording answers."
        case "settled":
            return "The sample stopped once its check was decided."
        case "step_limit" if plan.blame and plan.blame.check_is_guessed and plan.max_steps == 1:
            return "The sample stopped after the one model call that the guessed check speaks of."
        case "step_limit":
            return f"The sample stopped at its limit of model calls (`max_steps` is {plan.max_steps})."
    return None
