"""A tool, or an order of tools, that this agent's passing runs hardly ever have."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from agent_debugger.debug.story import Scene, Story
from agent_debugger.index.traits import MOST_OF_A_SORT
from agent_debugger.insights.suspects.findings import Finding, counted, folded, suspect
from agent_debugger.model.runs import Run, RunFilter
from agent_debugger.model.steps import Notice
from agent_debugger.model.traits import trait
from agent_debugger.store.analytics import Analytics

LEAST_RUNS = 10

_RARE_SHARE = 0.05
_TOOL, _ORDER = 0.55, 0.3


def rare_actions(story: Story, analytics: Analytics) -> Iterator[Finding]:
    calls = [scene for scene in story.scenes if scene.step.type == "tool_call"]
    if not calls:
        return
    first_of: dict[str, Scene] = {}
    first_after: dict[tuple[str, str], Scene] = {}
    for call in calls:
        first_of.setdefault(call.step.name, call)
    for before, call in pairwise(calls):
        first_after.setdefault((before.step.name, call.step.name), call)
    # Other runs have no more than this many traits of a sort stored.
    tools, orders = list(islice(first_of, MOST_OF_A_SORT)), list(islice(first_after, MOST_OF_A_SORT))
    traits = [*(trait("tool", name) for name in tools), *(trait("then", *pair) for pair in orders)]
    total, counts = _among_passing(story.run, traits, analytics)
    if total < LEAST_RUNS:
        message = f"Rare actions were not looked for: this agent has {counted(total, 'other passing run')}"
        yield Notice("too_few_passing_runs", f"{message}, and that takes {LEAST_RUNS}.")
        return

    users = {name: counts[trait("tool", name)] for name in tools}
    for name, count in users.items():
        if count <= _RARE_SHARE * total:
            reason = f"{name} is called in {_only(count)} of this agent's {total:,} passing runs"
            yield suspect("rare_action", first_of[name], _weight(_TOOL, count, total), reason)
    found = []
    for earlier, name in orders:
        count, base = counts[trait("then", earlier, name)], min(users.get(earlier, 0), users.get(name, 0))
        if base >= LEAST_RUNS and base > _RARE_SHARE * total and count <= _RARE_SHARE * base:
            reason = f"{name} comes right after {earlier} in {_only(count)} of this agent's {total:,} passing runs"
            score = _weight(_ORDER, count, base)
            found.append((None, suspect("rare_action", first_after[earlier, name], score, reason)))
    yield from folded(found)


def _among_passing(run: Run, traits: list[str], analytics: Analytics) -> tuple[int, Counter[str]]:
    """How many others there are, and how many of them have each trait."""
    passing = RunFilter(agent=run.agent, lacks=[] if run.agent else ["agent"], passed=True, forks=False)
    own = replace(passing, ids=[run.id])
    is_one = analytics.count(own)
    if (total := analytics.count(passing) - is_one) < LEAST_RUNS:
        return total, Counter()
    counts = Counter(analytics.trait_counts(passing, traits))
    if is_one:
        counts -= Counter(analytics.trait_counts(own, traits))
    return total, counts


def _weight(most: float, count: int, total: int) -> float:
    """None of ten says less than none of a thousand."""
    return most * total / (total + LEAST_RUNS) * (1 - count / total / (2 * _RARE_SHARE))


def _only(count: int) -> str:
    return f"only {count:,}" if count else "none"
