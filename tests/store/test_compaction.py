"""Compaction saves space, and no read can tell that it happened."""

import random
import sqlite3
import threading
import time
from contextlib import closing

import pytest
import zstandard

from agent_debugger.ingest.chunks import packed
from agent_debugger.model.ids import NO_RUN
from agent_debugger.store.embedded import packing
from agent_debugger.store.protocols import Chunk
from tests.store.conftest import only_embedded

pytestmark = only_embedded

A, B = "a" * 32, "b" * 32
HISTORY = random.Random(0).randbytes(6000)


def chunk(number, run_id=A, content=HISTORY, signal="traces"):
    raw = content + b"%d" % number
    chunk_id, data = packed(raw)
    return Chunk(chunk_id, run_id, signal, number, int(signal == "traces"), len(raw), data)


def compact(store, quiet_since=None):
    store.compact(quiet_since or time.time_ns(), threading.Event())


def all_of(store, run_id):
    return store.journal.chunks(run_id, store.journal.chunk_ids(run_id))


def test_a_quiet_run_shrinks_and_a_busy_one_waits(store, reopen):
    quiet, busy = [chunk(number) for number in range(200)], [chunk(number, B) for number in range(5)]
    store.journal.append(quiet)
    between = time.time_ns()
    store.journal.append(busy)
    before = store.journal.sizes()
    compact(store, between)

    store = reopen()
    assert store.journal.sizes()[A] < before[A] / 100 and store.journal.sizes()[B] == before[B]
    assert store.disk_space()[0] < before[A]
    assert (all_of(store, A), all_of(store, B)) == (quiet, busy)


def test_a_resent_chunk_is_still_known(store):
    store.journal.append([chunk(number) for number in range(4)])
    store.journal.done([each.ticket for each in store.journal.pending(10)])
    compact(store)
    store.journal.append([chunk(2)])
    assert (store.journal.span_counts([A]), store.journal.pending(10)) == ({A: 4}, [])


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_appending_compacting_and_erasing_reads_the_same(store, monkeypatch, seed):
    monkeypatch.setattr(packing, "SMALL_BYTES", 3000)
    monkeypatch.setattr(packing, "_PACK_BYTES", 12_000)
    rng, expected = random.Random(seed), {A: [], B: [], NO_RUN: []}
    for number in range(150):
        run_id, luck = rng.choice(list(expected)), rng.random()
        if luck < 0.8:
            expected[run_id].append(
                chunk(number, run_id, HISTORY[: rng.randrange(4000)], rng.choice(["traces", "logs"]))
            )
            store.journal.append(expected[run_id][-1:])
        elif luck < 0.98:
            compact(store)
        else:
            store.journal.erase([run_id])
            expected[run_id] = []
        assert all_of(store, run_id) == expected[run_id]
    store.purge(threading.Event())
    assert (all_of(store, A), all_of(store, B)) == (expected[A], expected[B])
    assert sorted(all_of(store, NO_RUN), key=lambda each: each.received_at) == expected[NO_RUN]
    assert store.journal.span_counts(expected) == {
        run_id: sum(each.spans for each in chunks) for run_id, chunks in expected.items() if chunks
    }


def test_a_run_that_is_erased_while_it_is_packed_stays_erased(store, monkeypatch):
    store.journal.append([chunk(number) for number in range(4)])
    pack = packing._pack
    monkeypatch.setattr(packing, "_pack", lambda *given: store.journal.erase([A]) or pack(*given))
    compact(store)
    assert (all_of(store, A), store.journal.sizes()) == ([], {})


def test_a_purge_leaves_nothing_of_an_erased_pack(store, tmp_path):
    store.journal.append([chunk(number) for number in range(4)] + [chunk(number, B, b"other") for number in range(4)])
    compact(store)
    store.journal.erase([A])
    store.purge(threading.Event())
    assert not any(HISTORY[100:132] in file.read_bytes() for file in (tmp_path / "data").glob("record.sqlite*"))


def test_damage_stays_where_it_is_and_shows(store, tmp_path):
    chunks = [chunk(number) for number in range(4)]
    chunks[1].data = chunks[1].data[:50]
    store.journal.append(chunks)
    compact(store)
    assert store.journal.sizes()[A] < 2 * len(HISTORY)
    with closing(sqlite3.connect(tmp_path / "data/record.sqlite")) as record, record:
        record.execute("UPDATE chunks SET data = substr(data, 1, 50) WHERE signal = 'pack'")
    for each in all_of(store, A):
        with pytest.raises(zstandard.ZstdError):
            zstandard.decompress(each.data)
