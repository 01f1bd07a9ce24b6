"""What a tool is, and the parameters that several share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.paging import paged
from agent_debugger.mcp.wording import counted
from agent_debugger.model.errors import Invalid
from agent_debugger.model.ids import split_step_id
from agent_debugger.model.runs import METADATA

_RUN = "A run's id, its first 4 or more digits, or latest."
_FILTERS = (
    *("status", "outcome", "passed", "model", "tool", "tag", "version", "prompt_version", "session_id", "user_id"),
    *("service", "environment", "until", "flagged", "rule", "trait", "without_trait", "lacks"),
    *("forks", "forked_from", "fork_id", "all"),
)
_AGO = re.compile("([0-9]{1,4}) ?([mhd])")
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1)}

RunReference = Annotated[str, Field(description=_RUN, max_length=1000)]
Words = Annotated[str | None, Field(max_length=2000)]
Index = Annotated[int | None, Field(ge=0, lt=10_000_000)]
Cursor = Annotated[Words, Field(description="From the previous answer's last line.")]
Failing = Annotated[bool, Field(description="Only runs that failed, missed their task or had an error.")]


class Tool(BaseModel, ABC):
    # A mistyped filter that was passed over would give a wrong answer.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    tool_name: ClassVar[str]

    @abstractmethod
    def answer(self, api: Api) -> str: ...


class Paged(Tool):
    page: int | None = Field(None, ge=1)
    find: Words = Field(None, description="Go to the first page that has this text.")

    def page_of(self, title: str, lines: Iterable[str], **pinned: Any) -> str:
        return paged(title, lines, self.page, self.find, **pinned)


class OfStep(Paged):
    run: Words = Field(None, description=_RUN)
    index: Index = Field(None, description="The step's #number in that run.")
    step_id: Words = Field(None, description="In place of run and index.")

    def step(self, api: Api) -> Json:
        """In its full form if it was named by its id, and else in its light one."""
        if self.step_id:
            if not split_step_id(self.step_id):
                raise Invalid("That is no step id. Give step_id as search shows it, or else give run and index.")
            return api.get(f"/api/steps/{self.step_id}")
        if not self.run or self.index is None:
            raise Invalid("Name the step: give both run and index, or step_id. list_steps shows the indexes.")
        run = api.find_run(self.run)
        if step := next(api.steps(run["id"], self.index, batch=1), None):
            return step
        raise Invalid(f"The run has {counted(run['step_count'], 'step')}, counted from 0, so none is {self.index}.")

    def pinned(self, step: Json) -> Json:
        return {"run": step["run_id"]} if self.run == "latest" else {}


class OfRuns(Tool):
    agent: Words = None
    since: Words = Field(None, description="An ISO 8601 time, or an age such as 30m, 12h or 7d.")
    filters: dict[str, Any] = Field(
        default_factory=dict,
        max_length=30,
        description='Such as {"outcome": "failure", "metadata.task_id": "7"}. Also status, passed, model, tool, tag, '
        "version, prompt_version, session_id, user_id, service, environment, until, flagged (any), forks.",
    )

    @model_validator(mode="before")
    @classmethod
    def _gather_filters(cls, given: Json) -> Json:
        """A model may well give a filter as a parameter of its own."""
        loose = {name: value for name, value in given.items() if _is_filter(name)}
        if not (loose and isinstance(filters := given.get("filters", {}), dict)):
            return given
        return {name: value for name, value in given.items() if name not in loose} | {"filters": filters | loose}

    def where(self) -> Json:
        """Forks are left out unless a filter speaks of them."""
        for name, value in self.filters.items():
            if not (_is_filter(name) or name in ("agent", "since")):
                raise Invalid(f"There is no filter {name[:80]!r}. Use {METADATA}<key> or: {', '.join(_FILTERS)}.")
            if isinstance(value, list | dict) or len(f"{name}{value}") > 2000:
                raise Invalid(f"The filter {name[:80]!r} takes one value, of up to 2,000 characters with its name.")
        forks = None if any("fork" in name for name in self.filters if name in _FILTERS) else False
        times = {"since": _time(self.since or self.filters.get("since")), "until": _time(self.filters.get("until"))}
        return {"agent": self.agent, "forks": forks} | self.filters | times


def _is_filter(name: str) -> bool:
    return name in _FILTERS or name.startswith(METADATA)


def _time(given: Any) -> str | None:
    if not given:
        return None
    if age := _AGO.fullmatch(str(given)):
        return (datetime.now(UTC) - int(age[1]) * _UNITS[age[2]]).isoformat()
    try:
        return datetime.fromisoformat(str(given)).isoformat()
    except ValueError:
        raise Invalid(f"{str(given)[:40]!r} is no time. Give one like 2026-03-01T09:00Z, or an age like 12h.") from None
