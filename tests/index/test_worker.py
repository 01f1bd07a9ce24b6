"""The process that reads spans for a server."""

import shutil
import sys
from contextlib import closing

import psutil
import pytest

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend
from agent_debugger.index import follower
from agent_debugger.index.indexer import Indexer
from agent_debugger.store.protocols import Pending
from tests.api.calls import step
from tests.clickhouse.engine import needs_embedded_store
from tests.server import CORPUS, eventually
from tests.traces import Debugger


def test_it_reads_every_capture_as_the_servers_own_process_does(tmp_path):
    debugger = Debugger(tmp_path)
    with closing(debugger.backend):
        for case in sorted(CORPUS.glob("*/*/expected.json")):
            debugger.send_case(str(case.parent.relative_to(CORPUS)))
        debugger.record(step("", output={"n": 2**70}), metadata={"large": 2**70, "deep": [{"a": 0.1}]})
        work = [Pending("0", run_id, None, 0, 0) for run_id in debugger.store.journal.sizes()]
        changes = []
        for indexer in (Indexer(debugger.store), Indexer(debugger.store, with_worker=True)):
            indexer.collect(begun := indexer.begin(work, set()))
            indexer.stop()
            changes.append(begun.changes)
    assert len(changes[0].versions) > 20
    assert changes[0] == changes[1]


@pytest.fixture
def served(new_server):
    server = new_server(AGENT_INDEX_WORKER="1")
    (server.folder / "msgspec.py").write_text("raise SystemExit('a module of the working directory was imported')")
    server.start()
    assert server.run(server.record([step()]))["step_count"] == 1
    (worker,) = psutil.Process(server.process.pid).children()
    return server, worker


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@needs_embedded_store
def test_one_that_is_killed_is_replaced_and_the_last_ends_with_the_server(served):
    server, worker = served
    worker.kill()
    eventually(lambda: has_ended(worker))
    assert server.run(server.record([step(), step()]))["step_count"] == 2

    (successor,) = psutil.Process(server.process.pid).children()
    server.kill()
    eventually(lambda: has_ended(successor))
    assert "Traceback" not in server.log.read_text()


@needs_embedded_store
def test_a_clean_stop_leaves_no_process_and_no_log_of_the_record(served):
    server, worker = served
    worker.terminate()  # As systemd does to every process of a service.
    assert server.stop() == 0
    assert has_ended(worker) and not list(server.data.glob("record.sqlite-*"))


def test_the_server_does_the_work_of_one_that_cannot_run(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    monkeypatch.setattr(follower, "RETRY_SECONDS", 0.01)
    with closing(Backend(Config(data_dir=tmp_path), is_serving=True)) as backend:
        run_id = backend.native.start_run(b'{"agent": "alone"}')
        assert eventually(lambda: backend.store.runs.get([run_id]))[run_id].agent == "alone"
    assert "keeps failing" in caplog.text
