"""Imports a file of runs, and tells how many of their tools' arguments lineage traces to a source."""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.server import Server, running_server


def arguments(server: Server, run_ids: list[str]) -> Iterator[dict[str, Any]]:
    for run_id in run_ids:
        for step in server.http.get(f"/api/runs/{run_id}/steps").raise_for_status().json()["steps"]:
            if step["type"] == "tool_call":
                lineage = server.http.get(f"/api/steps/{step['id']}/lineage").raise_for_status().json()
                yield from (value | {"tool": step["name"], "step_id": step["id"]} for value in lineage["values"])


def finding(value: dict[str, Any]) -> str:
    source = value["source"]
    return f"traced, {source['attribution']} ({source['match']})" if source else str(value["verdict"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="anything that `agent-debugger import` takes")
    parser.add_argument("--sample", type=int, default=0, help="also list this many invented values, picked at random")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="agent-debugger-bench-") as folder, running_server(Path(folder)) as server:
        imported = server.http.post("/api/import", content=options.file.read_bytes()).raise_for_status().json()
        values = list(arguments(server, imported["run_ids"]))
    print(f"{len(imported['run_ids']):,} runs, {len(values):,} values in their tools' arguments")
    for name, count in Counter(map(finding, values)).most_common():
        print(f"{name:<32}{count:>7,}{count / len(values):>8.1%}")
    invented = [value for value in values if value["verdict"] == "invented"]
    for value in random.Random(0).sample(invented, min(options.sample, len(invented))):
        print(f"{value['step_id']} {value['tool']} {value['path']} = {value['value']!r}")


if __name__ == "__main__":
    main()
