"""`backup` and `restore`."""

import gzip
import io
import json
import os
import shutil
import sqlite3
import sys
import tarfile
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.access.backups import packed, unpacked
from agent_debugger.model.errors import Invalid
from agent_debugger.store.embedded.snapshots import take_snapshot
from agent_debugger.store.protocols import Snapshot
from tests.cli.terminal import files_in
from tests.operations.outcomes import opened, refusal, said
from tests.server import eventually
from tests.traces import Debugger, agent, span

MODEL_KEY = "sk-kept-in-the-backup"


def backup_of(content):
    return b"".join(packed(Snapshot("embedded", io.BytesIO(content), 0, 0)).content)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A stopped server's directory, and its backup."""
    folder = tmp_path_factory.mktemp("old")
    debugger = Debugger(folder / "data")
    run_id = debugger.send(span(1, agent()))
    debugger.backend.change_settings({"model_key": MODEL_KEY, "model_name": "kept"})
    content = b"".join(packed(debugger.store.snapshot()).content)
    debugger.backend.close()
    (folder / "backup.tar").write_bytes(content)
    key = folder / "data" / "encryption.key"
    return SimpleNamespace(data=folder / "data", key=key, file=folder / "backup.tar", content=content, run_id=run_id)


def test_a_backup_under_load_holds_every_run_acknowledged_before_it_began(server, command, tmp_path):
    acknowledged, stop = [], threading.Event()

    def send():
        while not stop.wait(0.01):
            acknowledged.append(server.record([{"type": "event", "name": "step", "output": "x" * 5000}] * 3))

    with ThreadPoolExecutor(3) as senders:
        sending = [senders.submit(send) for _ in range(3)]
        try:
            eventually(lambda: len(acknowledged) >= 12)
            before = list(acknowledged)
            saved = command("backup", "taken.tar", AGENT_DATA_DIR=server.data)
            eventually(lambda: len(acknowledged) > len(before))
        finally:
            stop.set()
    assert [each.result() for each in sending] == [None] * 3
    assert "encryption key" in said(saved)
    assert (tmp_path / "taken.tar").stat().st_mode & 0o777 == 0o600
    assert (server.data / "encryption.key").read_bytes().strip() not in (tmp_path / "taken.tar").read_bytes()
    assert server.get("/api/audit?action=export")["entries"][0]["target"] == "backup"
    assert not list(server.data.glob(".*"))

    said(command("restore", "taken.tar"))
    with opened(tmp_path / "data") as backend:
        runs = [backend.recordings.run(run_id) for run_id in before]
    assert {(run.status, run.step_count) for run in runs} == {("completed", 3)}


def test_a_stopped_directory_is_only_read_and_needs_no_key(old, command, tmp_path):
    shutil.copytree(old.data, tmp_path / "data", ignore=shutil.ignore_patterns("encryption.key"))
    before = files_in(tmp_path / "data")
    result = json.loads(command("backup", ".", "--json").stdout)
    assert (result["runs"], result["spans"]) == (1, 1)
    assert files_in(tmp_path / "data") == before
    with tarfile.open(result["file"]) as archive:
        assert archive.getnames() == ["agent-debugger-backup.json", "record.sqlite"]


def test_a_failed_backup_leaves_the_earlier_file(old, command, tmp_path, monkeypatch):
    (tmp_path / "nightly.tar").write_text("earlier")
    assert "holds no record" in refusal(command("backup", "nightly.tar"))
    assert "own file" in refusal(command("backup", old.data / "record.sqlite", AGENT_DATA_DIR=old.data))
    cut_off = SimpleNamespace(content=iter([old.content[:5000]]))
    monkeypatch.setattr("agent_debugger.cli.operations.backup.packed", lambda _: cut_off)
    assert "cut short" in refusal(command("backup", "nightly.tar", AGENT_DATA_DIR=old.data))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    assert "Free some space" in refusal(command("backup", "nightly.tar", AGENT_DATA_DIR=old.data))
    assert files_in(tmp_path) == {Path("nightly.tar"): b"earlier"}


def test_a_name_that_says_gzip_gets_it(old, command, tmp_path):
    said(command("backup", "nightly.tar.gz", AGENT_DATA_DIR=old.data))
    with tarfile.open(tmp_path / "nightly.tar.gz", "r:gz") as archive:
        assert "record.sqlite" in archive.getnames()
    assert "warning" not in said(command("restore", "nightly.tar.gz", "--key-file", old.data))


def test_what_was_erased_is_in_no_later_backup_even_before_a_purge(server):
    run_id = server.record([{"type": "event", "name": "step", "output": "quokka"}])
    server.post("/api/annotations", {"run_id": run_id, "kind": "note", "text": "about a wombat"})
    with closing(sqlite3.connect(server.data / "record.sqlite")) as record:
        traces = [
            b"wombat",
            *(data for (data,) in record.execute("SELECT data FROM chunks WHERE run_id = ?", [run_id])),
        ]
    before = server.get("/api/backup")
    server.call("DELETE", f"/api/runs/{run_id}")
    after = server.get("/api/backup")
    assert {(each[:60] in before, each[:60] in after) for each in traces} == {(True, False)}


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_a_download_that_is_given_up_lets_go_of_its_copy(server):
    def target(descriptor):
        try:
            return str(descriptor.readlink())
        except FileNotFoundError:  # Closed meanwhile.
            return ""

    def holds_a_copy():
        descriptors = Path(f"/proc/{server.process.pid}/fd").iterdir()
        return any(".snapshot-" in target(each) for each in descriptors)

    with closing(sqlite3.connect(server.data / "record.sqlite")) as record:  # More than the sockets can hold.
        record.execute("CREATE TABLE ballast AS SELECT zeroblob(20000000)")
        with server.http.stream("GET", "/api/backup"):
            assert holds_a_copy()
        record.execute("DROP TABLE ballast")
    eventually(lambda: not holds_a_copy(), seconds=5)


def test_copies_that_a_crash_left_are_removed(old, command, tmp_path, monkeypatch):
    data, spare = tmp_path / "data", tmp_path / "spare"
    shutil.copytree(old.data, data)
    others = spare / ".snapshot-of-another-directory"
    others.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    for roomy in (data, spare):
        with monkeypatch.context() as patch:
            patch.setattr(
                shutil, "disk_usage", lambda path, roomy=roomy: SimpleNamespace(free=(Path(path) == roomy) << 40)
            )
            patch.setattr(shutil, "rmtree", lambda *_, **__: None)
            patch.setattr(tempfile.TemporaryDirectory, "_rmtree", lambda *_, **__: None)
            take_snapshot(data).file.close()
    assert len(list(tmp_path.glob("*/.snapshot-*/record.sqlite"))) == 2
    with opened(data):
        assert list(tmp_path.glob("*/.snapshot-*")) == [others]

    abandoned, being_written = (tmp_path / f".agent-debugger-{name}.part" for name in ("0a", "1b"))
    abandoned.touch()
    being_written.touch()
    os.utime(abandoned, (0, 0))
    said(command("backup", "nightly.tar"))
    assert list(tmp_path.glob("*.part")) == [being_written]


@pytest.mark.parametrize("key", ["as a flag", "as a variable", "copied afterwards", "lost"])
def test_runs_always_come_back_and_secrets_with_their_key(old, command, tmp_path, key):
    (tmp_path / "backup.tgz").write_bytes(gzip.compress(old.content))
    in_variable = old.key.read_text().strip() if key == "as a variable" else ""
    flags = ["--key-file", old.key] if key == "as a flag" else []
    shown = said(command("restore", "backup.tgz", *flags, AGENT_ENCRYPTION_KEY=in_variable))
    assert ("model_key" in shown) == (key in ("copied afterwards", "lost"))
    assert ("new placeholders" in shown) == ("model_key" in shown)
    if key == "copied afterwards":
        shutil.copy(old.key, tmp_path / "data")
    with opened(tmp_path / "data", **({"encryption_key": in_variable} if in_variable else {})) as backend:
        assert backend.recordings.run(old.run_id).agent == "planner"
        assert backend.preferences.saved("model_name") == "kept"
        assert backend.preferences.saved("model_key") == (None if key == "lost" else MODEL_KEY)
        assert "awaits_key" not in backend.store.settings.read()


def test_a_directory_is_replaced_only_when_told_and_by_a_good_backup(old, command, tmp_path):
    debugger = Debugger(tmp_path / "data")
    own_run = debugger.run(debugger.send(span(1, agent()))).id
    assert "is using" in refusal(command("restore", old.file, "--replace"))
    debugger.backend.close()
    (tmp_path / "data" / "notes.txt").write_text("mine")
    before = files_in(tmp_path / "data")
    assert "--replace" in refusal(command("restore", old.file))

    with closing(sqlite3.connect(tmp_path / "newer.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 99")
    middle = len(old.content) // 2
    for content, cause in [
        (b"", "empty"),
        (old.content[:middle], "cut short"),
        (gzip.compress(old.content)[:-100], "cut short"),
        (old.content[:middle] + b"\xa5" + old.content[middle + 1 :], "checksum"),
        (old.content.replace(b'"format":1', b'"format":2'), "newer"),
        (backup_of((tmp_path / "newer.sqlite").read_bytes()), "format 99"),
        (backup_of(b"no database" * 100), "damaged"),
        (backup_of(b""), "no record"),
        ((tmp_path / "newer.sqlite").read_bytes(), "SQLite"),
        (old.content.decode("latin-1").encode("utf-16"), "PowerShell"),
        (tarfile.TarInfo("./").tobuf() + old.content, "original file"),
        (b'{"runs": []}', "import"),
        (gzip.compress(b"a shopping list"), "not a backup"),
    ]:
        (tmp_path / "bad.tar").write_bytes(content)
        assert cause in refusal(command("restore", "bad.tar", "--replace"))
    assert "is a folder" in refusal(command("restore", ".", "--replace"))
    wrong_key = tmp_path / "data" / "encryption.key"
    assert "not this backup's key" in refusal(command("restore", old.file, "--replace", "--key-file", wrong_key))
    assert files_in(tmp_path / "data") == before

    (tmp_path / "data" / "runs.duckdb.new").write_text("left by a purge that was cut off")
    said(command("restore", old.file, "--replace"))
    assert not list((tmp_path / "data").glob("runs.*"))
    assert (tmp_path / "data" / "notes.txt").exists()
    with opened(tmp_path / "data") as backend:
        assert backend.recordings.run(old.run_id)
        assert not backend.store.runs.get([own_run])


def test_a_backup_of_the_first_format_is_migrated(command, tmp_path):
    sample = Path(__file__).parents[1] / "data" / "formats" / "1.sqlite.gz"
    (tmp_path / "first").mkdir()
    (tmp_path / "first" / "record.sqlite").write_bytes(gzip.decompress(sample.read_bytes()))
    runs = json.loads(command("backup", "first.tar", "--json", "--data-dir", "first").stdout)["runs"]
    said(command("restore", "first.tar"))
    with opened(tmp_path / "data") as backend:
        assert len(backend.store.journal.sizes().keys() - {"0" * 32}) == runs > 0


@given(st.binary(max_size=1500), st.booleans(), st.integers(0, 4000), st.sampled_from([None, 0, 57, 255]))
def test_a_cut_or_changed_file_gives_the_whole_snapshot_or_an_error(snapshot, is_gzipped, place, byte):
    content = gzip.compress(backup_of(snapshot)) if is_gzipped else backup_of(snapshot)
    place %= len(content)
    content = content[:place] + (b"" if byte is None else bytes([byte]) + content[place + 1 :])
    try:
        with unpacked(io.BufferedReader(io.BytesIO(content))) as (_, pieces):
            assert b"".join(pieces) == snapshot
    except Invalid as error:
        assert str(error).startswith("It ")
