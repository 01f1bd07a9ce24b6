"""Puts steps in start order, but where clocks disagree with what must have come first, believes the latter."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from agent_debugger.index.facts import Facts
from agent_debugger.index.tree import in_time


def place(spans: dict[str, Facts], parent: dict[str, str], causes: Iterable[tuple[str, str]]) -> dict[str, int]:
    """A time for each span, in order and all different. `causes` are pairs of an earlier and a later span id."""
    followers = defaultdict(list)
    waits_for = dict.fromkeys(spans, 0)
    for earlier, later in [*((above, child) for child, above in parent.items()), *causes]:
        followers[earlier].append(later)
        waits_for[later] += 1

    ready = [in_time(span) for span in spans.values() if not waits_for[span.id]]
    heapq.heapify(ready)
    # Spans whose parent is placed. Wrong tool-call ids can make a cycle, and then one of these goes next.
    stalled = [in_time(span) for span in spans.values() if waits_for[span.id] and span.id not in parent]
    heapq.heapify(stalled)

    placed: dict[str, int] = {}
    clock = 0
    while len(placed) < len(spans):
        at, _, _, span_id = heapq.heappop(ready or stalled)
        if span_id in placed:
            continue
        placed[span_id] = clock = at if at > clock else clock + 1
        for later in followers.get(span_id, ()):
            waits_for[later] -= 1
            if not waits_for[later]:
                heapq.heappush(ready, in_time(spans[later]))
            elif parent.get(later) == span_id:
                heapq.heappush(stalled, in_time(spans[later]))
    return placed
