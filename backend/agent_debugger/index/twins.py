"""One real call counts once, however many spans describe it."""

from collections import defaultdict, deque

from msgspec import Struct
from msgspec.structs import replace

from agent_debugger.index.facts import Facts
from agent_debugger.index.sameness import are_different_calls, are_sibling_twins, holds_in_time, is_same_tool_call
from agent_debugger.index.tree import Tree, in_time

_MOST_COMPARED = 64
_MOST_PASSED_UP = 8


class Call(Struct):
    """`facts` are those of the span that stands for the call, with its gaps filled from its `twins`."""

    facts: Facts
    twins: list[Facts] = []


def model_calls(tree: Tree) -> list[Call]:
    """In order of time. A model span that is in no call is a wrapper around several."""
    spans = [each for each in tree.top_down if each.kind == "model"]
    above = tree.nearest_above(lambda each: each.kind in ("model", "tool", "agent"))
    inside: dict[str | None, list[list[Facts]]] = defaultdict(list)
    for span in reversed(spans):
        groups = _with_outer_span(span, _joined_siblings(inside.pop(span.id, [])))
        outer = above.get(span.id)
        is_wrapped = outer is not None and outer.kind == "model" and not span.native
        # Only so many are passed up, or a deep chain of model spans would cost its depth for each of them.
        inside[outer.id if outer and is_wrapped else None] += groups[-_MOST_PASSED_UP:]
        inside[None] += groups[:-_MOST_PASSED_UP]
    calls = map(_merged, _with_late_answers(_joined_siblings(inside[None])))
    return sorted(calls, key=lambda call: in_time(call.facts))


def tool_calls(tree: Tree) -> list[Call]:
    """In order of time. A tool span right inside one of the same call, as under MCP, is its twin."""
    above = tree.nearest_above(lambda each: each.kind in ("model", "tool", "agent"))
    group_of: dict[str, list[Facts]] = {}
    groups = []
    for span in tree.top_down:
        if span.kind != "tool":
            continue
        outer = above.get(span.id)
        if outer and outer.kind == "tool" and is_same_tool_call(outer, span):
            group_of[span.id] = group_of[outer.id]
        else:
            group_of[span.id] = []
            groups.append(group_of[span.id])
        group_of[span.id].append(span)
    calls = (_filled(group[0], group[1:]) for group in _with_logged_tools(groups))
    return sorted(calls, key=lambda call: in_time(call.facts))


def _with_logged_tools(groups: list[list[Facts]]) -> list[list[Facts]]:
    """A coding agent may send a span and a log record for one call."""
    by_id = {group[0].call_id: group for group in groups if group[0].call_id and not group[0].from_logs}
    apart = []
    for group in groups:
        if group[0].from_logs and group[0].call_id in by_id:
            by_id[group[0].call_id] += group
        else:
            apart.append(group)
    return apart


def _with_outer_span(outer: Facts, groups: list[list[Facts]]) -> list[list[Facts]]:
    """It is the twin of the one call inside it, a wrapper that repeats the totals of several, or a call of its own."""
    if not groups:
        return [[outer]]
    calls = [_merged(group).facts for group in groups]
    alike = [group for group, call in zip(groups, calls, strict=True) if not are_different_calls(outer, call)]
    outputs = [call.usage.output or 0 for call in calls if call.embedding == outer.embedding]
    if len(outputs) > 1 and (alike or (outer.usage.output or 0) >= sum(outputs)):
        return groups
    if alike:
        alike[0].append(outer)
        return groups
    return [*groups, [outer]]


def _joined_siblings(groups: list[list[Facts]]) -> list[list[Facts]]:
    """Two instrumentations of one call: different scopes, one span within the other, and the same answer."""
    if len(groups) < 2 or len({_source(span) for group in groups for span in group}) < 2:
        return groups
    joined: list[list[Facts]] = []
    alike: dict[object, deque[list[Facts]]] = defaultdict(lambda: deque(maxlen=_MOST_COMPARED))
    for group in sorted(groups, key=lambda group: (group[-1].start, -group[-1].end, group[-1].id)):
        call = _merged(group).facts
        # However many calls run at once, a twin is among the latest with the same id, usage or words.
        keys = [
            *filter(None, (call.response_id, call.usage and call.usage.output, call.output_gist, call.request)),
            None,
        ]
        earlier = (each for key in keys for each in alike[key] if holds_in_time(each[-1], group[-1]))
        if twin := next((each for each in earlier if _are_siblings(each, group)), None):
            twin[:0] = group
            continue
        joined.append(group)
        for key in keys:
            alike[key].append(group)
    return joined


def _with_late_answers(groups: list[list[Facts]]) -> list[list[Facts]]:
    """A streamed call's span may end before its answer, which then comes in a span of no length, as Logfire's does."""
    unanswered: dict[tuple[str, tuple[int, int] | None], list[Facts]] = {}
    apart = []
    for group in sorted(groups, key=lambda group: in_time(group[-1])):
        span = group[-1]
        key = span.scope, span.context_key
        if span.start == span.end and span.output_gist and key in unanswered:
            unanswered.pop(key).insert(0, span)
            continue
        apart.append(group)
        if span.has_context and span.end > span.start and not (span.output_gist or span.error or span.native):
            unanswered[key] = group
    return apart


def _are_siblings(outer: list[Facts], inner: list[Facts]) -> bool:
    if outer[0].native or inner[0].native or set(map(_source, outer)) & set(map(_source, inner)):
        return False
    return are_sibling_twins(_merged(outer).facts, _merged(inner).facts)


def _source(span: Facts) -> tuple[str, str | None]:
    return span.scope, span.span_name if span.from_logs else None


def _merged(group: list[Facts]) -> Call:
    """The outermost span that has the content stands for the call: it is the one that sits in the agent's tree."""
    if len(group) == 1:
        return Call(group[0])
    outermost_first = group[::-1]
    ranked = sorted(outermost_first, key=lambda span: (not span.has_context, span.from_logs))
    return _filled(ranked[0], ranked[1:])


def _filled(facts: Facts, twins: list[Facts]) -> Call:
    for twin in twins:
        priced = max(facts, twin, key=_fullness_of_usage)
        facts = replace(
            facts,
            usage=priced.usage,
            cost_usd=priced.cost_usd,
            response_id=facts.response_id or twin.response_id,
            call_id=facts.call_id or twin.call_id,
            error=facts.error or twin.error,
            input_gist=facts.input_gist or twin.input_gist,
            output_gist=facts.output_gist or twin.output_gist,
            answer=facts.answer or twin.answer,
            asks=twin.asks if len(twin.asks) > len(facts.asks) else facts.asks,
            context_window=facts.context_window or twin.context_window,
            has_tools=facts.has_tools or twin.has_tools,
        )
    return Call(facts, twins)


def _fullness_of_usage(span: Facts) -> tuple[bool, bool, bool, bool]:
    usage = span.usage
    return (
        bool(usage.input or usage.output),
        span.cost_usd is not None,
        bool(usage.cache_read or usage.cache_write),
        bool(usage),
    )
