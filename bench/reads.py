"""Times the reads that people wait for, on a server that holds the workload."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx

from bench import workload
from bench.measures import percentile_95, timed

# The workload's commonest word, which nearly every step holds.
_COMMON_WORD = workload._VOCABULARY[0]


class Reader:
    def __init__(self, http: httpx.Client) -> None:
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self._http = http
        self._rng = random.Random(0)

    def read_each_once(self, runs: int) -> None:
        """Of a run that is picked at random from the first `runs`."""
        run = self._rng.randrange(runs)
        path, agent = f"/api/runs/{workload.trace_id(run).hex()}", f"agent-{run % 8}"
        reads: dict[str, Callable[[], Any]] = {
            "List": partial(self._get, "runs", "/api/runs"),
            "Open": lambda: self._get("id", path) and self._get("steps", f"{path}/steps", full=True),
            "Rare word": partial(self._get, "hits", "/api/search", q=workload.needle(run)),
            "Common word, filtered": partial(self._get, "hits", "/api/search", q=_COMMON_WORD, agent=agent),
        }
        for name, read in reads.items():
            self.milliseconds[name].append(timed(read)[0] * 1000)

    def summary(self) -> str:
        return ", ".join(f"{name} {percentile_95(times):,.0f} ms" for name, times in self.milliseconds.items())

    def _get(self, expected: str, path: str, **query: Any) -> Any:
        if not (found := self._http.get(path, params=query).raise_for_status().json()[expected]):
            sys.exit(f"{path} with {query} gave no {expected}.")
        return found
