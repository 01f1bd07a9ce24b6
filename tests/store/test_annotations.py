from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent_debugger.model.annotations import Annotation, AnnotationFilter
from agent_debugger.model.errors import Invalid
from agent_debugger.model.search import Document, parse_query
from tests.store.test_search import TEXT

A, B = "a" * 32, "b" * 32
STEP = f"{A}-{'1' * 16}"
NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def id_of(number):
    return f"{number:032x}"


def note(number, text="tent", at=None, **fields):
    moment = NOON + timedelta(seconds=number if at is None else at)
    target = {} if "session_id" in fields else {"run_id": A}
    given = {"kind": "note", "created_at": moment, "updated_at": moment} | target | fields
    return Annotation(id=id_of(number), text=text, **given)


def numbers(annotations):
    return [int(each.id, 16) for each in annotations]


def found(store, q="", **where):
    return numbers(store.annotations.page(AnnotationFilter(phrases=parse_query(q), **where), 100).annotations)


def test_every_field_survives_a_restart(store, reopen):
    score = note(1, "a\0b 🦉", kind="score", step_id=STEP, name="fit", value=0.1, author="qa", resolved=True)
    on_session = note(2, session_id="chat\0/1")
    store.annotations.put([on_session, score])
    annotations = reopen().annotations
    assert annotations.of([A], ["chat\0/1"]) == [score, on_session]
    assert annotations.of([B], ["chat", ""]) == annotations.of() == []
    assert annotations.get([score.id, id_of(9)]) == {score.id: score}


def test_the_later_version_wins_in_any_order(store):
    old = note(1, "old")
    new = replace(old, text="new", updated_at=old.updated_at + timedelta(microseconds=1))
    store.annotations.put([old, new, old])
    store.annotations.put([old, replace(new, text="as late")])
    assert store.annotations.of([A]) == [new]
    assert (found(store, "old"), found(store, "new"), found(store, "late")) == ([], [1], [])


def test_filters(store):
    store.annotations.put(
        [
            note(1, step_id=STEP, author="qa"),
            note(2, "stove", kind="comment", step_id=STEP, reply_to=id_of(1), author="dev"),
            note(3, None, kind="bookmark", run_id=B, resolved=True),
            note(4, None, kind="score", value=1, name="stove", session_id="chat"),
        ]
    )
    assert (found(store), found(store, run_ids=[A]), found(store, run_ids=[])) == ([1, 2, 3, 4], [1, 2], [])
    assert found(store, run_ids=[B], session_ids=["chat"]) == [3, 4]
    assert (found(store, step_id=STEP), found(store, kind="bookmark")) == ([1, 2], [3])
    assert (found(store, open=True), found(store, open=False)) == ([1], [3])
    assert found(store, author="dev") == found(store, replies_to=[id_of(1)]) == [2]
    assert (found(store, threads=True), found(store, author="dev", threads=True)) == ([1, 3, 4], [1])
    assert (found(store, "stove"), found(store, "stove", threads=True)) == ([2, 4], [1, 4])
    assert store.annotations.targets(*parse_query("sto*")) == ({A}, {"chat"})


@pytest.mark.parametrize("newest_first", [False, True])
def test_pages_hold_each_once_though_times_are_equal_and_some_go(store, newest_first):
    store.annotations.put([note(number, at=number // 3) for number in range(10)])
    seen, cursor = [], None
    while cursor or not seen:
        page = store.annotations.page(AnnotationFilter(), 2, cursor, newest_first)
        seen, cursor = seen + numbers(page.annotations), page.next_cursor
        store.annotations.remove(page.annotations[-1].id)
    assert seen == sorted(range(10), reverse=newest_first)
    with pytest.raises(Invalid):
        store.annotations.page(AnnotationFilter(), 2, f"{'9' * 19}-{A}")


def test_removing_takes_replies_and_erasing_takes_only_its_targets(store):
    replied = [note(1), note(2, reply_to=id_of(1))]
    store.annotations.put([*replied, note(3), note(4, run_id=B), note(5, session_id="s"), note(6, session_id="t")])
    store.annotations.remove(id_of(1))
    assert found(store, "tent") == [3, 4, 5, 6]
    store.annotations.erase([A], ["s"])
    assert found(store, "tent") == found(store) == [4, 6]


def test_a_query_means_what_it_does_for_steps(store):
    words = st.sampled_from(["tent", "Tents", "ten", "KÖLN", "koln", "a_b", "b", "天气", "气", "🦉", "59.90", "-"])
    texts = st.lists(words, max_size=5).map(" ".join)
    pieces = st.one_of(words, words.map("{}*".format), texts.map('"{}"'.format), texts.map('"{}"*'.format))
    pairs = [(TEXT[0], TEXT[1]), ("tent a", "b 天气"), ("Tents ten a_b 🦉", ""), ("köln 59.90 tent", "koln ten")]
    store.annotations.put([note(number, text, name=name) for number, (text, name) in enumerate(pairs)])
    documents = [Document(A, f"{A}-{number:016x}", "tool", number, list(pair)) for number, pair in enumerate(pairs)]
    store.search.put(documents, replacing=False)
    store.search.commit()

    @settings(max_examples=300, suppress_health_check=[HealthCheck.filter_too_much])
    @given(st.lists(pieces, min_size=1, max_size=2).map(" ".join).filter(parse_query))
    def agree(query):
        among_steps = [int(match.step_id[-16:], 16) for match in store.search.find(parse_query(query), 10)]
        assert found(store, query) == sorted(among_steps)

    agree()
    assert found(store, " ".join(f"w{number}" for number in range(300))) == []


def test_a_word_that_nearly_all_hold_is_found_too(store):
    store.annotations.put([note(number, "tent pole" if number else "stove") for number in range(2100)])
    assert found(store, "pol* tent") == list(range(1, 101))
    assert found(store, '"pole tent"') == found(store, "tent stove") == []


def test_narrations_are_kept_by_run_and_key(store, reopen):
    store.narrations.put(A, {"one": "First.", "two": "Second."})
    store.narrations.put(A, {"two": "Again."})
    store.narrations.put(B, {"one": "Other."})
    narrations = reopen().narrations
    assert narrations.get(A, ["two", "three"]) == {"two": "Again."}
    narrations.erase([A])
    assert (narrations.get(A, ["one", "two"]), narrations.get(B, ["one"])) == ({}, {"one": "Other."})
