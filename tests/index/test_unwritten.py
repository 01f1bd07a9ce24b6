"""Rounds that are written together leave what they would have left one by one."""

import random
from datetime import UTC, datetime

import pytest

from agent_debugger.index.live_runs import Changes
from agent_debugger.index.unwritten import Unwritten
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import Sources, Step, StepRow
from agent_debugger.store.protocols import RunVersion


def applied(stored, version):
    kept = {} if version.whole else {key: row for key, row in stored.items() if key not in version.removed_step_ids}
    return kept | {row.step.id: row for row in version.steps}


def random_version(rng, number):
    ids, cut = rng.sample("abcdef", rng.randint(0, 5)), rng.randint(0, 3)
    rows = [StepRow(Step(id=each, run_id="r", type="event", name=str(number)), 0, 0, Sources()) for each in ids[:cut]]
    run = Run(id="r", name=str(number), received_at=datetime.now(UTC))
    return RunVersion(run, rows, ids[cut:], whole=rng.random() < 0.2, traits=[str(number)])


@pytest.mark.parametrize("seed", range(3))
def test_joined_versions_equal_their_sequence(seed):
    rng = random.Random(seed)
    for _ in range(200):
        before = stored = applied({}, random_version(rng, -1))
        unwritten = Unwritten()
        for number in range(rng.randint(1, 4)):
            version = random_version(rng, number)
            stored = applied(stored, version)
            unwritten.add(Changes({"r": version}))
        joined = unwritten.versions["r"]
        assert applied(before, joined) == stored
        assert (joined.run, joined.traits) == (version.run, version.traits)
        assert not unwritten.has_removals


def test_a_removal_takes_the_scores_that_came_before_it():
    unwritten = Unwritten()
    unwritten.add(Changes({"r": random_version(random.Random(0), 0)}, {"r": ["score"]}))
    unwritten.add(Changes({"r": None}))
    assert (unwritten.versions, unwritten.scores, unwritten.has_removals) == ({"r": None}, {}, True)
