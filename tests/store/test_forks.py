from dataclasses import replace

from agent_debugger.store.protocols import StoredFork


def test_forks_are_kept_by_run_newest_first(store):
    first, second = StoredFork("f1", "run", 1, True, b"one"), StoredFork("f2", "run", 2, False, b"two")
    for fork in (first, second, StoredFork("f3", "other", 3, False, b"three")):
        store.forks.put(fork, b"resume " + fork.body)
    assert (store.forks.of("run"), store.forks.of("run", 1, 1)) == ([second, first], [first])
    assert (store.forks.running(), store.forks.resumption("f1")) == ([first], b"resume one")

    store.forks.put(ended := replace(first, is_running=False))
    store.forks.remove("f2")
    assert (store.forks.get("f1"), store.forks.get("f2")) == (ended, None)
    assert (store.forks.running(), store.forks.resumption("f1"), store.forks.resumption("f2")) == ([], None, None)
