import random
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.erasure.clock import DAY_NS, HOUR_NS, WaryClock
from agent_debugger.erasure.expiry import GIGABYTE, Lot, expiry_of
from agent_debugger.model.annotations import NewAnnotation
from agent_debugger.model.audit import AuditFilter
from agent_debugger.model.erasure import RetentionLimits
from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.protocols import Chunk
from tests.erasure.leftovers import STEP, recorded, send_loose, traced
from tests.server import eventually
from tests.traces import span


@pytest.fixture
def clock(monkeypatch):
    """Set `days` to move the system's time."""
    clock = SimpleNamespace(days=0)
    monkeypatch.setattr(time, "time_ns", lambda now=time.time_ns: now() + round(clock.days * DAY_NS))
    return clock


def apply(debugger, **limits):
    debugger.backend.preferences.change(limits)
    debugger.backend.retention.apply()


def deletions(debugger):
    entries = debugger.backend.trail.page(AuditFilter(actor="retention"), 100, None).entries
    return sorted((each.target, each.detail.partition(";")[0]) for each in entries)


def bookmark(debugger, **target):
    debugger.backend.review.add(NewAnnotation(kind="bookmark", **target))


def sample_of(debugger, parent):
    run_id = debugger.record(STEP)
    fork = f'{{"forked_from": "{parent}", "forked_at": "{parent}-{1:016x}", "fork_id": "f"}}'
    return debugger.backend.native.note_on_run(run_id, "fork", dict, fork.encode())


def test_old_runs_go_unless_bookmarked_or_lately_active(restart, clock):
    debugger, clock.days = restart(), -40
    old, on_run, on_step, forked, parent = (traced(debugger) for _ in range(5))
    spared = {on_run, on_step, traced(debugger, session="s"), sample_of(debugger, on_run), parent}
    spared.add(marked_sample := sample_of(debugger, parent))
    sample_of(debugger, old)
    send_loose(debugger, ("old", {}))
    bookmark(debugger, run_id=on_run), bookmark(debugger, session_id="s"), bookmark(debugger, run_id=marked_sample)
    bookmark(debugger, step_id=debugger.steps(on_step)[0].id)
    clock.days = -2
    traced(debugger, has_agent=False)
    young = {traced(debugger), forked, sample_of(debugger, forked)}
    clock.days = -0.5
    young.add(debugger.send(span(2, parent=1)))  # Its root, which may be an agent, has not come.
    clock.days = 0
    young.add(traced(debugger, has_agent=False))

    debugger.backend.retention.apply()
    preview = debugger.backend.retention.preview(RetentionLimits(30, 1e-9))
    assert (preview.runs, preview.spared, len(recorded(debugger))) == (3, 6, 14)
    debugger.backend.change_settings({"retention_days": 30, "retention_no_agent_days": 1e-9})
    eventually(lambda: deletions(debugger))
    assert deletions(debugger) == [("1 run", "retention_no_agent_days=1e-09"), ("2 runs", "retention_days=30")]
    assert (recorded(debugger), debugger.store.journal.chunk_ids(NO_RUN)) == (spared | young, [])
    assert debugger.backend.purge.state().pending


def test_an_old_import_is_new_here_and_the_trail_has_its_own_age(restart):
    debugger = restart()
    debugger.store.journal.append([Chunk("1", "a" * 32, "logs", 1, 0, 0, b"")])
    apply(debugger, retention_days=1)
    assert recorded(debugger) == {"a" * 32}

    debugger.backend.review.add(NewAnnotation(run_id=traced(debugger), text="Odd."))
    apply(debugger, retention_days=1e-12)
    apply(debugger, audit_days=1e-12)
    assert deletions(debugger) == [("audit entries", "audit_days=1e-12")]


def test_the_directory_is_brought_within_its_size_oldest_first_and_no_further(restart):
    debugger, noise = restart(), random.Random(1)
    runs = [debugger.send(span(1, {"padding": noise.randbytes(200_000).hex()})) for _ in range(40)]
    bookmark(debugger, run_id=runs[0])
    limit = 6e6
    apply(debugger, retention_gb=limit / GIGABYTE)
    left = recorded(debugger)
    assert 0.6 * limit < debugger.store.disk_space()[0] <= limit
    assert left == {runs[0], *runs[1 - len(left) :]}

    apply(debugger, retention_gb=limit / GIGABYTE, audit_days=1)
    assert recorded(debugger) == left


@given(st.lists(st.tuples(st.integers(1, 1000), st.booleans()), min_size=1), st.integers(1, 20_000))
def test_a_size_limit_settles_at_once_and_leaves_the_newest(sizes, limit):
    lots = [Lot(size=size, stored_at=at, is_bookmarked=marked) for at, (size, marked) in enumerate(sizes)]
    limits = RetentionLimits(retention_gb=limit / GIGABYTE)
    going = expiry_of(lots, limits, DAY_NS, 2 * sum(lot.size for lot in lots)).going
    assert going == [lot for lot in lots[:-1] if not lot.is_bookmarked][: len(going)]
    left = [lot for lot in lots if lot not in going]
    stored = 2 * sum(lot.size for lot in left)
    assert expiry_of(left, limits, DAY_NS, stored).going == []
    assert stored <= limit + 1 or len(left) == 1 or any(lot.is_bookmarked for lot in left)


def test_a_clock_that_jumps_ahead_costs_a_day_each_hour(debugger, clock, monkeypatch):
    began = time.time_ns()
    WaryClock(debugger.store.settings).trust()
    clock.days = 365
    wary = WaryClock(debugger.store.settings)
    assert round((wary.now() - began) / DAY_NS) == 1
    monkeypatch.setattr(time, "monotonic_ns", lambda now=time.monotonic_ns: now() + 2 * HOUR_NS)
    assert round((wary.now() - began) / DAY_NS) == 3
    for clock.days in (-365, 0):
        assert round((wary.now() - began) / DAY_NS) == clock.days
