"""A run's steps as a tree. Nothing here recurses, since a chain of parents may be as long as the run."""

from collections import defaultdict
from collections.abc import Iterator

from agent_debugger.cli.api import Api, Json, path


def steps_of(api: Api, run: Json) -> list[Json]:
    return list(api.items(path("/api/runs/{}/steps", run["id"]), "steps"))


def unfolded(steps: list[Json], with_plumbing: bool) -> list[Json]:
    """Plumbing is shown if it is all there is, or if nothing else failed."""
    real = [step for step in steps if not step["plumbing"]]
    if with_plumbing or not real:
        return steps
    if any(step["status"] == "error" for step in real):
        return real
    return [step for step in steps if not step["plumbing"] or step["status"] == "error"]


def with_depths(steps: list[Json], shown: list[Json]) -> Iterator[tuple[Json, int]]:
    """The shown steps, depth first, each below its nearest ancestor that is shown."""
    shown_ids, children = {step["id"] for step in shown}, defaultdict(list)
    for step in steps:
        children[step["parent_id"]].append(step)
    unseen = {step["id"] for step in steps}
    roots = [step for step in steps if step["parent_id"] not in unseen]
    # After the roots, any steps whose parents form a ring.
    waiting = [(step, 0) for step in reversed(roots + steps)]
    while waiting:
        step, depth = waiting.pop()
        if step["id"] in unseen:
            unseen.remove(step["id"])
            if is_shown := step["id"] in shown_ids:
                yield step, depth
            waiting += [(child, depth + is_shown) for child in reversed(children[step["id"]])]
