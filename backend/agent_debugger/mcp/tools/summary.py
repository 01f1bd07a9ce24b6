"""One run at a glance."""

from collections.abc import Iterator

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.outline import outline
from agent_debugger.mcp.paging import ROOM
from agent_debugger.mcp.parameters import Paged, RunReference
from agent_debugger.mcp.quoting import block, excerpt, gist, named, size_of, some
from agent_debugger.mcp.tools.suspects import suspect_line
from agent_debugger.mcp.wording import (
    counted,
    dollars,
    duration,
    error_of,
    joined,
    moment,
    own_name,
    run_title,
    step_line,
    warning_lines,
)
from agent_debugger.model.steps import UNKNOWN_MODEL

_MOST = 3
_LABELS = ("version", "prompt_version", "session_id", "user_id", "environment", "forked_from")
_OUTLINE_BYTES = (2000, 6000)


class SummarizeRun(Paged):
    """Start here for one run: its request, ending, totals, errors, top suspects and an outline of its steps."""

    tool_name = "summarize_run"

    run: RunReference
    full: bool = Field(False, description="In place of the summary, the run's own request, output and metadata, uncut.")

    def answer(self, api: Api) -> str:
        run = api.find_run(self.run)
        lines = _fields(run) if self.full else _summary(api, run)
        return self.page_of(f"Run {run_title(run)}", lines, run=run["id"])


def _fields(run: Json) -> Iterator[str]:
    for name, value in run.items():
        if value or value == 0:
            yield f"{name}:"
            yield from block(value)


def _summary(api: Api, run: Json) -> list[str]:
    steps = list(api.steps(run["id"]))
    found = api.get(f"/api/runs/{run['id']}/suspects", limit=_MOST)
    failed = [step for step in steps if error_of(step)]
    failed = [step for step in failed if not step["plumbing"]] or failed
    opening = [*_purpose(api, run), *_facts(run), *_flags(run), *_errors(failed), *_suspects(found)]
    closing = ["", _advice(steps, found["suspects"], failed), f"For the user: {api.link('/runs/' + run['id'])}"]
    least, most = _OUTLINE_BYTES
    room = max(least, min(most, ROOM - size_of(opening + closing) - 1))
    turns = api.get(f"/api/runs/{run['id']}/dialogue")["turns"]
    said = {turn["index"]: turn["text"] for turn in turns if turn["role"] == "user" and turn["inferred"]}
    return [*opening, "", *outline(steps, said, room), *closing]


def _purpose(api: Api, run: Json) -> Iterator[str]:
    overview = api.get(f"/api/runs/{run['id']}/overview")
    if overview["purpose_declared"]:
        yield f"Purpose: {gist(overview['purpose'], 250)}"


def _facts(run: Json) -> Iterator[str]:
    texts = {"Name": (own_name(run), 100), "Asked": (run["request"], 500), "Answered": (run["output"], 500)}
    texts |= {"Error": (run["error"], 400), "Metadata": (run["metadata"], 250), "Tags": (run["tags"], 100)}
    for label, (value, size) in texts.items():
        if value:
            yield f"{label}: {excerpt(value, size)}"
    if any(value and not excerpt(value, size).endswith("»") for value, size in texts.values()):
        yield "(full=true gives these uncut)"
    yield joined(
        counted(run["step_count"], "step"),
        counted(run["llm_calls"], "model call"),
        counted(run["tool_calls"], "tool call"),
        counted(run["total_tokens"], "token"),
        dollars(run["cost_usd"]),
        duration(run["duration_ms"]),
        run["started_at"] and f"started {moment(run['started_at'])}",
    )
    known = [named(model) for model in run["models"] if model != UNKNOWN_MODEL]
    models = known and "models " + some(known, _MOST)
    if labels := joined(models, *(f"{label} {named(run[label])}" for label in _LABELS if run[label])):
        yield labels


def _flags(run: Json) -> Iterator[str]:
    flags = run["flags"] or []
    for flag in flags[:_MOST]:
        yield f"{'Breaks a rule' if flag['kind'] == 'breach' else 'Unusual'}: {gist(flag['message'], 200)}"
    if len(flags) > _MOST:
        yield f"({len(flags) - _MOST:,} more flags: full=true)"
    yield from warning_lines(run["warnings"], "full=true")


def _errors(failed: list[Json]) -> Iterator[str]:
    if len(failed) > _MOST:
        yield f"\nErrors, the first 2 and the last of {len(failed):,} (list_steps with errors=true gives all):"
        failed = [*failed[:2], failed[-1]]
    elif failed:
        yield "\nErrors:"
    yield from map(step_line, failed)


def _suspects(found: Json) -> Iterator[str]:
    if not found["suspects"]:
        yield "\nThe heuristics suspect no step."
        return
    yield f"\nSuspects (heuristics{'; find_suspects has more' if found['next_cursor'] else ''}):"
    yield from (suspect_line(each, 300) for each in found["suspects"])


def _advice(steps: list[Json], suspects: list[Json], failed: list[Json]) -> str:
    indexes = [each["step_index"] for each in suspects] + [step["index"] for step in failed]
    calls = [f"get_step(index={index})" for index in indexes[:1]]
    before = steps[: indexes[0] + 1] if indexes else steps
    if call := next((step for step in reversed(before) if step["type"] == "llm_call"), None):
        calls.append(f"get_context(index={call['index']}) for what the model saw")
    return f"Next, with this run: {'; '.join([*calls, 'diff_runs to compare it with one that passed'])}."
