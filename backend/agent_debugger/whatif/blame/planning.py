"""A blame as a fork, with an arm for each difference and one set of controls."""

from msgspec import structs

from agent_debugger.model.errors import Conflict, Invalid
from agent_debugger.model.fork_requests import BlameRequest
from agent_debugger.model.forks import Blame
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.blame.differences import differences
from agent_debugger.whatif.blame.parting import counterpart, guessed_check, parting
from agent_debugger.whatif.forks.checks import summary_of
from agent_debugger.whatif.forks.plan import Outlets, Plan, Variant
from agent_debugger.whatif.recording.parts import Call, Recording
from agent_debugger.whatif.recording.reading import Library

DEFAULT_SAMPLES = 20
DEFAULT_MAX_DIFFERENCES = 12

_SWAPPED = Notice("runs_swapped", "The run given as failing passed and the other did not, so they changed places.")


def plan_blame(library: Library, request: BlameRequest, outlets: Outlets) -> Plan:
    failing, passing = library.with_calls(request.failing), library.with_calls(request.passing)
    if failing.run.id == passing.run.id:
        raise Invalid("`failing` and `passing` are the same run. GET /api/runs/{id}/nearest-passing finds another.")
    if is_swapped := _went_wrong(passing.run) > _went_wrong(failing.run) and not request.step_id:
        failing, passing = passing, failing
    mine, theirs = _calls(library, request, failing, passing)
    # A guessed check speaks of this one call.
    is_guessed = request.check is None
    variants = differences(mine, theirs, None if is_guessed else (failing, passing))
    variants = [each for each in variants if not (request.model and each.edits and each.edits.model)]
    if not variants:
        raise Conflict(
            f"Where the runs part, at step {mine.step.index} of the failing one, the model was given the same in both. "
            "So there is nothing to swap: it is the model's own variation, or something that was not recorded. "
            "A fork of that step with several samples and a check shows how often it happens."
        )
    most = request.max_differences or DEFAULT_MAX_DIFFERENCES
    trial = structs.replace(
        request,
        samples=request.samples or DEFAULT_SAMPLES,
        check=request.check or guessed_check(mine, theirs),
        max_steps=request.max_steps or (1 if is_guessed else None),
    )
    others = [passing, *map(library.of, request.results_from or [])]
    plan = Plan(failing, mine, trial, [*variants[:most], Variant(None)], others, outlets)
    plan.blame = Blame(
        passing_run_id=passing.run.id,
        passing_step_id=theirs.step.id,
        check_is_guessed=is_guessed,
        untested=[each.label or "" for each in variants[most:]],
    )
    plan.warnings = _warnings(plan, plan.blame) + ([_SWAPPED] if is_swapped else [])
    return plan


def _went_wrong(run: Run) -> int:
    """2 if it is said to have, 1 if only its errors suggest it."""
    if run.outcome == "failure":
        return 2
    return 1 if run.outcome is None and run.error_count > 0 else 0


def _calls(library: Library, request: BlameRequest, failing: Recording, passing: Recording) -> tuple[Call, Call]:
    if request.step_id is None:
        return parting(failing, passing)
    library.call(request.step_id)
    if call := next((call for call in failing.calls if call.step.id == request.step_id), None):
        return call, counterpart(call, failing, passing)
    raise Invalid("`step_id` must be a model call of the failing run.")


def _warnings(plan: Plan, blame: Blame) -> list[Notice]:
    warnings = plan.warnings
    if blame.check_is_guessed and plan.check:
        about_later_calls = ("ends_early", "agent_edits_context", "user_went_on")
        guess = f"No check was given, so a sample passes if it {summary_of(plan.check)}, as the passing run did there."
        warnings = [Notice("check_guessed", guess), *(each for each in warnings if each.code not in about_later_calls)]
    if blame.untested:
        more = f"{len(blame.untested)} more differences are not tested. Raise `max_differences`."
        warnings.append(Notice("differences_untested", more))
    return warnings
