"""`agent-debugger tail`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import local_time
from agent_debugger.cli.filters import filters_of
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import about, one_line, run_page, standing_of, step_line, tell_link, totals
from agent_debugger.cli.reading.tree import steps_of
from agent_debugger.cli.references import find_run, short
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Invalid, NotFound

PAUSE_SECONDS = 0.5
WINDOW = 200

_NO_SERVER = "No server is running, so nothing more can arrive. Start `agent-debugger` first."


def run_tail(flags: Flags) -> None:
    with session(flags) as (api, out):
        where = filters_of(api, flags)
        if flags["run"] is None:
            _follow_runs(api, out, where, flags["limit"])
        elif where:
            raise Invalid("Give either a run to follow, or filters.")
        else:
            _follow_steps(api, out, find_run(api, flags["run"]), flags["plumbing"])


def tell_step(out: Output, step: Json) -> None:
    if out.as_json:
        out.event({"event": "step", "step": step})
    else:
        out.line(step_line(step))


def tell_ending(api: Api, out: Output, run: Json) -> None:
    if out.as_json:
        out.event({"event": "run", "run": run, "url": api.url + run_page(run["id"])})
        return
    result = standing_of(run)
    out.say("")
    out.paragraph(Toned(f"Run {short(run['id'])} {result}: {totals(run)}. {one_line(run['error'])}", result.tone))
    tell_link(api, out, run_page(run["id"]))


class Arrivals:
    """The runs that are new, or that stand otherwise than when last seen. Lists go by a run's start, so one that
    started before the latest WINDOW runs and arrives only now is missed.
    """

    def __init__(self, api: Api, where: Json) -> None:
        self._api, self._where = api, where
        self.earlier: list[Json] = api.get("/api/runs", **where, limit=WINDOW)["runs"]
        self._floor = _listed_at(self.earlier[-1]) if len(self.earlier) == WINDOW else None
        self._standings = {run["id"]: standing_of(run) for run in self.earlier}
        self._going = {run["id"] for run in self.earlier if run["status"] == "running"}

    def news(self) -> Iterator[Json]:
        latest = list(self._latest())
        for run in [*self._ended_elsewhere(self._going - {run["id"] for run in latest}), *reversed(latest)]:
            if self._is_news(run):
                self._standings[run["id"]] = standing_of(run)
                (self._going.add if run["status"] == "running" else self._going.discard)(run["id"])
                yield run

    def _is_news(self, run: Json) -> bool:
        return self._standings.get(run["id"]) != standing_of(run)

    def _latest(self) -> Iterator[Json]:
        known = 0
        for run in self._api.items("/api/runs", "runs", **self._where, limit=WINDOW):
            if self._floor and _listed_at(run) <= self._floor:
                return
            yield run
            if (known := known + (not self._is_news(run))) == WINDOW:
                return

    def _ended_elsewhere(self, out_of_sight: set[str]) -> Iterator[Json]:
        running = self._api.items("/api/runs", "runs", status="running", all=True, limit=1000) if out_of_sight else ()
        for run_id in out_of_sight - {run["id"] for run in running}:
            self._going.discard(run_id)
            with suppress(NotFound):
                yield self._api.get(path("/api/runs/{}", run_id))


def _follow_runs(api: Api, out: Output, where: Json, earlier: int) -> None:
    arrivals = Arrivals(api, where)
    for run in reversed(arrivals.earlier[:earlier]):
        _tell_run(api, out, run)
    if not api.is_served:
        out.note(_NO_SERVER)
        return
    out.note(f"Waiting for runs at {api.url}. Ctrl-C stops.")
    while True:
        time.sleep(PAUSE_SECONDS)
        for run in arrivals.news():
            _tell_run(api, out, run)


def _tell_run(api: Api, out: Output, run: Json) -> None:
    if out.as_json:
        out.event({"event": "run", "run": run, "url": api.url + run_page(run["id"])})
        return
    result, run_id = standing_of(run), run["id"] if out.width is None else short(run["id"])
    at = local_time(run["ended_at"] or run["started_at"] or run["received_at"], "%H:%M:%S")
    marks = "".join(f"({kind}) " for kind in sorted({flag["kind"] for flag in run["flags"]}))
    words = filter(None, [marks + about(run), one_line(run["error"]), result != "running" and totals(run)])
    out.line(Toned(f"{at}  {run_id}  {result:<10}  {run['agent'] or '-'}  {'; '.join(map(str, words))}", result.tone))


def _follow_steps(api: Api, out: Output, run: Json, with_plumbing: bool) -> None:
    """A step is told when it first comes, and again if it was still going on then."""
    told: set[tuple[str, str]] = set()
    while True:
        for step in steps_of(api, run):
            is_wanted = with_plumbing or not step["plumbing"] or step["status"] == "error"
            if is_wanted and (step["id"], step["status"]) not in told:
                told.add((step["id"], step["status"]))
                tell_step(out, step)
        if run["status"] != "running" or not api.is_served:
            break
        run = _once_changed(api, run)
    tell_ending(api, out, run)
    if run["status"] == "running":
        out.note(_NO_SERVER)


def _once_changed(api: Api, run: Json) -> Json:
    while True:
        time.sleep(PAUSE_SECONDS)
        if (now := api.get(path("/api/runs/{}", run["id"]))) != run:
            return now


def _listed_at(run: Json) -> datetime:
    return datetime.fromisoformat(run["started_at"] or run["received_at"])
