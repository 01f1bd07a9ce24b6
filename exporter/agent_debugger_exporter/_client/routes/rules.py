"""The team's rules, and checking runs against them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from agent_debugger_exporter._client.binding import route
from agent_debugger_exporter._client.requests import Json, Request, get, read_json
from agent_debugger_exporter._client.routes.fields import CountedFilters, filter_query

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Rule(TypedDict, total=False):
    name: str | None
    agent: str | None
    never_tool: str | None
    tool: str | None
    only_after: str | None
    max_cost_usd: float | None
    max_steps: float | None
    max_llm_calls: float | None
    max_tool_calls: float | None
    max_tokens: float | None
    max_duration_ms: float | None


class RuleRoutes:
    @route
    def rules(self) -> Request[list[Rule]]:
        """The saved rules."""
        return get("/api/rules").giving("rules")

    @route
    def set_rules(self, rules: Iterable[Rule]) -> Request[list[Rule]]:
        """Replaces the saved rules, and gives them with their names."""
        return Request("PUT", "/api/rules", read_json, body={"rules": list(rules)}).giving("rules")

    @route
    def check(self, rules: Iterable[Rule] | None = None, **filters: Unpack[CountedFilters]) -> Request[Json]:
        """Holds the runs that match to the saved rules, or to these, which are not saved.

        `breaching_runs` is also 0 if there are no `runs`, or no rules and so no `results`.
        """
        query = filter_query(filters, CountedFilters)
        if rules is None:
            return get("/api/check", query)
        return Request("POST", "/api/check", read_json, query, body={"rules": list(rules)})
