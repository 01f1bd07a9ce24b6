"""What erasure and retention ask of a store."""

import random
import re
import threading
import time
from contextlib import contextmanager

import pytest

from agent_debugger.model.errors import Unavailable
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import Score
from agent_debugger.model.steps import Notice
from agent_debugger.store.protocols import Chunk, RunVersion, StoredFork, Ties
from tests.store.conftest import only_embedded
from tests.store.test_journal import A, B, chunk, work
from tests.store.test_runs import row, run, write
from tests.store.test_search import document, found, put

GO_ON = threading.Event()


def test_a_holding_counts_from_when_it_was_stored(store):
    journal, began = store.journal, time.time_ns()
    journal.append([chunk("1", at=5), chunk("22", at=6), chunk("3", B)])
    assert journal.holdings([A, "c"]) == {A: journal.holdings()[A]}
    assert (journal.holdings()[A].size, journal.holdings()[A].stored_at >= began) == (7, True)

    between = time.time_ns()
    journal.append([chunk("4", "c" * 32, spans=0)])
    assert (sorted(journal.stored_before(between)), journal.without_spans()) == ([A, B], ["c" * 32])
    journal.erase(["c" * 32])

    journal.done([each.ticket for each in journal.pending(10)])
    journal.erase_chunks(A, ["1", "3"])
    assert [(each.size, each.stored_at) for each in journal.chunk_holdings(A).values()] == [(4, 6)]
    assert (journal.sizes(), work(journal)) == ({A: 4, B: 3}, [(A, "1")])
    journal.erase_chunks(A, ["22"])
    assert list(journal.holdings()) == [B]


def test_a_bar_lasts_until_its_time_or_until_it_is_lifted(store, reopen):
    store.journal.bar([A], time.time_ns() + 10**12)
    store.journal.bar([B], time.time_ns())
    journal = reopen().journal
    journal.append([chunk("1"), chunk("2", B)])
    assert (journal.barred([A, B]), work(journal)) == ({A}, [(B, "2")])
    journal.admit([A])
    journal.append([chunk("1")])
    assert journal.chunk_ids(A) == ["1"]


def test_what_ties_runs_together(store):
    one, two = run(1, user_id="a,\0é", session_id="s"), run(2, status="running", has_agent=False, forked_from=A)
    two.warnings = [Notice("echo", "Again."), Notice("other", '"echo"')]
    steps = [row(one, 1, linked_run_id=two.id), row(one, 2), row(two, 1)]
    for step, response_id in zip(steps, ("own", "shared", "shared"), strict=True):
        step.response_id = response_id
    runs = store.runs
    runs.replace([RunVersion(one, steps[:2], [], whole=True), RunVersion(two, steps[2:], [], whole=True)])
    runs.replace_scores({"chunk": [Score("s", 1, None, "own"), Score("s", 1, None, "shared")]})

    assert runs.ties("user_id", ["a,\0é", "a"]) == [Ties(one.id, "a,\0é", "s", has_agent=True, has_ended=True)]
    assert runs.ties("forked_from", [A]) == [Ties(two.id, forked_from=A)]
    assert (len(runs.all_ties()), runs.ties("id", []), runs.without_agent()) == (2, [], [two.id])
    assert (runs.links([one.id]), runs.links([two.id]), runs.links([A])) == (*[{(one.id, two.id)}] * 2, set())
    assert (runs.warned("echo"), runs.scores_about([one.id])) == ({two.id: "Again."}, {"chunk": {"own"}})
    runs.replace_scores({"chunk": []})
    assert runs.score_sources() == set()


def test_forks_go_by_their_parent(store):
    for fork_id, parent in (("1", A), ("2", A), ("3", B)):
        store.forks.put(StoredFork(fork_id, parent, 1, False, b""))
    store.forks.erase([A])
    assert (store.forks.of(A), len(store.forks.of(B))) == ([], 1)


def test_a_purge_leaves_no_stray_copy_and_hands_space_back(store, files):
    """With so many erasures, SQLite 3.40 leaves copies of a few rows that `secure_delete` misses."""
    seeded = random.Random(1)
    chunks = [
        Chunk(str(at), f"{at // 2:032x}", "logs", 1, 0, 1, b"<%06d>" % at * seeded.choice([20, 30, 50, 100, 600]))
        for at in range(6000)
    ]
    store.journal.append(chunks)
    run_ids = seeded.sample(sorted({each.run_id for each in chunks}), 3000)
    for start in range(0, 2000, 50):
        store.journal.erase(run_ids[start : start + 50])
    staying = set(run_ids[2000:])
    kept = {each.id for each in chunks if each.run_id in staying}

    def on_disk():
        contents = b"".join(files())
        return {str(int(number)) for number in set(re.findall(rb"<(\d{6})>", contents))}

    size = store.disk_space()[0]
    store.purge(GO_ON)
    assert on_disk() == kept
    assert store.disk_space()[0] < size / 2
    for at in sorted(map(int, kept))[:100:2]:
        assert store.journal.chunks(chunks[at].run_id, [str(at), str(at + 1)]) == chunks[at : at + 2]


def test_a_purge_that_is_stopped_loses_nothing(store, reopen):
    store.journal.append([chunk("1")])
    (stopping := threading.Event()).set()
    with pytest.raises(Unavailable):
        store.purge(stopping)
    assert reopen().journal.chunk_ids(A) == ["1"]


@only_embedded
def test_runs_that_change_during_a_rewrite_are_in_the_new_file(store, reopen, monkeypatch):
    write(store, run(1), run(2))
    database, changes = (
        store.runs.database,
        [lambda: store.runs.replace([RunVersion(run(3), [], [], True)], [run(1).id])],
    )

    @contextmanager
    def change_after_the_copy(beside_successor=database.beside_successor):
        with beside_successor() as cursor:
            yield cursor
        if changes:
            changes.pop()()

    monkeypatch.setattr(database, "beside_successor", change_after_the_copy)
    store.shrink(GO_ON)
    assert sorted(reopen().runs.ids(RunFilter())) == [run(2).id, run(3).id]


@only_embedded
def test_a_large_segment_of_the_search_index_is_merged_and_not_rebuilt(store, tmp_path):
    put(store.search, *(document(number, "kept") for number in range(1, 18_000)), document(0, "gone", run_id=B))
    store.search.remove(B)
    store.search.put([document(18_000, "uncommitted")], replacing=False)
    store.purge(GO_ON)
    searcher = store.search._index.searcher()
    assert [searcher.doc_freq("text", word) for word in ("gone", "kept")] == [0, 17_999]
    assert (searcher.num_docs, found(store.search, "uncommitted")) == (18_000, [18_000])
    assert len(list(tmp_path.glob("data/search/*.term"))) == searcher.num_segments
