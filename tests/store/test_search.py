from itertools import product

import pytest

from agent_debugger.model.runs import RunFilter
from agent_debugger.model.search import Document, parse_query
from agent_debugger.store.embedded import search as embedded_search
from agent_debugger.store.protocols import Match
from tests.store.test_runs import run, write

A, B = "a" * 32, "b" * 32
TEXT = [
    "Die Straße nach Köln: ECONNRESET in billing_service/charge.py, total 59.90 €",
    "今天天气很好。東京タワー สวัสดีครับ 서울에서 مَرْحَبًا किताब Ελλάδα ПРИВЕТ 🦉 ｆｕｌｌ " + "f" * 64,
]


def document(number, *texts, run_id=A, kind="tool"):
    return Document(run_id, f"{run_id}-{number:016x}", kind, number, list(texts))


def found(search, query, limit=10, **options):
    return [int(match.step_id[-16:], 16) for match in search.find(parse_query(query), limit, **options)]


def runs_holding(store, query, others=frozenset()):
    write(store, *(run(number) for number in (int(A, 16), int(B, 16), *range(40))))
    return set(store.runs.ids(store.search.narrowed(RunFilter(), {each: set(others) for each in parse_query(query)})))


def put(search, *documents, replacing=False):
    search.put(documents, replacing)
    search.commit()


def test_words_phrases_and_prefixes_in_any_script(store):
    put(store.search, document(1, *TEXT))
    queries = ["STRASSE", "koln", "Ko\u0308ln", "billing", "charge.py", "59.90", '"nach köln"', "econn*", "köln total"]
    queries += ['"nach kö"*', "billing_serv*", "天气", "タワー", "สวัสดี", "서울", "مرحبا", "किताब", "ελλαδα", "привет"]
    queries += ["🦉", "full", "f" * 64, "(köln): -"]
    assert [query for query in queries if found(store.search, query) != [1]] == []
    absent = ["köln paris", '"köln nach"', "気天", "气天", "econn", "reset", "charge.js", "कतब", '"90 今天"']
    assert [query for query in absent if found(store.search, query)] == []


def test_a_prefix_finds_every_word_that_it_starts(store):
    put(store.search, *[document(number, f"order ref{number:03}") for number in range(1, 201)])
    assert len(found(store.search, "ref*", 500)) == len(found(store.search, '"order ref"*', 500)) == 200


def test_newest_first_with_pages_and_filters(store):
    put(store.search, document(1, "tent"), document(3, "tent", kind="model"), document(2, "tent", run_id=B))
    assert found(store.search, "tent") == [3, 2, 1]
    assert found(store.search, "tent", 1, offset=1) == [2]
    assert found(store.search, "tent", runs=[A], kinds=["tool"]) == [1]
    assert found(store.search, "tent", runs=[]) == []


def test_changes_apply_in_order_and_show_on_commit(store, reopen):
    search = store.search
    search.put([document(1, "old"), document(2, "old", run_id=B)], replacing=False)
    assert found(search, "old") == []
    search.put([document(1, "new")], replacing=True)
    search.remove(B)
    search.put([document(3, "new", run_id=B), Document(A, None, "run", 0, ["whole"])], replacing=False)
    search.commit()
    search = reopen().search
    assert (found(search, "old"), found(search, "new")) == ([], [3, 1])
    assert search.find(parse_query("whole"), 5) == [Match(A, None)]


@pytest.mark.parametrize(("query", "runs"), [("tent", {A}), ("stove", {A, B}), ("gone", set())])
def test_the_runs_that_hold_a_phrase(store, query, runs):
    put(store.search, document(1, "tent"), document(2, "stove"), document(3, "gone", run_id=B))
    put(store.search, document(3, "stove", run_id=B), replacing=True)
    assert runs_holding(store, query) == runs


def test_runs_are_searched_by_a_filter_and_filtered_by_a_search(store):
    put(store.search, document(1, "tent"), document(2, "stove"), document(3, "tent", run_id=B))
    assert (runs_holding(store, "tent stove"), runs_holding(store, "stove", {B})) == ({A}, {A, B})
    assert found(store.search, "tent", runs=RunFilter(id_prefix="b")) == [3]


def test_a_phrase_whose_prefix_starts_very_many_words_is_not_refused(store):
    put(store.search, document(1, "order " + " ".join(f"r{number}" for number in range(20_000))), document(2, "order"))
    assert found(store.search, '"order r"*') == [1]


@pytest.mark.parametrize("word", ["every", "third", "first", "every third", "every first"])
def test_many_runs_and_many_matches_give_what_few_do(store, monkeypatch, word):
    monkeypatch.setattr(embedded_search, "_SIFTED", 8)
    monkeypatch.setattr("agent_debugger.store.clickhouse.search._SIFTED", 8)
    texts = {n: "every" + " third" * (n % 3 == 0) + " first" * (n < 4) for n in range(40)}
    put(store.search, *[document(n, text, run_id=f"{n:032x}") for n, text in texts.items()])
    holding = [n for n in reversed(range(40)) if word in texts[n]]
    for allowed, offset in product([range(20), range(20, 40), range(0, 40, 2)], (0, 2, 9)):
        page = found(store.search, f'"{word}"', 3, offset=offset, runs=[f"{n:032x}" for n in allowed])
        assert page == [n for n in holding if n in allowed][offset : offset + 3]
    assert runs_holding(store, f'"{word}"') == {f"{n:032x}" for n in holding}
