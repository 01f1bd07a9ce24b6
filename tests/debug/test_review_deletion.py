"""Annotations and narrations last exactly as long as their run, or their session's last run."""

import shutil
import subprocess
import sys

import pytest

from agent_debugger.model.annotations import NewAnnotation
from agent_debugger.model.errors import Unavailable
from tests.server import CORPUS, eventually
from tests.traces import Debugger

# Deletes a run, and dies on reaching one method of the store.
CRASH = """
import os, pathlib, sys
from tests.traces import Debugger
directory, run_id, part, method = sys.argv[1:]
debugger = Debugger(pathlib.Path(directory))
setattr(getattr(debugger.store, part), method, lambda *_, **__: os._exit(9))
debugger.backend.delete_run(run_id)
"""


@pytest.fixture
def restart(tmp_path):
    opened = []

    def open_debugger(meanwhile=None):
        if opened:
            opened.pop().backend.close()
        if meanwhile:
            meanwhile()
        opened.append(Debugger(tmp_path))
        return opened[0]

    yield open_debugger
    opened.pop().backend.close()


def annotated_run(debugger, name):
    run_id = debugger.record({"type": "event", "name": "work"}, session_id="chat")
    debugger.backend.review.add(NewAnnotation(run_id=run_id, text=name))
    debugger.backend.review.add(NewAnnotation(id="whole", session_id="chat", text="whole"))
    debugger.store.narrations.put(run_id, {"key": f"{name} told"})
    return run_id


def left(debugger, *run_ids):
    eventually(lambda: not any(key.startswith("erasing.") for key in debugger.store.settings.read()))
    told = [text for run_id in run_ids for text in debugger.store.narrations.get(run_id, ["key"]).values()]
    return sorted(told + [each.text for each in debugger.store.annotations.of(run_ids, ["chat"])])


def test_a_sessions_annotations_go_with_its_last_run_and_leave_the_disk(restart, tmp_path):
    debugger = restart()
    runs = annotated_run(debugger, "aardvark"), annotated_run(debugger, "basilisk")
    debugger.backend.delete_run(runs[0])
    assert left(debugger, *runs) == ["basilisk", "basilisk told", "whole"]
    debugger.backend.delete_run(runs[1])
    assert left(debugger, *runs) == []

    def look():
        record = (tmp_path / "record.sqlite").read_bytes()
        assert (b"aardvark" in record, b"basilisk" in record) == (False, False)

    restart(look)


@pytest.mark.parametrize(("part", "expected"), [("journal", ["only", "only told", "whole"]), ("annotations", [])])
def test_a_crash_leaves_all_or_nothing(restart, tmp_path, part, expected):
    run_id = annotated_run(restart(), "only")

    def crash():
        command = [sys.executable, "-c", CRASH, tmp_path, run_id, part, "erase"]
        assert subprocess.run(command, cwd=CORPUS.parents[2], timeout=60).returncode == 9

    debugger = restart(crash)
    assert left(debugger, run_id) == expected
    assert bool(debugger.store.journal.chunk_ids(run_id)) == bool(expected)


def test_a_rebuild_loses_nothing_though_a_deletion_was_cut_short(restart, tmp_path):
    debugger = restart()
    runs = annotated_run(debugger, "gone"), annotated_run(debugger, "kept")

    def fail(_run_id):
        raise Unavailable("The disk is full.")

    debugger.store.narrations.erase = fail
    with pytest.raises(Unavailable):
        debugger.backend.delete_run(runs[0])

    def lose_derived_files():
        (tmp_path / "runs.duckdb").unlink()
        shutil.rmtree(tmp_path / "search")

    debugger = restart(lose_derived_files)
    assert left(debugger, *runs) == ["kept", "kept told", "whole"]
    debugger.backend.follower.reindex()
    debugger.settle()
    assert left(debugger, *runs) == ["kept", "kept told", "whole"]
