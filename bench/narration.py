"""How many of a model's sentences the narration check flags.

python -m bench.narration http://127.0.0.1:8080/v1 --name MODEL [--sentences] [FILE...]

It narrates the corpus, or else the given trace files. A key is read from MODEL_KEY.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import httpx

from bench.server import running_server

CORPUS = Path(__file__).parents[1] / "tests/data/corpus"
# A model that is still loading, or on a busy machine, may miss one answer.
ATTEMPTS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url", help="the base URL of an OpenAI-compatible model")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--name", help="the model's name")
    parser.add_argument("--runs", type=int, help="narrate only the first so many runs")
    parser.add_argument("--sentences", action="store_true", help="print each distinct sentence with its verdict")
    options = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        model = {"model_url": options.url, "model_name": options.name, "model_key": os.environ.get("MODEL_KEY")}
        server.http.patch("/api/settings", json=model).raise_for_status()
        files = options.files or sorted(CORPUS.glob("*/*/[0-9]*"))
        run_ids = list(dict.fromkeys(run_id for file in files for run_id in _imported(server.http, file)))
        beats = [beat for run_id in run_ids[: options.runs] for beat in _narrated(server.http, run_id)]

    written = [beat for beat in beats if beat["model_text"]]
    # The corpus tells one story in many dialects, so most steps repeat.
    distinct = list({(beat["template"], beat["model_text"]): beat for beat in written}.values())
    for beat in distinct if options.sentences else ():
        print(f"{beat['flag'] or 'Passed.'}\n  model:    {beat['model_text']}\n  template: {beat['template']}")
    print(f"{len(run_ids[: options.runs])} runs, {len(beats)} steps, {len(beats) - len(written)} with no sentence")
    for label, group in (("All sentences", written), ("Distinct sentences", distinct)):
        flagged = sum(not beat["verified"] for beat in group)
        print(f"{label}: {flagged} of {len(group)} flagged ({flagged / max(len(group), 1):.0%})")


def _imported(http: httpx.Client, file: Path) -> list[str]:
    answer = http.post("/api/import", content=file.read_bytes(), headers={"Content-Type": "application/octet-stream"})
    return list(answer.raise_for_status().json()["run_ids"])


def _narrated(http: httpx.Client, run_id: str) -> list[dict[str, Any]]:
    start, stalls = "", 0
    while True:
        answer = http.post(f"/api/runs/{run_id}/narration", params={"start": start}).raise_for_status().json()
        if not answer["resume_at"]:
            return list(answer["beats"])
        stalls = stalls + 1 if answer["resume_at"] == start else 0
        if stalls == ATTEMPTS:
            sys.exit(answer["message"])
        start = answer["resume_at"]


if __name__ == "__main__":
    main()
