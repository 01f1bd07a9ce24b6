"""How often blame, with its defaults, finds a planted cause, and how often it names one that is not there.

python -m bench.blame [--trials 100] [--seed 1]

The model is scripted. For one seed the figures are the same on every machine.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from bench.blame_cases import KINDS, Case, Json, Model, draw_case, running_model
from bench.server import Server, running_server


@dataclass(frozen=True)
class Scenario:
    """Each trial draws its base rate and its effect evenly from these ranges."""

    name: str
    base_rates: tuple[float, float]
    effects: tuple[float, float]


SCENARIOS = [
    Scenario("planted", (0.05, 0.3), (0.4, 0.7)),
    Scenario("none", (0.1, 0.7), (0, 0)),
    Scenario("weak", (0.05, 0.5), (0.2, 0.3)),
]


@dataclass
class Trial:
    case: Case
    ranked_first: bool
    named: bool
    named_another: bool
    intervals_cover: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=100, help="for each scenario")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    print(f"Blame with a scripted model, seed {options.seed}", flush=True)
    for scenario in SCENARIOS:
        began = time.monotonic()
        with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server, running_model() as model:
            server.http.patch("/api/settings", json={"model_url": model.url}).raise_for_status()
            trials = [_trial(server, model, _case(scenario, options.seed, n)) for n in range(options.trials)]
        print("\n".join(_report(scenario, trials, time.monotonic() - began)), flush=True)


def _case(scenario: Scenario, seed: int, number: int) -> Case:
    kind = KINDS[number % len(KINDS)] if any(scenario.effects) else None
    return draw_case(f"{scenario.name}-{seed}-{number}", kind, scenario.base_rates, scenario.effects)


def _trial(server: Server, model: Model, case: Case) -> Trial:
    model.play(case)
    runs = {name: _record(server.http, case, passing=name == "passing") for name in ("failing", "passing")}
    path = f"/api/forks/{_post(server.http, '/api/blame', runs)['fork_id']}"
    server.wait_until("a blame ends", lambda: server.http.get(path).json()["status"] != "running", seconds=300)
    fork = server.http.get(path).json()
    if fork["status"] != "done" or any(sample["passed"] is None for sample in fork["samples"]):
        sys.exit(f"The blame of {case.id} did not judge every sample: {fork['reason']} {fork['warnings']}")
    if len(fork["arms"]) - 1 != len(case.differences):
        sys.exit(f"{case.id} differs in {case.differences}, not in {[arm['label'] for arm in fork['arms']]}.")
    return _judged(case, fork["arms"], fork["blame"])


def _judged(case: Case, arms: list[Json], blame: Json) -> Trial:
    first, second, *_ = ranked = [arms[position] for position in blame["ranking"]]
    is_alone_in_front = first["effect"]["difference"] > second["effect"]["difference"]
    named = blame["cause"] is not None and case.has_cause(arms[blame["cause"]]["edits"])
    return Trial(
        case,
        ranked_first=is_alone_in_front and case.has_cause(first["edits"]),
        named=named,
        named_another=blame["cause"] is not None and not named,
        intervals_cover=all(_covers(arm, case.effect * case.has_cause(arm["edits"])) for arm in ranked),
    )


def _covers(arm: Json, true_effect: float) -> bool:
    low, high = arm["effect"]["interval"]
    return bool(low <= true_effect <= high)


def _record(http: httpx.Client, case: Case, passing: bool) -> str:
    run_id: str = _post(http, "/api/ingest/run", {"agent": "shop"})["run_id"]
    _post(http, "/api/ingest/steps", {"steps": [case.recorded_call(passing) | {"run_id": run_id}]})
    _post(http, f"/api/ingest/run/{run_id}/complete", {"outcome": "success" if passing else "failure"})
    return run_id


def _post(http: httpx.Client, path: str, body: Json) -> Any:
    return http.post(path, json=body).raise_for_status().json()


def _report(scenario: Scenario, trials: list[Trial], seconds: float) -> Iterable[str]:
    def row(label: str, outcomes: Iterable[bool]) -> str:
        counted = list(outcomes)
        return f"  {label:<50}{sum(counted):>4} of {len(counted)}"

    rates, effects = ("{:.0%} to {:.0%}".format(*bounds) for bounds in (scenario.base_rates, scenario.effects))
    is_planted = any(scenario.effects)
    cause = f"one cause adds {effects}" if is_planted else "there is no cause"
    yield f"\nThe model passes {rates} of the time, and {cause} ({seconds:.0f} s)"
    if is_planted:
        yield row("The cause is ranked first, with no tie", (each.ranked_first for each in trials))
        for kind in KINDS[: len(trials)]:
            of_kind = (each for each in trials if each.case.cause and each.case.cause.kind == kind)
            yield row(f"  {kind}", (each.ranked_first for each in of_kind))
        yield row("The cause is named", (each.named for each in trials))
        middle = sum(scenario.effects) / 2
        yield row(f"  where it adds under {middle:.0%}", (each.named for each in trials if each.case.effect < middle))
        yield row("  where it adds more", (each.named for each in trials if each.case.effect >= middle))
    yield row("A wrong cause is named", (each.named_another for each in trials))
    yield row("Every interval covers its true effect", (each.intervals_cover for each in trials))


if __name__ == "__main__":
    main()
