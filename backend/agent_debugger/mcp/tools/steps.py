"""A run's steps, a line each."""

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import ROOM, again
from agent_debugger.mcp.parameters import Index, RunReference, Tool, Words
from agent_debugger.mcp.quoting import named, size_of
from agent_debugger.mcp.wording import counted, duration, error_of, joined, step_line
from agent_debugger.model.steps import StepType


class ListSteps(Tool):
    """List a run's steps in order, with a one-line gist of each, from any index."""

    tool_name = "list_steps"

    run: RunReference
    start: Index = Field(None, description="The first index to show, from 0.")
    type: StepType | None = None
    name: Words = Field(None, description="Part of a tool's, model's or agent's name.")
    errors: bool = Field(False, description="Only steps that failed, or whose result reads like an error.")
    plumbing: bool = Field(False, description="Also the framework's wrappers and duplicates.")
    limit: int = Field(50, ge=1)

    def answer(self, api: Api) -> str:
        run = api.find_run(self.run)
        is_filtered = self.type or self.name or self.errors
        lines: list[str] = []
        hidden, room, agent, last = 0, ROOM, run["agent"], "No later step matches." if is_filtered else "The end."
        for step in filter(self._matches, api.steps(run["id"], self.start or 0, 5000 if is_filtered else 300)):
            if step["plumbing"] and not (self.plumbing or error_of(step)):
                hidden += 1
                continue
            line = _line(step, agent)
            if len(lines) == self.limit or (room := room - size_of([line])) < 0:
                last = f"More: {again(run=run['id'], start=step['index'])}"
                break
            lines.append(line)
            agent = step["agent"] or agent
        if not lines:
            last = f"No step from #{self.start or 0} on matches. Try an earlier start, or fewer filters."
        if hidden:
            lines.append(f"({counted(hidden, 'plumbing step')} left out: plumbing=true)")
        return "\n".join([f"Run {run['id']} has {counted(run['step_count'], 'step')}.", *lines, last])

    def _matches(self, step: Json) -> bool:
        if self.errors and not error_of(step):
            return False
        return self.type in (None, step["type"]) and (self.name or "").lower() in step["name"].lower()


def _line(step: Json, earlier_agent: str | None) -> str:
    facts = joined(
        step["agent"] not in (None, earlier_agent) and f"now in {named(step['agent'])}",
        counted(step["total_tokens"], "token"),
        (step["duration_ms"] or 0) >= 1000 and duration(step["duration_ms"]),
        step["plumbing"] and "plumbing",
    )
    return f"{step_line(step)} ({facts})" if facts else step_line(step)
