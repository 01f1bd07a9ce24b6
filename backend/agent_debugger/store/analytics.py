"""What may be asked of storage about many runs at once. It follows the rules of protocols.py."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from agent_debugger.model.batches import Trials
from agent_debugger.model.patterns import ErrorGroup
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import CallFigures, Dimension, Group
from agent_debugger.model.steps import Step

# A run filter's name, `metadata.<key>`, or a period in seconds, whose keys are then the seconds at which each starts.
GroupBy = str | int


@dataclass(slots=True)
class Population:
    """One agent's finished runs, newest first, as columns. A set of them is an integer with a bit for each."""

    agent: str | None
    run_ids: list[str]
    passed: list[bool]
    assumed_successes: int
    tasks: list[str | None]
    # By the name of a run's figure, and by that of a score.
    figures: dict[str, list[float | None]]
    scores: dict[str, dict[int, float]] = field(default_factory=dict)
    traits: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Habits:
    """The three quartiles of an agent's figures, where enough are known, and the runs that called each rare tool."""

    agent: str
    runs: int
    quartiles: dict[str, tuple[float, float, float]]
    rare_tools: dict[str, int] = field(default_factory=dict)


class Analytics(Protocol):
    """A completed run with no outcome counts as passed. Scores are those of evaluations and of annotations."""

    def count(self, where: RunFilter) -> int: ...

    def groups(
        self, where: RunFilter, by: GroupBy | None, limit: int, offset: int = 0, latest_first: bool = False
    ) -> tuple[list[Group], int]:
        """The largest first, and how many there are in all. With no `by`, exactly one. Rates of success are not set."""

    def calls(
        self, where: RunFilter, by: Literal["model", "tool"], names: Collection[str]
    ) -> dict[str, CallFigures]: ...

    def dimensions(self, where: RunFilter, limit: int) -> list[Dimension]:
        """The metadata keys, the commonest first."""

    def trials(self, where: RunFilter, by: str) -> dict[str | None, Trials]: ...

    def populations(
        self, where: RunFilter, task_keys: Collection[str], most_runs: int, least_runs: int, most_traits: int
    ) -> list[Population]:
        """Of the latest runs. Their traits are the commonest of those that `least_runs` of an agent's have."""

    def trait_counts(self, where: RunFilter, traits: Collection[str]) -> dict[str, int]:
        """The runs that have each, where any does."""

    def errors(self, where: RunFilter, limit: int, offset: int = 0) -> list[ErrorGroup]:
        """The commonest first, without their `example`."""

    def failed_steps(self, run_ids: Collection[str]) -> list[Step]:
        """Those with an apparent error too. Without their indexes, the earliest first."""

    def habits(self, most_agents: int, least_runs: int, rare_share: float) -> list[Habits]:
        """Of the finished runs that are no forks."""

    def write_parquet(self, table: Literal["runs", "steps"], where: RunFilter, path: Path) -> None:
        """The light fields, with JSON as text."""
