import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clickhouse.engine import needs_embedded_store

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@needs_embedded_store
def test_no_generated_request_is_answered_with_a_fault():
    # Importing schemathesis changes Hypothesis for the whole process.
    ran = subprocess.run(
        [sys.executable, "-m", "tests.api.fuzzing", "1", "9"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    found = json.loads(ran.stdout)
    assert (found["faults"], found["logged"]) == ([], [])

    paths = json.loads((ROOT / "proto" / "openapi.json").read_text())["paths"]
    operations = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    accepted = {label for label, statuses in found["statuses"].items() if min(statuses) < "300"}
    assert operations - accepted == set(), "These were only ever refused. Give them what they lack in sound_parts."
