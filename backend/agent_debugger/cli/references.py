"""How people name a run or a step on the command line."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from os.path import commonprefix

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.model.errors import Invalid, NotFound
from agent_debugger.model.ids import split_step_id

_PREFIX = re.compile("[0-9a-f]{4,31}")
_WITH_INDEX = re.compile("(.+):([0-9]{1,7})")
_MOST_COUNTED = 100


def find_run(api: Api, given: str) -> Json:
    """By its id, the name that its client gave it, a unique start of its id, or `latest`, which is never a fork."""
    if given == "latest":
        if not (runs := api.get("/api/runs", forks=False, limit=1)["runs"]):
            raise NotFound("There is no run yet. `agent-debugger demo` records some.")
        given = runs[0]["id"]
    with suppress(NotFound):
        if given and "/" not in given:
            return api.get(path("/api/runs/{}", given))
    matches = _starting_with(api, given.lower())
    if len(matches) > 1:
        count = "Many" if len(matches) == _MOST_COUNTED else len(matches)
        raise Invalid(f"{count} runs start with {given}, such as {matches[0]} and {matches[1]}. Give more.")
    if not matches:
        raise NotFound(f"There is no run {given[:80]!r}. Give a run's id, its first 4 or more digits, or latest.")
    return api.get(path("/api/runs/{}", matches[0]))


def find_run_or_step(api: Api, given: str) -> tuple[Json, Json | None]:
    """A step is named by its id, or as RUN:INDEX."""
    if ids := split_step_id(given):
        return find_run(api, ids[0]), api.get(path("/api/steps/{}", given))
    if not (with_index := _WITH_INDEX.fullmatch(given)):
        return find_run(api, given), None
    with suppress(NotFound):  # A client may have named its run so.
        return find_run(api, given), None
    run, index = find_run(api, with_index[1]), int(with_index[2])
    if not (steps := api.get(path("/api/runs/{}/steps", run["id"]), cursor=index, limit=1)["steps"]):
        raise NotFound(f"Run {short(run['id'])} has {run['step_count']} steps, counted from 0, so none is {index}.")
    return run, steps[0]


def short(run_id: str) -> str:
    """The start of an id that was padded with zeros says nothing."""
    return run_id if run_id.startswith("0" * 8) else run_id[:8]


def shortened(run_ids: Iterable[str], whole: bool) -> dict[str, str]:
    """Each id as a start that tells it from the others here."""
    ids = sorted(set(run_ids))
    needed = max((len(commonprefix(pair)) + 1 for pair in pairwise(ids)), default=0)  # noqa: RUF071 (no paths)
    return {each: each if whole else each[: max(needed, len(short(each)))] for each in ids}


def _starting_with(api: Api, prefix: str) -> list[str]:
    runs = (
        api.get("/api/runs", id_prefix=prefix, all=True, limit=_MOST_COUNTED)["runs"]
        if _PREFIX.fullmatch(prefix)
        else ()
    )
    return sorted(run["id"] for run in runs)
