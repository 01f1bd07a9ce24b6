"""An erasure that is cut short is finished, and one during a rebuild misses nothing."""

import shutil

import pytest

from agent_debugger.index.follower import Follower
from agent_debugger.model.annotations import NewAnnotation
from agent_debugger.model.errors import Unavailable
from agent_debugger.store.scratch import scratch_folder
from tests.erasure.leftovers import annotated, recorded


def written_on(debugger, *run_ids):
    told = [text for run_id in run_ids for text in debugger.store.narrations.get(run_id, ["key"]).values()]
    return sorted(told + [each.text for each in debugger.store.annotations.of(run_ids, ["chat"])])


def fail(*_, **__):
    raise Unavailable("The disk is full.")


@pytest.mark.parametrize("part", ["journal", "annotations", "forks"])
def test_the_next_start_finishes_it(restart, part):
    debugger = restart()
    gone, kept = annotated(debugger, "gone", user_id="ana", session_id="chat"), annotated(debugger, "kept")
    debugger.backend.review.add(NewAnnotation(session_id="chat", text="whole"))
    getattr(debugger.store, part).erase = fail
    with pytest.raises(Unavailable):
        debugger.backend.eraser.erase_user({"ana"})

    debugger = restart()
    assert (recorded(debugger), written_on(debugger, gone, kept)) == ({kept}, ["kept", "kept"])
    assert debugger.backend.purge.state().pending


def test_a_deletion_that_format_4_left_half_done_is_finished(restart):
    debugger = restart()
    gone, kept = annotated(debugger, "gone", session_id="chat"), annotated(debugger, "kept")
    debugger.backend.review.add(NewAnnotation(session_id="chat", text="whole"))
    debugger.store.settings.write({f"erasing.{gone}": '["chat", 1]', f"erasing.{kept}": "[null, 1]"})
    debugger.store.journal.erase([gone])

    debugger = restart()
    assert (recorded(debugger), written_on(debugger, gone, kept)) == ({kept}, ["kept", "kept"])


def test_a_user_is_found_among_runs_that_a_rebuild_has_not_reached(restart, tmp_path, monkeypatch):
    debugger = restart()
    annotated(debugger, "gone", user_id="ana", session_id="chat")
    kept = {annotated(debugger, "kept", user_id="bo", session_id="chat") for _ in range(5)}
    debugger.backend.review.add(NewAnnotation(session_id="chat", text="whole"))

    def lose_derived_files():
        (tmp_path / "runs.duckdb").unlink()
        shutil.rmtree(tmp_path / "search")
        monkeypatch.setattr(Follower, "_run", run_only_when_asked)

    def run_only_when_asked(follower, run=Follower._run):
        follower._hurry.wait()
        run(follower)

    debugger = restart(lose_derived_files)
    assert debugger.backend.follower.is_rebuilding()
    assert debugger.backend.eraser.erase_user({"ana"}).runs == 1
    assert (recorded(debugger), written_on(debugger)) == (kept, ["whole"])


def test_what_an_export_left_in_a_crash_is_gone_at_the_next_start(restart):
    with scratch_folder(restart().backend.config.data_dir) as folder:
        (folder / "table.parquet").write_text("private")
        restart()
        assert not folder.exists()
