"""A round of several runs."""

import pytest

from agent_debugger.index import live_run
from agent_debugger.index.live_runs import LiveRuns, Order
from tests.traces import agent, chat, span, tool


def order_for(*run_ids):
    return Order({run_id: [None] for run_id in run_ids}, set(), {})


@pytest.mark.parametrize("stage", ["facts_of", "assemble"])
def test_a_fault_of_ours_costs_only_the_run_that_meets_it(debugger, monkeypatch, stage):
    before = debugger.send(span(1, agent()), span(2, chat(), 1))
    spoiled = debugger.send(span(1, agent()), span(2, tool("fatal"), 1))
    after = debugger.send(span(1, agent()), span(2, tool("harmless"), 1))
    debugger.steps(after)
    real = getattr(live_run, stage)

    def faulty(*arguments):
        if "fatal" in repr(arguments):
            raise ZeroDivisionError
        return real(*arguments)

    runs = LiveRuns(debugger.store.journal)
    with monkeypatch.context() as patch:
        patch.setattr(live_run, stage, faulty)
        versions = runs.read(order_for(before, spoiled, after)).versions
    assert [len(versions[run_id].steps) for run_id in (before, spoiled, after)] == [2, 0, 2]
    assert [warning.code for warning in versions[spoiled].run.warnings] == ["unreadable"]
    assert len(runs.read(order_for(spoiled)).versions[spoiled].steps) == 2


def test_a_run_of_more_spans_than_a_stage_takes_has_each_once(debugger):
    count = 2 * live_run._STAGED_SPANS + 1
    run_id = debugger.send(span(1, agent()), *(span(number, tool("t"), 1) for number in range(2, count + 1)))
    changes = LiveRuns(debugger.store.journal).read(order_for(run_id))
    step_ids = [row.step.id for row in changes.versions[run_id].steps]
    assert len(step_ids) == count
    assert sorted(document.step_id for document in changes.search.added) == sorted(step_ids)
