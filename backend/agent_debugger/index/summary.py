"""Sums a run up from its steps, and from what was declared about it."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import Any, TypeVar

from agent_debugger.dialects.values import text
from agent_debugger.index import gist
from agent_debugger.index.ending import Ending, root_of
from agent_debugger.index.facts import MAX_OUTPUT, Facts
from agent_debugger.index.layout import Layout
from agent_debugger.index.notes import Notes
from agent_debugger.index.steps import MISSING_PARENT
from agent_debugger.index.tree import in_time
from agent_debugger.model.native import RunCompletion, RunHalt
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Notice, Step
from agent_debugger.model.times import from_ns, to_ns

Value = TypeVar("Value")

TOKEN_FIELDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "total_tokens")


def summarise(run: Run, layout: Layout, steps: list[Step], ending: Ending, notes: Notes) -> None:
    """Fills in `run`. What was declared wins over what is derived, and what a person edited over both."""
    run.status, run.error = ending.status, ending.error
    _add_identity(run, layout)
    _add_claims(run, layout.tree.top_down)
    _add_times(run, layout)
    _add_totals(run, steps)
    declared = [span.confidence for span in layout.tree.top_down if span.confidence is not None]
    run.confidence = fmean(declared) if declared else None
    run.error_count = _count_errors(steps, layout)
    _add_warnings(run, layout, steps)
    _add_declared(run, notes)
    if run.status == "failed":
        run.outcome = "failure"
    for name, value in notes.edits.items():
        if value is not None:
            setattr(run, name, value)


def _add_identity(run: Run, layout: Layout) -> None:
    calls = [call.facts for call in layout.calls]
    root = root_of(layout)
    speakers = [*layout.leads, *calls[:1], *layout.tree.top_down]
    run.has_agent = any(span.kind != "other" for span in layout.tree.top_down)
    run.service = _first(span.claims.service for span in speakers)
    run.environment = _first(span.claims.environment for span in speakers)
    run.version = _first(span.claims.version for span in speakers)
    agents = [span for span in layout.tree.top_down if span.kind == "agent"]
    declared = _first(span.agent for span in (*layout.leads[:1], *agents))
    named = _first(lead.name for lead in layout.leads if not lead.node)
    run.agent = declared or named or _first(span.agent for span in speakers) or run.service
    run.name = _first(span.span_name for span in (*layout.leads, root) if span)
    told = sorted((span for span in layout.tree.top_down if span.kind == "event"), key=in_time)
    run.request = _first(span.request for span in (*layout.leads[:1], *told, *calls))
    run.prompt_version = _first(call.prompt_hash for call in calls)
    run.output = _first(span.answer for span in reversed(told))
    if run.status != "running":
        run.output = _final_text(layout, calls, run.status == "completed") or run.output


def _final_text(layout: Layout, calls: list[Facts], completed: bool) -> str | None:
    """The lead's own words, else those of its last model call or of anyone's, else whatever it returned."""
    lead = max(layout.leads, key=lambda lead: lead.end, default=None)
    spoke = [call for call in calls if call.output_gist]
    spoke.sort(key=lambda call: layout.settles[call.id])
    own = [call for call in spoke if layout.agents.owner.get(call.id) is lead]
    answer = _first(span.answer for span in (lead, *own[-1:], *spoke[-1:]) if span)
    return answer or (lead.structured_answer if lead and completed else None)


def _add_claims(run: Run, top_down: list[Facts]) -> None:
    """The outermost span wins, so a sub-agent's own conversation never replaces the root's."""
    # Most spans say just what the one before them did.
    claims = [each for each, _ in groupby(span.claims for span in top_down)]
    # Where the provider keeps the history, a "conversation" may be just the response before.
    response_ids = {span.response_id for span in top_down}
    run.session_id = _first(each.session_id for each in claims if each.session_id not in response_ids)
    run.user_id = _first(each.user_id for each in claims)
    run.outcome = _first(each.outcome for each in claims)
    run.prompt_version = _first(each.prompt_version for each in claims) or run.prompt_version
    run.tags = list(dict.fromkeys(tag for each in claims for tag in each.tags or ()))
    for each in reversed(claims):
        run.metadata |= each.metadata or {}


def _add_times(run: Run, layout: Layout) -> None:
    """Other machines' clocks may be off, so the root's is used when there is a root."""
    root = root_of(layout)
    spans = [*layout.tree.tops, *layout.leads] if root else layout.tree.top_down
    start = (root and root.start) or min((span.start for span in spans if span.start), default=0)
    end = max((span.end for span in spans), default=0)
    run.started_at = from_ns(start)
    if run.status != "running" and start and end >= start:
        run.ended_at, run.duration_ms = from_ns(end), (end - start) / 1e6


def _add_totals(run: Run, steps: list[Step]) -> None:
    calls = [step for step in steps if step.type == "llm_call"]
    run.step_count, run.llm_calls = len(steps), len(calls)
    run.tool_calls = _count_tool_calls(steps)
    run.tool_errors = _count_tool_errors(steps)
    run.apparent_tool_errors = sum(step.apparent_error is not None for step in steps)
    run.models = list(dict.fromkeys(step.name for step in calls))
    run.tools = list(dict.fromkeys(step.name for step in steps if step.type in ("tool_call", "tool_result")))
    counted = [step for step in steps if step.total_tokens is not None]
    for name in TOKEN_FIELDS:
        setattr(run, name, _sum(map(attrgetter(name), counted)))
    cost = _sum(step.cost_usd for step in counted)
    run.cost_usd = None if cost is None else round(cost, 12)


def _count_tool_calls(steps: list[Step]) -> int:
    """A result pairs up with an open call: its parent, one of its name, or else any."""
    names = {step.id: step.name for step in steps if step.type == "tool_call"}
    still_open: Counter[str] = Counter()
    total = len(names)
    if not any(step.type == "tool_result" for step in steps):
        return total
    for step in steps:
        if step.type == "tool_call":
            still_open[step.name] += 1
        elif step.type == "tool_result":
            candidates = (names.get(step.parent_id or ""), step.name, next(iter(still_open), None))
            if name := _first(each for each in candidates if each in still_open):
                still_open -= Counter([name])
            else:
                total += 1
    return total


def _count_tool_errors(steps: list[Step]) -> int:
    """A call and its result may both report the error."""
    failed = Counter((step.name, step.type) for step in steps if step.error)
    return sum(max(failed[name, "tool_call"], failed[name, "tool_result"]) for name in {name for name, _ in failed})


def _count_errors(steps: list[Step], layout: Layout) -> int:
    """An error that is only passed up to the parent, or that a twin reports too, counts once."""
    twins = {twin.id for call in layout.calls for twin in call.twins if twin.parent_id == call.facts.parent_id}
    steps = [step for step in steps if step.error and step.id.rpartition("-")[2] not in twins]
    errors = {step.id: step.error for step in steps if step.error}
    passed_up = set()
    for step in steps:
        above = errors.get(step.parent_id or "")
        if step.error and above and (step.plumbing or step.error in above or above in step.error):
            passed_up.add(step.parent_id)
    return len(errors) - len(passed_up)


def _add_warnings(run: Run, layout: Layout, steps: list[Step]) -> None:
    by_code = {warning.code: warning for step in reversed(steps) for warning in step.warnings}
    run.warnings = list(by_code.values())
    if layout.tree.orphans and MISSING_PARENT.code not in by_code:
        run.warnings.append(MISSING_PARENT)
    calls = [step for step in steps if step.type == "llm_call" and step.status == "ok"]
    unpriced = [step for step in calls if step.cost_usd is None]
    if unpriced and any(step.cost_usd is not None for step in calls):
        models = gist.cut(", ".join(dict.fromkeys(step.name for step in unpriced)), 200)
        message = f"The cost leaves out {len(unpriced)} of {len(calls)} model calls with no price or usage: {models}."
        run.warnings.append(Notice("partly_priced", message))


def _add_declared(run: Run, notes: Notes) -> None:
    run.warnings += notes.warnings
    if start := notes.start:
        run.has_agent, run.agent, run.name = True, start.agent, text(start.name)
        for name in ("session_id", "user_id", "version", "prompt_version"):
            setattr(run, name, text(getattr(start, name)) or getattr(run, name))
        run.tags, run.metadata = start.tags or run.tags, start.metadata or run.metadata
        run.started_at = from_ns(to_ns(start.started_at) if start.started_at else notes.started_at)
    if fork := notes.fork:
        run.forked_from, run.forked_at, run.fork_id = fork.forked_from, fork.forked_at, fork.fork_id
    if not (ending := notes.ending):
        return
    run.ended_at = from_ns(notes.ended_at)
    if ending.duration_ms is not None:
        run.duration_ms = ending.duration_ms
        if start and start.started_at and run.started_at:
            run.ended_at = run.started_at + timedelta(milliseconds=ending.duration_ms)
    elif run.started_at and run.ended_at and run.ended_at >= run.started_at:
        run.duration_ms = (run.ended_at - run.started_at) / timedelta(milliseconds=1)
    if isinstance(ending, RunHalt):
        run.outcome = ending.outcome
        run.warnings.append(Notice("fork_stopped", ending.reason))
    if isinstance(ending, RunCompletion):
        run.outcome = ending.outcome or run.outcome
        run.total_tokens = run.total_tokens if ending.total_tokens is None else int(ending.total_tokens)
        if output := text(ending.output):
            run.output = gist.cut(output, MAX_OUTPUT)


def _first(values: Iterable[Value | None]) -> Value | None:
    return next(filter(None, values), None)


def _sum(values: Iterable[Any]) -> Any:
    known = [value for value in values if value is not None]
    return sum(known) if known else None
