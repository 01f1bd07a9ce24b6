"""One step, with its payloads."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.parameters import OfStep
from agent_debugger.mcp.quoting import block, named, preview
from agent_debugger.mcp.wording import counted, dollars, duration, joined, moment, step_title, text_of, warning_lines
from agent_debugger.model.json_values import as_text

Part = Literal["input", "output", "error", "stacktrace", "reasoning", "details", "metadata", "all"]

_PREVIEW_BYTES = {"error": 600, "stacktrace": 1200, "input": 1800, "output": 2500, "reasoning": 600, "details": 500}
_DETAILS = ("confidence", "alternatives", "state", "state_patch", "caused_by", "reads", "changes")


class GetStep(OfStep):
    """Show one step: its input, output and error, each cut if long. For what a model call saw, use get_context."""

    tool_name = "get_step"

    part: Part | None = Field(None, description="Only this, uncut and paged.")

    def answer(self, api: Api) -> str:
        step = self.step(api)
        step = step if "input" in step else api.get(f"/api/steps/{step['id']}")
        title, parts = f"{step_title(step)} of run {step['run_id']}", _parts(step)
        pinned = self.pinned(step)
        if not (self.part or self.find):
            return self.page_of(title, _overview(step, parts), **pinned)
        if self.part is None or self.part == "all":
            return self.page_of(f"All of {title}", _whole(parts), part="all", **pinned)
        lines = ["Not recorded."] if parts[self.part] is None else block(parts[self.part])
        return self.page_of(f"The {self.part} of {title}", lines, **pinned)


def _parts(step: Json) -> Json:
    span = step["span"] or {}
    details = {name: step[name] for name in _DETAILS}
    traces = [event["attributes"].get("exception.stacktrace") for event in span.get("events", [])]
    about = {name: step[name] for name in ("name", "agent", "warnings")}
    return {
        "error": step["error"],
        "stacktrace": "\n".join(as_text(trace).rstrip() for trace in traces if trace) or None,
        "input": step["input"],
        "output": step["output"],
        "reasoning": step["reasoning"],
        "details": {name: value for name, value in details.items() if value not in (None, [])} or None,
        "metadata": {"attributes": step["metadata"], "span": step["span"]} | about,
    }


def _whole(parts: Json) -> Iterator[str]:
    for name, value in parts.items():
        if value is not None:
            yield f"{name}:"
            yield from block(value)


def _overview(step: Json, parts: Json) -> Iterator[str]:
    yield joined(
        f"status {step['status']}",
        step["apparent_error"] and "but its result reads like an error",
        step["agent"] and f"agent {named(step['agent'])}",
        moment(step["started_at"]),
        duration(step["duration_ms"]),
        counted(step["input_tokens"], "input token"),
        counted(step["output_tokens"], "output token"),
        dollars(step["cost_usd"]),
        step["inferred"] and "known only from messages",
        step["linked_run_id"] and f"recorded apart as run {named(step['linked_run_id'])}",
    )
    yield from warning_lines(step["warnings"], 'part="metadata"')
    is_model_call = step["type"] == "llm_call"
    for name, size in _PREVIEW_BYTES.items():
        if (value := parts[name]) is None:
            yield from [f"{name}: not recorded"] if name in ("input", "output") else []
        elif is_model_call and name == "input" and isinstance(value, dict) and value.get("messages"):
            yield f'input: {len(as_text(value)):,} characters. get_context shows it as messages, part="input" as JSON.'
        else:
            yield f"{name}:"
            yield from preview(_readable(value) if is_model_call else value, size, f'part="{name}"')
    if step["metadata"] or step["span"]:
        events = len(step["span"]["events"]) if step["span"] else 0
        held = joined(counted(len(step["metadata"]), "attribute"), events and counted(events, "event"))
        yield f'metadata: {held}; part="metadata" gives them'


def _readable(output: Any) -> Any:
    """A native step's output may have any shape."""
    try:
        return "\n".join(text_of(message["parts"]) for message in output) or output
    except (TypeError, KeyError, AttributeError):
        return output
