"""The traits of a run, which patterns are mined from and which a filter can ask for."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, combinations, islice, pairwise

from agent_debugger.index.error_forms import form_of
from agent_debugger.index.facts import Facts
from agent_debugger.model.json_values import as_text
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Step
from agent_debugger.model.traits import trait

# Of each sort, the first ones in the run.
MOST_OF_A_SORT = 100

_ORDERED_TOOLS = 14
_REPEATS = 3
_VALUE_LENGTH = 100


def traits_of(run: Run, steps: list[Step], spans: Collection[Facts]) -> list[str]:
    if not run.has_agent:
        return _first_distinct(_of_errors(run, steps))
    tools = [step.name for step in steps if step.type == "tool_call"]
    pairs = list(combinations(run.tools[:_ORDERED_TOOLS], 2))
    sorts = (
        (trait("tool", name) for name in run.tools),
        _of_order(tools),
        (trait("both", *sorted(pair)) for pair in pairs),
        (trait("before", *pair) for pair in pairs),
        _of_arguments(spans),
        _of_errors(run, steps),
        _of_setup(run, steps, spans),
    )
    return list(chain.from_iterable(map(_first_distinct, sorts)))


def _first_distinct(traits: Iterator[str]) -> list[str]:
    found: dict[str, None] = {}
    for each in traits:
        found[each] = None
        if len(found) == MOST_OF_A_SORT:
            break
    return list(found)


def _of_order(tools: list[str]) -> Iterator[str]:
    if tools:
        yield from (trait("first", tools[0]), trait("last", tools[-1]))
    yield from (trait("repeats", name) for name, calls in Counter(tools).items() if calls >= _REPEATS)
    yield from (trait("then", *pair) for pair in dict.fromkeys(pairwise(tools)))


def _of_arguments(spans: Collection[Facts]) -> Iterator[str]:
    """In order of time, since only the first are kept and the order of arrival must not matter."""
    calling = sorted((span for span in spans if span.arguments), key=lambda span: (span.placed_at, span.id))
    for tool, name, value in dict.fromkeys(each for span in calling for each in span.arguments):
        yield trait("argument", tool, name, value)
        if not isinstance(value, str) and not 0 <= value < 10:
            yield trait("magnitude", tool, name, _magnitude(value))


def _magnitude(number: float) -> str:
    if number < 0:
        return "below 0"
    power = min(int(math.log10(number)), 9)
    return f"from {10**power:,} " + ("up" if power == 9 else f"to {10 ** (power + 1):,}")


def _of_errors(run: Run, steps: list[Step]) -> Iterator[str]:
    """An error that plumbing passes up is its step's, and counts only if it ends the run or no step has one."""
    failed = [step for step in steps if (step.error or step.apparent_error) and not step.plumbing]
    if run.error and not any(step.error and step.error in run.error for step in failed[-3:]):
        yield trait("error", form_of(run.error))
    for step in failed or ([] if run.error else [step for step in steps if step.error]):
        form = form_of(step.error or step.apparent_error or "")
        yield trait("error", form)
        if not step.plumbing:
            yield trait("step_error", step.name, form)
        if step.type in ("tool_call", "tool_result"):
            yield trait("tool_error", step.name)


def _of_setup(run: Run, steps: list[Step], spans: Collection[Facts]) -> Iterator[str]:
    for kind in ("version", "prompt_version", "environment", "service"):
        if value := getattr(run, kind):
            yield trait(kind, value)
    yield from (trait("model", name) for name in run.models)
    yield from sorted(trait("setting", *each) for each in {each for span in spans for each in span.settings})[:20]
    yield from (trait("sub_agent", step.name) for step in steps if step.type == "sub_agent")
    yield from (trait("tag", tag) for tag in islice(run.tags, 20))
    for key, value in run.metadata.items():
        if not isinstance(value, dict | list) and len(text := as_text(value)) <= _VALUE_LENGTH:
            yield trait("metadata", key, text)
