"""A session: the runs that share a conversation id."""

from dataclasses import dataclass
from datetime import datetime

from agent_debugger.model.runs import Outcome, RunStatus


@dataclass(slots=True, kw_only=True)
class Session:
    """`request` is that of its first run, `status` and `output` those of its last, `outcome` the latest known.

    `failed_runs` counts those whose outcome is a failure.
    """

    id: str
    run_ids: list[str]
    user_id: str | None
    agents: list[str]
    prompt_versions: list[str]
    status: RunStatus
    outcome: Outcome | None
    failed_runs: int
    error_count: int
    started_at: datetime | None
    ended_at: datetime | None
    duration_ms: float | None
    step_count: int
    llm_calls: int
    tool_calls: int
    input_tokens: int | None
    output_tokens: int | None
    total_tokens: int | None
    cost_usd: float | None
    request: str | None
    output: str | None
