"""What only this engine has: its tables, its claims on shards, and its tickets."""

import random
import threading
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.model.errors import CannotStart, Superseded, Unavailable
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.clickhouse import peers, schema
from agent_debugger.store.clickhouse.address import read_address
from agent_debugger.store.clickhouse.clock import Clock
from agent_debugger.store.protocols import RunVersion, StoredFork
from tests.clickhouse.engine import engine
from tests.store.test_journal import A, B, chunk, work
from tests.store.test_runs import row, run, write
from tests.store.test_search import document, put

GO_ON = threading.Event()
TEXTS = st.text() | st.text("'\\?{}:%;-\n\0 FORMAT")
FORMAT_1 = {
    "settings": "scope key: key scope value",
    "chunks": "run_id id: data id raw_size received_at run_id signal size spans stored_at",
    "pending": "background queued_at run_id chunk_id: background chunk_id queued_at raw_size run_id spans",
    "bars": "run_id: run_id until",
    "annotations": "run_id session_id id: author body created_at id kind "
    "reply_to resolved run_id score session_id step_id updated_at value words",
    "narrations": "run_id key: key run_id sentence",
    "forks": "run_id id: backend body created_at id is_running resumption run_id",
    "audit": "at id: action actor at body id is_refused subject",
    "backends": "id: id is_server process shards until",
    "messages": "sent_at sender: ids sender sent_at topic",
}


@settings(max_examples=40)
@given(st.lists(TEXTS | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False), min_size=1))
def test_a_parameter_comes_back_as_it_was(values):
    selected = ", ".join(f"? AS column_{place}" for place in range(len(values)))
    assert engine().query(f"SELECT {selected}", values) == [tuple(values)]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("clickhouse://host", "http://host:8123/agent_debugger"),
        ("https://u:p%40ss@host/traces?cluster=main", "https://host:8443/traces"),
        ("clickhouse://u:p@ss@[::1]:8124/a-b?secure=true", "https://[::1]:8124/a-b"),
        ("chdb:///srv/my data", "chdb:///srv/my data"),
    ],
)
def test_an_address_is_shown_without_its_password(url, expected):
    address = read_address(url)
    assert (str(address), address.password) == (expected, "p@ss" if "@" in url else "")


@pytest.mark.parametrize(
    "url", ["host:8123", "http://u:hunter/2@host", "http://u:hunter#2@host", "http://h/a;b", "http://h?a=1", "chdb://"]
)
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(ValueError) as refusal:
        read_address(url)
    assert "hunter" not in str(refusal.value)


def test_the_tables_of_a_cluster_are_valid_sql_replicated_and_sharded_by_run():
    """No cluster is at hand, so they are only parsed."""
    for table in (*schema.RECORD, *schema.DERIVED):
        holder, front = (engine().query("SELECT formatQuery(?)", [each])[0][0] for each in table.definitions("d", "c"))
        assert "ON CLUSTER c" in holder and "ReplicatedReplacingMergeTree" in holder
        assert f"Distributed('c', 'd', '{table.name}_local'" in front
        assert "run_id" not in table.key or "CRC32(run_id)" in front


def test_the_record_is_that_of_its_format():
    """A change here needs a new FORMAT, with a migration from this one."""
    found = {table.name: f"{' '.join(table.key)}: {' '.join(sorted(table.columns))}" for table in schema.RECORD}
    assert (schema.FORMAT, found) == (1, FORMAT_1)


def test_a_newer_format_and_another_programs_tables_are_refused(open_store):
    store = open_store()
    store.notes.write({"format": "2"})
    with pytest.raises(CannotStart, match="format 2, from a newer"):
        open_store()
    store._database.command("DROP TABLE settings")
    with pytest.raises(CannotStart, match="another program's tables"):
        open_store()


def test_a_derived_table_that_was_dropped_is_made_again_and_refilled(open_store):
    store = open_store()
    store.journal.append([chunk("1")])
    store.journal.done([each.ticket for each in store.journal.pending(9)])
    store._database.command("DROP TABLE documents")
    assert work(open_store().journal) == [(A, None)]


def test_a_chunk_whose_ticket_was_never_written_gets_one(open_store, monkeypatch):
    store = open_store()
    store.peers.join(is_server=True)
    store.journal.append([chunk("done")])
    store.journal.done([each.ticket for each in store.journal.pending(9)])

    def fail(_):
        raise Unavailable

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(store.journal, "_queue", fail)
        store.journal.append([chunk("retried"), chunk("abandoned", B)])
    store.journal.append([chunk("retried")])
    assert work(store.journal) == [(A, "retried")]
    store.compact(0, GO_ON)
    assert work(store.journal) == [(A, "retried"), (B, "abandoned")]


def test_no_shard_is_ever_held_twice_and_in_the_end_each_is_held(open_store, monkeypatch):
    monkeypatch.setattr(peers, "LEASE_SECONDS", 600)
    members, twice = [open_store().peers for _ in range(3)], []

    def come_and_go(seed):
        rng, member = random.Random(seed), members[seed]
        member.join(is_server=True)
        for _ in range(12):
            rng.choice([member.renew, member.regroup, member.regroup, member.leave])()
            twice.extend(shard for other in members if other is not member for shard in member._held & other._held)

    threads = [threading.Thread(target=come_and_go, args=[seed]) for seed in range(3)]
    for start_or_join in (threading.Thread.start, threading.Thread.join):
        list(map(start_or_join, threads))
    for member in members * 3:
        member.renew()
        member.regroup()
    assert (twice, sorted(shard for each in members for shard in each._held)) == ([], list(range(peers.SHARDS)))
    assert sum(each.leads for each in members) == 1


def test_a_command_leaves_the_indexing_to_a_server(open_store):
    server, command = open_store(), open_store()
    server.peers.join(is_server=True)
    command.peers.join(is_server=False)
    server.peers.renew()
    command.journal.append([chunk("1")])
    assert (work(server.journal, own=True), work(command.journal, own=True)) == ([(A, "1")], [])
    assert not server.peers.must_regroup


def test_an_indexer_whose_claim_lapsed_writes_nothing_until_it_regroups(open_store, monkeypatch):
    store = open_store()
    store.peers.join(is_server=True)
    store.journal.append([chunk("1")])
    monkeypatch.setattr(store.peers, "_usable_until", time.time_ns())
    store.peers.renew()
    for attempt in (lambda: write(store, run(1)), store.search.commit, lambda: store.journal.done([])):
        with pytest.raises(Superseded):
            attempt()
    assert store.peers.must_regroup and not store.peers.leads
    store.peers.regroup()
    write(store, run(1))
    assert store.runs.ids(RunFilter()) == [run(1).id]


def test_a_run_that_was_written_as_the_claim_lapsed_is_read_again(open_store):
    store = open_store()
    store.peers.join(is_server=True)
    with store.peers.writing([A]):
        pass
    with store.peers.writing([B]):
        store.peers._usable_until = time.time_ns()
    store.peers.regroup()
    assert work(store.journal) == [(B, None)]


def test_after_an_outage_the_forks_of_others_are_not_at_once_taken_for_left_over(open_store):
    store, gone = open_store(), open_store()
    gone.forks.put(fork := StoredFork("f", A, 1, True, b""))
    store.peers.join(is_server=True)
    assert store.forks.running() == [fork]
    store.peers._usable_until = time.time_ns()
    store.peers.renew()
    assert store.forks.running() == []


def test_a_clock_follows_the_server_and_never_goes_back():
    clock, now = Clock(), time.time_ns()
    clock.follow(now + 5, now, now + 10)
    assert clock._offset == 0
    clock.follow(now + 10**12, now, now + 10)
    ahead = clock.tick()
    assert now <= clock.here(ahead) <= time.time_ns()
    clock.follow(now, now, now + 10)
    assert now + 10**12 - 10 <= ahead < clock.tick()


def test_a_purge_leaves_no_outdated_row_in_any_table(open_store):
    store, one, two = open_store(), run(1), run(2)
    database = store._database
    database.command("SYSTEM STOP MERGES runs")
    for name in ("first", "second"):
        store.runs.replace([RunVersion(each, [row(each, 1, gist=name)], [], whole=True) for each in (one, two)])
        put(store.search, *(document(1, name, run_id=each.id) for each in (one, two)), replacing=True)
    store.runs.replace([], [one.id])
    store.search.remove(one.id)
    store.search.commit()
    assert database.query("SELECT count() FROM runs SETTINGS final = 0") == [(5,)]
    database.command("SYSTEM START MERGES runs")
    store.shrink(GO_ON)
    for table in (schema.RUNS, schema.STEPS, schema.DOCUMENTS):
        assert database.query(f"SELECT {table.key[0]} FROM {table.name} SETTINGS final = 0") == [(two.id,)]
    assert store.runs.steps(two.id)[0].gist == "second"
