"""Says more about the step and the run that the calling code is in."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from opentelemetry import trace

from agent_debugger_exporter._recording import nesting
from agent_debugger_exporter._recording.faults import never_raising, warn_once
from agent_debugger_exporter._recording.steps import Step, captures_content, run_id_of, step_id_of
from agent_debugger_exporter._recording.values import as_text, as_texts, attribute, plain, without_none


def current_run_id() -> str | None:
    """None outside any step, or while nothing is set up."""
    return run_id_of(trace.get_current_span())


def current_step_id() -> str | None:
    """None outside any step, or while nothing is set up."""
    return step_id_of(trace.get_current_span())


def decide(
    *,
    reasoning: str | None = None,
    confidence: float | None = None,
    alternatives: Any = None,
    state: Any = None,
    state_patch: Any = None,
    caused_by: str | Collection[str | None] | None = None,
    reads: str | Collection[str | int] | None = None,
    changes: Sequence[Mapping[str, Any]] | None = None,
) -> None:
    """Sets decision fields on the current step. A field that is given again is replaced."""
    with never_raising("a decision"):
        span = trace.get_current_span()
        if not _is_open(span, "decide"):
            return
        fields = {"confidence": _confidence(confidence), "caused_by": _ids(caused_by)}
        if captures_content():
            content = {"alternatives": alternatives, "state": state, "state_patch": state_patch, "changes": changes}
            fields |= {name: attribute(plain(value)) for name, value in content.items()}
            fields |= {"reasoning": None if reasoning is None else as_text(reasoning), "reads": _ids(reads)}
        span.set_attributes({f"agent_debugger.{name}": value for name, value in without_none(fields).items()})


def set_outcome(outcome: Literal["success", "failure"]) -> None:
    """Says whether the current run did its task. The last call wins."""
    with never_raising("an outcome"):
        if outcome not in ("success", "failure"):
            warn_once(f"set_outcome() takes 'success' or 'failure', so {outcome!r} was not recorded.")
            return
        # The server believes the outermost span that has an outcome.
        around = (step.span for step in nesting.enclosing(Step) if run_id_of(step.span) == current_run_id())
        span = next((each for each in around if each.is_recording()), trace.get_current_span())
        if _is_open(span, "set_outcome"):
            span.set_attribute("agent_debugger.outcome", outcome)


def _is_open(span: trace.Span, caller: str) -> bool:
    is_set_up = hasattr(trace.get_tracer_provider(), "add_span_processor")
    if is_set_up and span is trace.INVALID_SPAN and not any(nesting.enclosing(Step)):
        warn_once(f"{caller}() was called outside any agent, tool, model call or event, so it recorded nothing.")
    return span.is_recording()


def _confidence(value: Any) -> float | None:
    if value is None:
        return None
    if hasattr(value, "__float__") and 0 <= float(value) <= 1:
        return float(value)
    warn_once("decide() takes a confidence from 0 to 1. Any other is not recorded.")
    return None


def _ids(values: Any) -> Any:
    if values is None:
        return None
    return as_texts([each for each in values if each is not None] if isinstance(values, list | tuple) else values)
