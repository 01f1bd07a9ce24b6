"""Tells how well a run's suspect score separates failed from passed runs, or what suspects cost on a long run."""

import argparse
import gzip
import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from agent_debugger.model.suspects import SuspectKind
from bench.long_runs import record_long_run
from bench.server import Server, running_server

RESAMPLES = 2000

Record = dict[str, Any]


@dataclass
class Trial:
    task: int
    failed: bool
    steps: int
    score: float
    suspects: list[Record]


Measure = Callable[[list[Trial]], float]


def scored(server: Server, records: list[Record], held_out: bool) -> Iterator[Trial]:
    """Even tasks are for tuning, and odd ones are held out.

    A task's runs get an agent of their own, whose only passing runs are those of the *other* tuning tasks. Every run
    that is scored goes in as failed, since one with no outcome would count as passing for its neighbours.
    """
    passing = [each for each in records if each["task_id"] % 2 == 0 and each["reward"] == 1]
    for task in sorted({each["task_id"] for each in records if each["task_id"] % 2 == held_out}):
        agent = f"agent of task {task}"
        imported(server, [each | {"agent": agent} for each in passing if each["task_id"] != task])
        for record in (each for each in records if each["task_id"] == task):
            (run_id,) = imported(server, [record | {"agent": agent, "reward": 0}])
            found = get(server, f"/api/runs/{run_id}/suspects?limit=100")
            steps = get(server, f"/api/runs/{run_id}")["step_count"]
            yield Trial(task, record["reward"] != 1, steps, found["score"], found["suspects"])


def imported(server: Server, records: list[Record]) -> list[str]:
    run_ids: list[str] = server.http.post("/api/import", json=records).raise_for_status().json()["run_ids"]
    for run_id in run_ids:
        get(server, f"/api/runs/{run_id}")  # Waits until it is indexed.
    return run_ids


def get(server: Server, path: str) -> Any:
    return server.http.get(path).raise_for_status().json()


def auc(trials: list[Trial], figure: Callable[[Trial], float]) -> float:
    """The chance that a failed run has a higher figure than a passed one. A tie counts half."""
    failed = [figure(each) for each in trials if each.failed]
    passed = [figure(each) for each in trials if not each.failed]
    return sum((a > b) + (a == b) / 2 for a in failed for b in passed) / (len(failed) * len(passed))


def interval(trials: list[Trial], measure: Measure) -> tuple[float, float]:
    """95%, from resampling whole tasks, since a task's trials go together. Every measure gets the same resamples."""
    by_task, rng = defaultdict(list), random.Random(0)
    for each in trials:
        by_task[each.task].append(each)
    values: list[float] = []
    while len(values) < RESAMPLES:
        sample = [each for task in rng.choices(list(by_task.values()), k=len(by_task)) for each in task]
        if len({each.failed for each in sample}) == 2:
            values.append(measure(sample))
    values.sort()
    return values[RESAMPLES // 40], values[-1 - RESAMPLES // 40]


def report(trials: list[Trial]) -> None:
    failed, passed = [each for each in trials if each.failed], [each for each in trials if not each.failed]
    print(f"{len({each.task for each in trials})} tasks, {len(failed)} failed and {len(passed)} passed runs")
    measures: dict[str, Measure] = {
        "AUC of the score": lambda sample: auc(sample, lambda each: each.score),
        "AUC of the length": lambda sample: auc(sample, lambda each: each.steps),
        "difference": lambda sample: auc(sample, lambda each: each.score) - auc(sample, lambda each: each.steps),
    }
    for name, measure in measures.items():
        low, high = interval(trials, measure)
        print(f"{name:<20}{measure(trials):>6.2f}  ({low:.2f} to {high:.2f})")
    print(f"{'runs with':<20}{'failed':>7}{'passed':>7}")
    for kind in get_args(SuspectKind):
        counts = (sum(any(s["kind"] == kind for s in each.suspects) for each in group) for group in (failed, passed))
        print(f"{kind:<20}" + "".join(f"{count:>7}" for count in counts))
    print(f"{'any':<20}" + "".join(f"{sum(bool(each.suspects) for each in group):>7}" for group in (failed, passed)))


def time_long_run(server: Server) -> None:
    """The overview reads the whole run, as suspects would have to first."""
    run_id = record_long_run(server, 1, fails=True)
    for name, route in (("reading the run", "overview"), ("suspects, then", "suspects"), ("and again", "suspects")):
        start = time.perf_counter()
        get(server, f"/api/runs/{run_id}/{route}")
        print(f"{name:<20}{time.perf_counter() - start:>6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", help="tau-bench trajectories; without it, time a 5,000-step run")
    parser.add_argument("--held-out", action="store_true", help="score the odd tasks, and not the even ones")
    parser.add_argument("--list", action="store_true", help="also list every suspect")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="agent-debugger-bench-") as folder, running_server(Path(folder)) as server:
        if options.file is None:
            time_long_run(server)
            return
        content = options.file.read_bytes()
        records = json.loads(gzip.decompress(content) if options.file.suffix == ".gz" else content)
        trials = list(scored(server, records, options.held_out))
    report(trials)
    for trial in trials if options.list else ():
        for each in trial.suspects:
            print(f"task {trial.task}, {'failed' if trial.failed else 'passed'}: {each['score']} {each['reason']}")


if __name__ == "__main__":
    main()
