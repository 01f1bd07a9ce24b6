"""Flags runs that break the team's rules, and runs that are far from their agent's habits."""

import threading
import time
from dataclasses import replace
from typing import Any, Literal

import msgspec

from agent_debugger.insights.amounts import amount
from agent_debugger.insights.rules import breaches_of, read_rules
from agent_debugger.model.errors import NotFound
from agent_debugger.model.json_values import as_text
from agent_debugger.model.rules import BUDGETS, Flag, Rule
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.store.analytics import Habits
from agent_debugger.store.protocols import Store

Flagged = Literal["any", "breach", "unusual"]

MOST_AGENTS = 50
LEAST_RUNS = 30
RARE_SHARE = 0.005
MOST_RARE_TOOLS = 10

_KEY = "rules"
# Beside three times the median, a figure must pass it by this much to be worth a look.
_LEAST_EXCESS = {"cost_usd": 0.001, "step_count": 5, "duration_ms": 2000}
_BUDGET_OF = {figure: budget for budget, figure in BUDGETS.items()}


class Flagger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._norms: dict[str | None, list[tuple[Rule, str]]] = {}
        self._norms_due = 0.0
        self._lock = threading.Lock()
        self.load_rules()

    def load_rules(self) -> None:
        with self._lock:
            self.rules = msgspec.json.decode(self._store.settings.read().get(_KEY, "[]"), type=list[Rule])

    def replace_rules(self, body: Any) -> None:
        rules = read_rules(body)
        with self._lock:
            self._store.settings.write({_KEY: as_text(rules)})
            self.rules = rules

    def flag(self, run: Run) -> Run:
        run.flags = [flag for rule in self.rules for flag in breaches_of(run, rule)]
        for rule, usually in self._current_norms().get(run.agent, []):
            for found in breaches_of(run, rule):
                what = found.message.partition(", over")[0].rstrip(".")
                run.flags.append(Flag("unusual", None, f"{what}, {usually}.", found.tool))
        return run

    def narrowed(self, where: RunFilter, flagged: Flagged | None, rule_name: str | None) -> RunFilter:
        if rule_name:
            if named := [rule for rule in self.rules if rule.name == rule_name]:
                return replace(where, breaking=named)
            raise NotFound(f"There is no rule {rule_name[:80]!r}. GET /api/rules lists them.")
        if flagged is None:
            return where
        norms = [] if flagged == "breach" else [rule for each in self._current_norms().values() for rule, _ in each]
        return replace(where, breaking=([] if flagged == "unusual" else self.rules) + norms)

    def _current_norms(self) -> dict[str | None, list[tuple[Rule, str]]]:
        """Worked out again after a second, or as seldom as keeps that to a hundredth of the time."""
        with self._lock:
            if (began := time.monotonic()) > self._norms_due:
                habits = self._store.analytics.habits(MOST_AGENTS, LEAST_RUNS, RARE_SHARE)
                self._norms = {each.agent: _norms_of(each) for each in habits}
                self._norms_due = began + max(1, min(60, 100 * (time.monotonic() - began)))
            return self._norms


def _norms_of(habits: Habits) -> list[tuple[Rule, str]]:
    """As rules, each with what is usual. A figure's limit is Tukey's outer fence, on a logarithmic scale."""
    norms = []
    for figure, (low, median, high) in habits.quartiles.items():
        if low > 0:
            limit = max(high * min(high / low, 100) ** 3, 3 * median, median + _LEAST_EXCESS[figure])
            budget: dict[str, Any] = {_BUDGET_OF[figure]: limit}
            norms.append((Rule(agent=habits.agent, **budget), f"where this agent's median is {amount(figure, median)}"))
    rarest = sorted(habits.rare_tools.items(), key=lambda pair: (pair[1], pair[0]))[:MOST_RARE_TOOLS]
    for tool, runs in rarest:
        # A rule would take that star for a wildcard.
        if not tool.endswith("*"):
            usually = f"as {runs:,} of its agent's {habits.runs:,} runs did"
            norms.append((Rule(agent=habits.agent, never_tool=tool), usually))
    return norms
