"""`doctor`, with no server running. test_secure_server.py has it beside one."""

import socket

from agent_debugger.access.config import Config
from agent_debugger.cli.doctor.machine import exposure
from agent_debugger.index.agreement import check_index
from tests.operations.certificates import issue
from tests.operations.outcomes import findings, refusal, said
from tests.traces import Debugger, agent, span, tool


def test_a_new_machine_passes_and_keeps_nothing(command, tmp_path):
    files = issue("debugger.example", days=3).saved(tmp_path)
    result = command("doctor", "--json", **files)
    assert findings(result, "ok").keys() >= {"ports", "disk", "key", "http", "grpc"}
    assert "expires" in findings(result, "warning")["tls"]
    assert not (tmp_path / "data").exists()


def test_it_names_every_reason_that_a_server_cannot_start(command, tmp_path, monkeypatch):
    monkeypatch.setattr("agent_debugger.cli.doctor.examination._trial", lambda *_, **__: [])  # Tested above.
    debugger = Debugger(tmp_path / "data")
    run_id = debugger.send(span(1, agent()))
    debugger.settle()
    debugger.store.runs.replace([], [run_id])
    debugger.backend.close()
    (tmp_path / "data" / "encryption.key").chmod(0o644)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        wrong = {"AGENT_PORT": taken.getsockname()[1], "AGENT_ENCRYPTION_KEY": "5e" * 32, "AGENT_TLS_CERT": "missing"}
        result = command("doctor", "--json", **wrong)
    failed = findings(result, "failed")
    assert failed.keys() == {"ports", "key", "tls", "index"}
    assert "AGENT_PORT" in failed["ports"] and "--forget-secrets" in failed["key"] and "reindex" in failed["index"]
    assert "chmod 600" in findings(result, "warning")["key"]
    said(command("reindex"))
    assert not findings(command("doctor", "--json"), "failed")

    (tmp_path / "data" / "encryption.key").replace(tmp_path / "data" / "encryption.key.new")
    assert "cut off" in findings(command("doctor", "--json"), "warning")["key"]

    with (tmp_path / "data" / "record.sqlite").open("r+b") as record:
        record.seek(8192)
        record.write(b"\xff" * 8192)
    assert "restore" in findings(command("doctor", "--json"), "failed")["record"]
    assert "AGENT_PORT" in findings(command("doctor", "--json", AGENT_PORT="http"), "failed")["set-up"]


def test_an_open_address_without_tls_is_a_warning():
    risky = Config(host="0.0.0.0", admin_token="short")
    assert [each.message.split()[0] for each in exposure(risky, has_tls=False)] == ["On", "AGENT_ADMIN_TOKEN"]
    assert not list(exposure(Config(host="0.0.0.0", trusted_proxies="10.0.0.0/8"), has_tls=False))
    (behind_proxy,) = exposure(Config(trusted_proxies="127.0.0.1"), has_tls=False)
    assert "Set AGENT_ADMIN_TOKEN" in behind_proxy.message


def test_the_index_is_held_against_the_record_both_ways(debugger):
    run_id = debugger.send(span(1, agent()), span(2, tool("look_up"), parent=1))
    debugger.settle()
    store, sound = debugger.store, check_index(debugger.store)
    assert (sound.recorded, sound.missing, sound.left_over, sound.is_search_empty) == (1, 0, 0, False)
    debugger.backend.follower.stop()
    store.search.remove(run_id)
    store.search.commit()
    assert check_index(store).is_search_empty
    store.journal.erase([run_id])
    assert check_index(store).left_over == 0
    store.journal.done([each.ticket for each in store.journal.pending(10)])
    assert check_index(store).left_over == 1


def test_a_named_token_keeps_its_role_with_no_server(command):
    sender = command("tokens", "create", "sender", "--role", "ingest").stdout.strip()
    assert "may only write runs" in refusal(command("runs", AGENT_TOKEN=sender))
    assert "--expires-in-days" in refusal(command("tokens", "create", "x", "--role", "admin", "--expires-in-days", 0))
    said(command("tokens", "revoke", sender))
    assert "revoked" in refusal(command("runs", AGENT_TOKEN=sender))
