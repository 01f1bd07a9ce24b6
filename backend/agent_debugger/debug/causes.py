"""What led to a step, what it led to, and what it read and wrote."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agent_debugger.debug.accesses import reads_of, writes_of
from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.story import Scene, Story
from agent_debugger.model import ids
from agent_debugger.model.causes import Cause, Causes, Relation
from agent_debugger.model.lineage import Attribution
from agent_debugger.model.steps import Notice, Step
from agent_debugger.store.protocols import Runs

MAX_CAUSES = 200

_CUT = Notice("causes_cut", f"Only the first {MAX_CAUSES} causes and effects are listed.")
_TRIGGERS: dict[Relation, str] = {
    "declared": "The agent says that {} caused it.",
    "tool_call": "{} asked for it.",
    "tool_result": "The result of {} came back.",
    "link": "Its span links to {}.",
    "sub_agent_run": "The sub-agent {} of another run was started.",
    "parent": "It ran inside {}.",
    "sequence": "It came after {}; no cause was recorded.",
}


class _Edge(NamedTuple):
    cause: str
    effect: str
    relation: Relation
    attribution: Attribution = "exact"


def causes_of(runs: Runs, story: Story, scene: Scene) -> Causes:
    step, edges = scene.step, story.derived(_Edges)
    into, out = list(edges.into.get(step.id, ())), list(edges.out_of.get(step.id, ()))
    if step.id == edges.opening_id:
        into = [_Edge(each, step.id, "sub_agent_run") for each in runs.steps_linking(step.run_id, MAX_CAUSES)] + into
    out += _into_other_runs(runs, step, edges.stands_for(step.id))
    is_cut = max(len(into), len(out)) > MAX_CAUSES
    into, out = into[:MAX_CAUSES], out[:MAX_CAUSES]
    steps = _steps(runs, story, [edge.cause for edge in into] + [edge.effect for edge in out])
    caused_by = [Cause(edge.cause, steps.get(edge.cause), edge.relation, edge.attribution) for edge in into]
    cost, tokens = edges.totals[step.id]
    return Causes(
        agent=story.agent_of(scene),
        trigger=_trigger(scene, caused_by, is_opening=step.id == edges.opening_id),
        cost_usd=step.cost_usd,
        total_cost_usd=cost and round(cost, 12),
        total_tokens=tokens,
        caused_by=caused_by,
        caused=[Cause(edge.effect, steps.get(edge.effect), edge.relation, edge.attribution) for edge in out],
        reads=reads_of(scene),
        writes=writes_of(scene),
        warnings=[_CUT] if is_cut else [],
    )


class _Edges:
    """Those that start or end in one run. Each step's causes are in order, from the most telling."""

    def __init__(self, story: Story) -> None:
        self.into: dict[str, list[_Edge]] = {}
        self.out_of: dict[str, list[_Edge]] = {}
        self.totals = _totals(story)
        self._story = story
        self._pairs = story.derived(Pairs)
        self._asked: dict[str, list[Scene]] = {}
        self._shown_parents: dict[str | None, str | None] = {}
        self._last_child: dict[str | None, str] = {}
        shown = [scene for scene in story.scenes if not scene.step.plumbing] or story.scenes
        self.opening_id = shown[0].step.id
        for scene in story.scenes:
            self._add(scene)

    def stands_for(self, step_id: str) -> list[str]:
        """A link to or from a run's outer span belongs to the first step that is shown, too."""
        is_opening = step_id == self.opening_id
        return [step_id, *(each.step.id for each in self._wrappers() if is_opening)]

    def _wrappers(self) -> list[Scene]:
        return [each for each in self._story.ancestors(self._story.by_id[self.opening_id]) if each.step.plumbing]

    def _add(self, scene: Scene) -> None:
        step = scene.step
        parent = self._shown_parents.get(step.parent_id)
        self._shown_parents[step.id] = parent if step.plumbing else step.id
        edges = [*_named(scene, step.id), *self._by_messages(scene)]
        if step.id == self.opening_id:
            edges += [edge for wrapper in self._wrappers() for edge in _named(wrapper, step.id)]
        if not step.plumbing:
            if not edges and parent in self._last_child:
                edges.append(_Edge(self._last_child[parent], step.id, "sequence", "heuristic"))
            self._last_child[parent] = step.id
        if above := step.parent_id if step.plumbing else parent:
            edges.append(_Edge(above, step.id, "parent"))
        most_telling: dict[str, _Edge] = {}
        for edge in edges:
            most_telling.setdefault(edge.cause, edge)
        self.into[step.id] = list(most_telling.values())
        for edge in self.into[step.id]:
            self.out_of.setdefault(edge.cause, []).append(edge)

    def _by_messages(self, scene: Scene) -> Iterator[_Edge]:
        sources, step_id = scene.row.sources, scene.step.id
        if asker := self._pairs.asker_of(scene):
            self._asked.setdefault(asker, []).append(scene)
        if call := self._pairs.call_of.get(step_id):
            is_inside = scene.step.parent_id == call.step.id
            yield _Edge(call.step.id, step_id, "tool_call", "exact" if is_inside else "heuristic")
        if sources.asked_by:
            yield _Edge(sources.asked_by, step_id, "tool_call", "exact" if sources.asked_by_id else "heuristic")
        for tool in self._asked.get(sources.previous_call_id or "", ()):
            answered = tool.row.sources.answered_in
            is_read_here = answered and answered.span in (sources.own, *sources.twins)
            yield _Edge(tool.step.id, step_id, "tool_result", "exact" if is_read_here else "heuristic")


def _named(scene: Scene, effect: str) -> Iterator[_Edge]:
    declared = set(scene.row.sources.caused_by)
    return (_Edge(cause, effect, "declared" if cause in declared else "link") for cause in scene.row.named_causes)


def _totals(story: Story) -> dict[str, tuple[float | None, int | None]]:
    """The cost and tokens of each step together with those inside it."""
    totals = {scene.step.id: (scene.step.cost_usd, scene.step.total_tokens) for scene in story.scenes}
    for step in (scene.step for scene in reversed(story.scenes)):
        if step.parent_id in totals:
            (cost, tokens), (inner_cost, inner_tokens) = totals[step.parent_id], totals[step.id]
            totals[step.parent_id] = _added(cost, inner_cost), _added(tokens, inner_tokens)
    return totals


def _added(own: Any, inner: Any) -> Any:
    return own if inner is None else (own or 0) + inner


def _into_other_runs(runs: Runs, step: Step, own_ids: list[str]) -> list[_Edge]:
    naming = [each for own in own_ids for each in runs.steps_naming(own, MAX_CAUSES + 1)]
    naming = [each for each in naming if not each.startswith(step.run_id)]
    rows = runs.find_steps(naming) if naming else {}
    edges = [
        _Edge(step.id, each, "declared" if set(own_ids) & set(rows[each].sources.caused_by) else "link")
        for each in dict.fromkeys(naming)
        if each in rows
    ]
    if step.linked_run_id:
        opening = [each for each in runs.steps(step.linked_run_id, 0, 100) if not each.plumbing][:1]
        edges += [_Edge(step.id, each.id, "sub_agent_run") for each in opening]
    return edges


def _steps(runs: Runs, story: Story, step_ids: list[str]) -> dict[str, Step]:
    elsewhere = [each for each in step_ids if each not in story.by_id and ids.split_step_id(each)]
    rows = runs.find_steps(elsewhere) if elsewhere else {}
    rows |= {each: story.by_id[each].row for each in step_ids if each in story.by_id}
    return {step_id: row.step for step_id, row in rows.items()}


def _trigger(scene: Scene, caused_by: list[Cause], is_opening: bool) -> str:
    told = [cause for cause in caused_by if cause.relation not in ("sequence", "parent")]
    if not told and scene.received and scene.received[-1].role == "user":
        return "A message with the role user came in."
    if not caused_by:
        return "The run began." if is_opening or scene.step.index == 0 else "No cause was recorded."
    relation = caused_by[0].relation
    names = [
        each.step.name if each.step else "a step that is not here" for each in caused_by if each.relation == relation
    ]
    distinct = list(dict.fromkeys(names))
    return _TRIGGERS[relation].format(", ".join(distinct[:3]) + (" and others" if distinct[3:] else ""))
