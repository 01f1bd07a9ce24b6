"""A run filter as SQL."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from agent_debugger.model.json_values import as_text
from agent_debugger.model.rules import BUDGETS, Rule
from agent_debugger.model.runs import METADATA, SILENCE, RunFilter
from agent_debugger.model.times import to_ns
from agent_debugger.store.sql import fields

# A piece of SQL, and its parameters.
Term = tuple[str, list[Any]]
# Gives the rows of such a piece.
Query = Callable[[str, list[Any]], list[Any]]

LIST_FILTERS = {"model": "models", "tool": "tools", "tag": "tags"}
EQUAL_FILTERS = (
    "agent",
    "outcome",
    "session_id",
    "user_id",
    "version",
    "prompt_version",
    "service",
    "environment",
    "forked_from",
    "fork_id",
)
# These take ids joined by commas, and any texts as a JSON array. Either is far quicker to bind than a list.
LISTED = "IN (SELECT unnest(string_split(?, ',')))"
AMONG = """IN (SELECT unnest(from_json(?, '["VARCHAR"]')))"""
PASSED = "coalesce(outcome = 'success', status = 'completed')"
FAILED = "coalesce(outcome = 'failure', false)"


def conditions_of(where: RunFilter) -> Term:
    given: list[tuple[str, Any]] = [(f'"{name}" = ?', getattr(where, name)) for name in EQUAL_FILTERS]
    given += [(f"list_contains({listed}, ?)", getattr(where, name)) for name, listed in LIST_FILTERS.items()]
    given += [("list_contains(metadata_pairs, ?)", fields.metadata_pair(*pair)) for pair in where.metadata.items()]
    given += [("list_contains(traits, ?)", where.trait), ("NOT list_contains(traits, ?)", where.without_trait)]
    given += [("(forked_from IS NOT NULL) = ?", where.forks), ("has_agent = ?", None if where.all else True)]
    given.append(("starts_with(id, ?)", where.id_prefix))
    given.append((f"id {LISTED}", None if where.ids is None else ",".join(where.ids)))
    terms = [(condition, [value]) for condition, value in given if value is not None]
    terms += [where.found_by_search] if where.found_by_search else []
    return joined("AND", [*terms, *_of_times(where), *_of_standing(where), *map(_lacking, where.lacks)])


def column(name: str) -> str:
    if name not in fields.RUN_FIELDS:
        raise KeyError(name)
    return f'"{name}"'


def status_now() -> Term:
    silent_since = to_ns(datetime.now(UTC) - SILENCE) // 1000
    return "CASE WHEN status = 'running' AND epoch_us(received_at) < ? THEN 'incomplete' ELSE status END", [
        silent_since
    ]


def metadata_pair_of(key: str) -> Term:
    return "list_filter(metadata_pairs, lambda pair: starts_with(pair, ?))[1]", [f"{as_text([key])[:-1]},"]


def _of_times(where: RunFilter) -> Iterator[Term]:
    if where.since:
        yield "listed_at >= ?", [to_ns(where.since)]
    if where.until:
        yield "listed_at <= ?", [to_ns(where.until)]
    if where.active_since:
        # A run that is still going may have been silent for a while.
        silence = f"CASE status WHEN 'running' THEN {SILENCE // timedelta(microseconds=1)} ELSE 0 END"
        yield f"epoch_us(coalesce(ended_at, received_at)) + {silence} >= ?", [to_ns(where.active_since) // 1000]


def _of_standing(where: RunFilter) -> Iterator[Term]:
    if where.status:
        status, values = status_now()
        yield f"{status} = ?", [*values, where.status]
    if where.problems:
        yield f"(error_count > 0 OR status = 'failed' OR {FAILED})", []
    if where.passed is not None:
        yield PASSED if where.passed else FAILED, []
    if where.breaking is not None:
        yield joined("OR", list(map(_broken, where.breaking)))


def _lacking(name: str) -> Term:
    if name.startswith(METADATA):
        pair, values = metadata_pair_of(name.removeprefix(METADATA))
        return f"{pair} IS NULL", values
    if name in LIST_FILTERS:
        return f"len({LIST_FILTERS[name]}) = 0", []
    return f"{column(name)} IS NULL", []


def _broken(rule: Rule) -> Term:
    """As insights/rules.py has it for one run. A run's `tools` are in the order of their first calls."""
    limits = ((figure, getattr(rule, budget)) for budget, figure in BUDGETS.items())
    terms: list[Term] = [(f"{figure} > ?", [limit]) for figure, limit in limits if limit is not None]
    if rule.never_tool:
        place, values = _place_of(rule.never_tool)
        terms.append((f"{place} IS NOT NULL", values))
    if rule.tool and rule.only_after:
        (place, values), (other, others) = _place_of(rule.tool), _place_of(rule.only_after)
        terms.append((f"{place} < coalesce({other}, len(tools) + 1)", values + others))
    broken = joined("OR", terms)
    return joined("AND", [("agent = ?", [rule.agent]), broken]) if rule.agent else broken


def _place_of(tool: str) -> Term:
    if tool.endswith("*"):
        return "list_position(list_transform(tools, lambda name: starts_with(name, ?)), true)", [tool[:-1]]
    return "list_position(tools, ?)", [tool]


def joined(word: str, terms: list[Term]) -> Term:
    sql = f" {word} ".join(condition for condition, _ in terms) or str(word == "AND")
    return f"({sql})", [value for _, values in terms for value in values]
