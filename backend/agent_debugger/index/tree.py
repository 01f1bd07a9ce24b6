"""The spans of a run as a forest, whatever their parent ids claim."""

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter

from agent_debugger.index.facts import Facts


class Tree:
    def __init__(self, spans: dict[str, Facts]) -> None:
        self.spans = spans
        self.parent = {each.id: each.parent_id for each in spans.values() if each.parent_id and each.parent_id in spans}
        self.orphans = {each.id for each in spans.values() if each.parent_id and each.id not in self.parent}
        self.cut_from_cycle = self._break_cycles()

        self.children: dict[str, list[Facts]] = defaultdict(list)
        self.tops: list[Facts] = []
        for each in sorted(spans.values(), key=in_time):
            (self.children[self.parent[each.id]] if each.id in self.parent else self.tops).append(each)
        self.tops.sort(key=lambda top: top.parent_id is not None or top.from_logs)

        # Level by level, so a parent is always before its children. The list grows as it is walked.
        self.top_down = list(self.tops)
        for each in self.top_down:
            self.top_down.extend(self.children.get(each.id, ()))

    def nearest_above(self, wanted: Callable[[Facts], bool]) -> dict[str, Facts]:
        """For each span that has one, its nearest ancestor that is wanted."""
        nearest: dict[str, Facts] = {}
        for each in self.top_down:
            if children := self.children.get(each.id):
                ancestor = each if wanted(each) else nearest.get(each.id)
                if ancestor:
                    nearest.update((child.id, ancestor) for child in children)
        return nearest

    def ancestors_of(self, span_ids: list[str]) -> set[str]:
        ancestors: set[str] = set()
        for span_id in span_ids:
            at = self.parent.get(span_id)
            while at and at not in ancestors:
                ancestors.add(at)
                at = self.parent.get(at)
        return ancestors

    def _break_cycles(self) -> set[str]:
        """Cuts each cycle above its earliest span."""
        cut = set()
        walked_from: dict[str, str] = {}
        for start in self.spans:
            path, at = [], start
            while at not in walked_from and at in self.parent:
                walked_from[at] = start
                path.append(at)
                at = self.parent[at]
            if path and walked_from.get(at) == start:
                earliest = min((self.spans[each] for each in path[path.index(at) :]), key=in_time)
                del self.parent[earliest.id]
                cut.add(earliest.id)
        return cut


in_time: Callable[[Facts], tuple[int, int, int, str]] = attrgetter("placed_at", "arrived_at", "end", "id")
