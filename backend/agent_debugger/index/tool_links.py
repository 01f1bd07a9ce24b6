"""Joins each tool call that a model asked for to the span that ran it and to the call that got its result."""

from bisect import bisect_right
from collections import defaultdict, deque

from msgspec import Struct

from agent_debugger.index.facts import Answer, Ask, Facts

_LOOK_BACK = 128


class Link(Struct):
    asker: Facts
    position: int
    ask: Ask
    tools: list[Facts] = []
    reader: Facts | None = None
    answer: Answer | None = None


def link_tools(calls: list[Facts], tools: list[Facts], owners: dict[str, Facts]) -> list[Link]:
    """Both lists are in order of time. Ids may be missing, or be used again in every turn and by every agent."""
    links = _asked_and_answered(calls, owners)
    by_id = defaultdict(list)
    for link in links:
        if link.ask.id:
            by_id[link.ask.id, link.ask.name].append(link)
            by_id[link.ask.id, ""].append(link)

    unmatched = []
    for tool in tools:
        candidates = by_id.get((tool.call_id or "", tool.name)) or by_id.get((tool.call_id or "", ""))
        if not candidates:
            unmatched.append(tool)
            continue
        asked_before = bisect_right(candidates, tool.placed_at, key=lambda link: link.asker.placed_at) or 1
        _best(candidates[max(0, asked_before - _LOOK_BACK) : asked_before], tool, owners).tools.append(tool)
    match_by_name(links, unmatched, owners)
    return links


def match_by_name(links: list[Link], tools: list[Facts], owners: dict[str, Facts]) -> None:
    """Gives each tool to a link that has none yet."""
    upcoming = deque(link for link in links if not link.tools)
    asked: dict[str, list[Link]] = defaultdict(list)
    for tool in tools:
        while upcoming and upcoming[0].asker.placed_at <= tool.placed_at:
            link = upcoming.popleft()
            asked[link.ask.name].append(link)
        if candidates := asked.get(tool.name):
            recent = candidates[-_LOOK_BACK:]
            same_arguments = [link for link in recent if link.ask.arguments_hash == tool.arguments_hash]
            _best(same_arguments or recent, tool, owners).tools.append(tool)
            candidates[-_LOOK_BACK:] = [link for link in recent if not link.tools]


class _Waiting:
    """The latest calls under each id and each name, which wait for their results."""

    def __init__(self) -> None:
        self._queues: dict[tuple[str | None, str | None], deque[Link]] = {}
        self._read_ids: set[str | None] = set()

    def add(self, links: list[Link]) -> None:
        if len(links) == 1:  # The usual case, in which one queue serves under each key.
            ask, only = links[0].ask, deque(links)
            self._queues[ask.id, None] = self._queues[None, ask.name] = self._queues[None, None] = only
            return
        queues: dict[tuple[str | None, str | None], deque[Link]] = defaultdict(deque)
        for link in links:
            for key in {(link.ask.id, None), (None, link.ask.name), (None, None)}:
                queues[key].append(link)
        self._queues |= queues

    def take(self, answer: Answer) -> Link | None:
        queue = self._queues.get((answer.id, None)) if answer.id else None
        if queue is None:  # Without ids on both sides, results come in the order of the calls.
            queue = self._queues.get((None, answer.name))
            if queue and answer.id and (queue[0].ask.id or answer.id in self._read_ids):
                queue = None
        self._read_ids.add(answer.id)
        while queue and queue[0].answer:
            queue.popleft()
        return queue[0] if queue else None


def _asked_and_answered(calls: list[Facts], owners: dict[str, Facts]) -> list[Link]:
    """A result answers its own agent's call. Only one with an id may answer another's, as after a handoff."""
    links: list[Link] = []
    anyones, own = _Waiting(), defaultdict[str | None, _Waiting](_Waiting)
    for call in calls:
        mine = own[owners[call.id].id if call.id in owners else None]
        for answer in call.answers:
            if link := mine.take(answer) or (anyones.take(answer) if answer.id else None):
                link.reader, link.answer = call, answer
        asked = [Link(call, position, ask) for position, ask in enumerate(call.asks)]
        mine.add(asked)
        anyones.add(asked)
        links += asked
    return links


def _best(candidates: list[Link], tool: Facts, owners: dict[str, Facts]) -> Link:
    """Of what its agent's latest model call asked for: the first that has not run, and has the tool's arguments."""
    if len(candidates) == 1:
        return candidates[0]
    candidates = [link for link in candidates if owners.get(link.asker.id) is owners.get(tool.id)] or candidates
    latest = [link for link in candidates if link.asker is candidates[-1].asker]
    return min(latest, key=lambda link: (bool(link.tools), link.ask.arguments_hash != tool.arguments_hash))
