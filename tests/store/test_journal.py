from concurrent.futures import ThreadPoolExecutor

from agent_debugger.store.protocols import Chunk

A, B = "a" * 32, "b" * 32


def chunk(name, run_id=A, spans=1, at=1):
    return Chunk(name, run_id, "traces", at, spans, 100, name.encode() + b"\0\xff")


def work(journal, **options):
    return [(each.run_id, each.chunk_id) for each in journal.pending(100, **options)]


def test_chunks_come_back_whole_and_in_order_of_arrival(store, reopen):
    chunks = [chunk("z", at=1), chunk("m", at=2), chunk("other", B, at=3), chunk("a", at=4)]
    store.journal.append(chunks[:2])
    store.journal.append(chunks[2:])
    journal = reopen().journal
    assert journal.chunk_ids(A) == ["z", "m", "a"]
    assert journal.chunks(A, ["a", "z", "missing", "other"]) == [chunks[0], chunks[3]]


def test_the_chunks_of_many_runs_come_together(store):
    chunks = [chunk("z", at=1), chunk("m", B, at=2), chunk("a", at=3), chunk("z", B, at=4)]
    store.journal.append(chunks)
    assert store.journal.chunk_ids_of([B, A, "c" * 32]) == {A: ["z", "a"], B: ["m", "z"]}
    assert store.journal.chunks_of({B: ["m", "m", "a"], A: ["a", "z"]}) == chunks[:3]
    assert store.journal.chunks_of({}) == store.journal.chunks_of({A: []}) == []


def test_appending_again_changes_nothing(store):
    store.journal.append([chunk("x", spans=3), chunk("x", spans=3)])
    store.journal.done([each.ticket for each in store.journal.pending(10)])
    store.journal.append([chunk("x", spans=3, at=9)])
    assert store.journal.chunks(A, ["x"]) == [chunk("x", spans=3)]
    assert store.journal.span_counts([A, B]) == {A: 3}
    assert store.journal.sizes() == {A: 3}
    assert work(store.journal) == []


def test_work_is_pending_until_it_is_done(store, reopen):
    store.journal.append([chunk("1"), chunk("2", B, spans=4), chunk("3")])
    assert work(store.journal, run_id=A) == [(A, "1"), (A, "3")]
    assert [each.chunk_id for each in store.journal.pending(2)] == ["1", "2"]
    store.journal.done([store.journal.pending(1)[0].ticket])
    journal = reopen().journal
    assert work(journal)[-2:] == [(B, "2"), (A, "3")]


def test_the_backlog_counts_new_chunks_but_not_a_rebuild(store):
    journal = store.journal
    assert journal.backlog().oldest_queued_at is None
    journal.append([chunk("1", spans=2), chunk("2", B, spans=5)])
    assert (journal.backlog().spans, journal.backlog().raw_size) == (7, 200)
    journal.done([each.ticket for each in journal.pending(10)])
    journal.requeue()
    assert (journal.backlog().spans, journal.backlog().oldest_queued_at) == (0, None)


def test_a_rebuild_waits_behind_new_chunks(store):
    journal = store.journal
    journal.append([chunk("1", at=1), chunk("2", B, at=2)])
    journal.done([each.ticket for each in journal.pending(10)])
    journal.requeue()
    journal.requeue()
    journal.append([chunk("3")])
    assert work(journal) == [(A, "3"), (B, None), (A, None)]
    assert journal.background_count() == 2


def test_erasing_leaves_work_that_an_older_ticket_cannot_finish(store):
    journal = store.journal
    journal.append([chunk("2", B), chunk("1")])
    tickets = [each.ticket for each in journal.pending(10)]
    journal.erase([A])
    journal.done(tickets)
    assert (journal.chunk_ids(A), journal.chunk_ids(B), journal.span_counts([A])) == ([], ["2"], {})
    assert work(journal) == [(A, None)]


def test_many_threads_append_at_once(store):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: store.journal.append([chunk(str(number))]), range(64)))
    assert sorted(map(int, store.journal.chunk_ids(A))) == list(range(64))


def test_settings_survive_and_can_be_removed(store, reopen):
    store.settings.write({"kept": "東京\0", "gone": "x"})
    store.settings.write({"gone": None})
    saved = reopen().settings.read()
    assert saved["kept"] == "東京\0" and "gone" not in saved


def test_one_run_is_requeued_under_a_ticket_of_its_own(store):
    ticket = store.journal.requeue_run(A)
    assert [(each.ticket, each.chunk_id) for each in store.journal.pending(9, A)] == [(ticket, None)]
    assert store.journal.backlog().oldest_queued_at is None
