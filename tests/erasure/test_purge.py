"""The bytes leave the disk, which these tests read."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from agent_debugger.model.errors import Unavailable
from tests.erasure.leftovers import STEP, annotated, files_holding, places_of, purge, recorded
from tests.server import eventually

EVERYWHERE = {"record.sqlite", "runs.duckdb", "search"}


def chunks_of(debugger, run_id):
    journal = debugger.store.journal
    return [chunk.data for chunk in journal.chunks(run_id, journal.chunk_ids(run_id))]


def test_no_file_holds_anything_of_an_erased_user(restart, tmp_path):
    debugger = restart()
    debugger.backend.follower.stop()  # So that both runs come to share one segment of the search index.
    runs = [debugger.record(STEP | {"output": word}, user_id=word, session_id=word) for word in ("wombat", "quokka")]
    debugger = restart()
    runs += [annotated(debugger, word, user_id=word) for word in ("wombat", "quokka")]
    gone, kept = (chunks_of(debugger, runs[at]) + chunks_of(debugger, runs[at + 2]) for at in (0, 1))
    debugger.settle()
    debugger.backend.eraser.erase_user({"wombat"})
    debugger.settle()
    assert places_of(tmp_path, "wombat") == EVERYWHERE

    state = purge(debugger)
    assert (state.pending, state.purge_by, state.problem) == (False, None, None)
    assert (places_of(tmp_path, "wombat"), places_of(tmp_path, "quokka")) == (set(), EVERYWHERE)
    assert not any(files_holding(tmp_path, data) for data in gone)
    assert all(files_holding(tmp_path, data) for data in kept)
    assert {hit.run_id for hit in debugger.search("quokka")} == {runs[1], runs[3]}


def test_runs_come_and_are_read_meanwhile(debugger):
    debugger.backend.delete_run(debugger.record(STEP))
    run_ids = []
    with ThreadPoolExecutor(1) as pool:
        purged = pool.submit(purge, debugger)
        while not (run_ids and purged.done()):
            run_ids.append(debugger.record(STEP | {"output": "meanwhile"}))
            assert debugger.run(run_ids[-1]).step_count == 1
    assert purged.result().problem is None
    assert recorded(debugger) == {hit.run_id for hit in debugger.search("meanwhile", limit=1000)} == set(run_ids)


def test_it_is_owed_over_a_restart_and_a_failure_and_comes_by_itself(restart, monkeypatch):
    debugger = restart()
    debugger.backend.delete_run(debugger.record(STEP))
    debugger = restart()
    debugger.backend.purge.start_if_due()
    state = debugger.backend.purge.state()
    assert state.pending and not state.running
    assert timedelta(hours=23) < state.purge_by - datetime.now(UTC) <= timedelta(hours=24)

    def fail(_):
        raise Unavailable("The disk is full.")

    debugger.store.purge = fail
    monkeypatch.setattr(time, "time_ns", lambda now=time.time_ns: now() + 21 * 3600 * 10**9)
    debugger.backend.chores.do_now()
    assert eventually(lambda: debugger.backend.purge.state().problem) == "The disk is full."

    debugger = restart()
    debugger.backend.chores.do_now()
    assert eventually(lambda: debugger.backend.purge.state().purged_at)


def test_what_is_erased_during_a_purge_is_owed_another(debugger, monkeypatch):
    run_id = debugger.record(STEP)
    monkeypatch.setattr(debugger.store, "purge", lambda _: debugger.backend.delete_run(run_id))
    state = purge(debugger)
    assert state.purged_at and state.pending
