"""Holds runs to rules. That happens when they are read, so a new rule covers all old runs at once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from agent_debugger.ingest.bodies import checked
from agent_debugger.insights.amounts import amount
from agent_debugger.model.errors import Invalid
from agent_debugger.model.rules import BUDGETS, Breach, CheckReport, Flag, Rule, RuleBook, RuleResult
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.store.protocols import Store

MAX_RULES = 100
EXAMPLES = 10

_TEXT_LENGTH = 500
_HIGHEST_LIMIT = 10**15


def read_rules(body: Any) -> list[Rule]:
    """Each gets a name. Raises Invalid."""
    rules = checked(body, RuleBook).rules
    if len(rules) > MAX_RULES:
        raise Invalid(f"There may be {MAX_RULES} rules, not {len(rules):,}.")
    for number, (rule, given) in enumerate(zip(rules, body["rules"], strict=True), start=1):
        if problem := _problem(rule, given):
            raise Invalid(f"Rule {number} is not valid: {problem}.")
        rule.name = rule.name or _described(rule)
    names = [rule.name for rule in rules]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise Invalid(f"Two rules have the name {repeated[:80]!r}.")
    return rules


def breaches_of(run: Run, rule: Rule) -> Iterator[Flag]:
    """store/embedded/filters.py has the same meaning, as a filter."""
    if rule.agent not in (None, "", run.agent):
        return
    if rule.never_tool and (at := _place(run, rule.never_tool)) is not None:
        yield Flag("breach", rule.name, f"It called {run.tools[at]}.", run.tools[at])
    if rule.tool and rule.only_after and (at := _place(run, rule.tool)) is not None:
        needed = _place(run, rule.only_after)
        if needed is None or at < needed:
            yield Flag("breach", rule.name, f"It called {run.tools[at]} before any {rule.only_after}.", run.tools[at])
    for budget, figure in BUDGETS.items():
        limit, value = getattr(rule, budget), getattr(run, figure)
        if limit is not None and value is not None and value > limit:
            took, allowed = amount(figure, value), amount(figure, limit)
            excess = f"a little over {allowed}" if took == allowed else f"{took}, over {allowed}"
            yield Flag("breach", rule.name, f"It took {excess}.")


def check(store: Store, where: RunFilter, rules: list[Rule]) -> CheckReport:
    return CheckReport(
        runs=store.analytics.count(where),
        breaching_runs=store.analytics.count(replace(where, breaking=rules)),
        results=[_result(store, where, rule) for rule in rules],
    )


def _result(store: Store, where: RunFilter, rule: Rule) -> RuleResult:
    count = store.analytics.count
    own = replace(where, agent=rule.agent or where.agent)
    if where.agent not in (None, own.agent):
        return RuleResult(rule=rule, runs=0, breaches=0, unknown=0, examples=[])
    breaking = replace(where, breaking=[rule])
    breaches = count(breaking)
    bounded = [figure for budget, figure in BUDGETS.items() if getattr(rule, budget) is not None]
    return RuleResult(
        rule=rule,
        runs=count(own),
        breaches=breaches,
        unknown=max((count(replace(own, lacks=[*own.lacks, figure])) for figure in bounded), default=0),
        examples=[_breach(store, run, rule) for run in store.runs.page(breaking, EXAMPLES).runs] if breaches else [],
    )


def _breach(store: Store, run: Run, rule: Rule) -> Breach:
    flags = list(breaches_of(run, rule))
    tool = next((flag.tool for flag in flags if flag.tool), None)
    calls = (step for step in store.runs.steps(run.id) if step.name == tool and "tool" in step.type) if tool else ()
    step_id = next((step.id for step in calls), None)
    return Breach(run.id, step_id, run.agent, " ".join(flag.message for flag in flags))


def _place(run: Run, tool: str) -> int | None:
    def is_meant(name: str) -> bool:
        return name.startswith(tool[:-1]) if tool.endswith("*") else name == tool

    return next((at for at, name in enumerate(run.tools) if is_meant(name)), None)


def _problem(rule: Rule, given: dict[str, Any]) -> str | None:
    if unknown := next((name for name in given if name not in Rule.__dataclass_fields__), None):
        return f"it has the unknown field {unknown[:40]!r}. The fields are {', '.join(Rule.__dataclass_fields__)}"
    if any(isinstance(value, str) and len(value) > _TEXT_LENGTH for value in given.values()):
        return f"a name may have {_TEXT_LENGTH} characters"
    if bool(rule.tool) != bool(rule.only_after):
        return "`tool` and `only_after` go together. To forbid a tool, use `never_tool`"
    if any(not 0 <= (getattr(rule, budget) or 0) <= _HIGHEST_LIMIT for budget in BUDGETS):
        return "a budget must be from 0 to 10^15"
    if not _described(rule):
        return f"it needs `never_tool`, `tool` with `only_after`, or one of {', '.join(BUDGETS)}"
    return None


def _described(rule: Rule) -> str:
    parts = [f"never {rule.never_tool}"] if rule.never_tool else []
    parts += [f"{rule.tool} only after {rule.only_after}"] if rule.tool else []
    limits = ((figure, getattr(rule, budget)) for budget, figure in BUDGETS.items())
    parts += [f"at most {amount(figure, limit)}" for figure, limit in limits if limit is not None]
    return (f"{rule.agent}: " if rule.agent and parts else "") + ", ".join(parts)[: _TEXT_LENGTH // 2]
