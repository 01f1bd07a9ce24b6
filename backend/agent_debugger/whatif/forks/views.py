"""A call before it is forked, and a fork beside its parent."""

from statistics import fmean

from agent_debugger.debug.perspectives.decisions import alternatives_in
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.request import chat_request
from agent_debugger.index.gist import cut
from agent_debugger.model.errors import Conflict
from agent_debugger.model.forks import Arm, ArmFigures, Comparison, Draft, Fork
from agent_debugger.model.runs import Run
from agent_debugger.whatif.forks.caveats import caveats_of, refuse_if_cut
from agent_debugger.whatif.recording.reading import Library

_FIGURES = ("cost_usd", "duration_ms", "total_tokens", "llm_calls", "tool_calls")
_TEXT_LENGTH = 2000


def draft_of(library: Library, step_id: str) -> Draft:
    try:
        recording, call = library.call(step_id)
        refuse_if_cut(call)
    except Conflict as refusal:
        return Draft(available=False, reason=str(refusal))
    request = chat_request(call.model, call.context, call.tools, call.settings)
    return Draft(
        available=True,
        model=call.model,
        settings={name: value for name, value in request.body.items() if name not in ("model", "messages", "tools")},
        messages=call.context,
        tools=call.tools,
        reply=call.reply,
        alternatives=alternatives_in(call.decision),
        warnings=[*caveats_of(recording, call, replay_user=False), *request.warnings],
    )


def comparison_of(recordings: Recordings, fork: Fork) -> Comparison:
    runs = recordings.store.runs.get(recordings.existing(fork.run_ids + fork.control_run_ids))
    uncounted = {sample.run_id for sample in fork.samples if sample.lacks_usage}
    for run in runs.values():
        run.output, run.request = (text and cut(text, _TEXT_LENGTH) for text in (run.output, run.request))
        run.metadata = {}
        # The recorded steps' share alone would pass for a saving.
        if any(warning.code == "partly_priced" for warning in run.warnings):
            run.cost_usd = None
        if run.id in uncounted:
            run.total_tokens = None
    arms = [_figures(arm, [runs[run_id] for run_id in arm.run_ids if run_id in runs]) for arm in fork.arms]
    return Comparison(recordings.run(fork.run_id), arms)


def _figures(arm: Arm, runs: list[Run]) -> ArmFigures:
    known = {name: [value for run in runs if (value := getattr(run, name)) is not None] for name in _FIGURES}
    return ArmFigures(
        label=arm.label,
        is_control=arm.is_control,
        runs=runs,
        successes=sum(run.outcome == "success" for run in runs),
        failures=sum(run.outcome == "failure" for run in runs),
        **{name: fmean(values) if values else None for name, values in known.items()},
    )
