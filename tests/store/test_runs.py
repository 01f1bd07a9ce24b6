import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from msgspec import structs

from agent_debugger.model.errors import Invalid
from agent_debugger.model.runs import FacetValue, Order, Run, RunFilter
from agent_debugger.model.steps import Notice, PartAddress, Sources, SpanAddress, Step, StepHead, StepRow
from agent_debugger.store.embedded import newest
from agent_debugger.store.embedded import runs as embedded_runs
from agent_debugger.store.protocols import RunVersion

NOON = datetime(2026, 3, 1, 12, 0, 0, 123456, UTC)


def run(number, **fields):
    started_at = NOON + timedelta(hours=number % 10**6)
    defaults = {"received_at": datetime.now(UTC), "started_at": started_at, "status": "completed"}
    return Run(id=f"{number:032x}", **defaults | fields)


def row(of, number, begins=None, **fields):
    step = Step(id=f"{of.id}-{number:016x}", run_id=of.id, type="event", name=f"step {number}", **fields)
    return StepRow(step, begins or number, 99, Sources())


def write(store, *runs):
    store.runs.replace([RunVersion(each, [], [], whole=True) for each in runs])


def listed(store, **filters):
    page = [int(each.id, 16) for each in store.runs.page(RunFilter(**filters), 100).runs]
    assert sorted(int(each, 16) for each in store.runs.ids(RunFilter(**filters))) == sorted(page)
    return page


def test_every_field_comes_back(store, reopen):
    awkward = "a\0b ' \" , 東京 🦉"
    written = run(1, name=awkward, tags=[awkward, ""], metadata={"huge": 2**80, awkward: [None]}, cost_usd=0.1 + 0.2)
    written.warnings = [Notice("code", awkward)]
    address = SpanAddress("1", ["c1", "c2"])
    step = row(written, 1, started_at=NOON, gist=awkward, input_tokens=10**12, duration_ms=0.25, inferred=True)
    step.sources = Sources(address, [address], "asker", PartAddress(address, 2), None, address, "previous")
    store.runs.replace([RunVersion(written, [step], [], whole=True)])
    runs = reopen().runs
    assert runs.get([written.id, "f" * 32]) == {written.id: written}
    assert runs.step_rows(written.id) == [step]
    assert runs.steps(written.id) == [step.step]
    assert runs.find_steps([step.step.id, "no, step"]) == {step.step.id: step}
    head = StepHead(step.step.id, step.step.type, step.step.name, False, NOON, step.sources)
    assert runs.step_heads([step.step.id, "no, step"]) == {step.step.id: head}


def test_a_late_step_shifts_the_indexes(store):
    one = run(1)
    store.runs.replace([RunVersion(one, [row(one, 10), row(one, 30), row(one, 40)], [], whole=True)])
    patch = RunVersion(one, [row(one, 20), row(one, 30, gist="new")], [row(one, 40).step.id], whole=False)
    store.runs.replace([patch])
    store.runs.replace([patch])
    steps = store.runs.steps(one.id)
    assert [(step.index, step.name, step.gist) for step in steps] == [
        (0, "step 10", ""),
        (1, "step 20", ""),
        (2, "step 30", "new"),
    ]
    assert store.runs.steps(one.id, offset=1, limit=1) == steps[1:2]
    assert store.runs.find_steps([steps[2].id])[steps[2].id].step.index == 2


def test_a_whole_version_replaces_and_a_removal_spares_others(store):
    one, two = run(1), run(2)
    store.runs.replace([RunVersion(each, [row(each, 1), row(each, 2)], [], whole=True) for each in (one, two)])
    store.runs.replace([RunVersion(replace(one, name="again"), [row(one, 3)], [], whole=True)], [two.id])
    assert [step.name for step in store.runs.steps(one.id)] == ["step 3"]
    assert (listed(store), store.runs.steps(two.id)) == ([1], [])


@pytest.mark.parametrize(
    ("fields", "filters"),
    [
        *[({name: "x'"}, {name: "x'"}) for name in ("agent", "session_id", "user_id", "version", "prompt_version")],
        *[({name: "x"}, {name: "x"}) for name in ("service", "environment")],
        ({"status": "failed"}, {"status": "failed"}),
        ({"outcome": "success"}, {"outcome": "success"}),
        ({"models": ["a", "b"]}, {"model": "b"}),
        ({"tools": ["a,b"]}, {"tool": "a,b"}),
        ({"tags": ["東京"]}, {"tag": "東京"}),
        ({"metadata": {"a.b": 7, "ok": True}}, {"metadata": {"a.b": "7", "ok": "true"}}),
        ({}, {"since": NOON + timedelta(minutes=90)}),
        ({}, {"ids": [run(2).id, "f" * 32]}),
    ],
)
def test_each_filter_picks_its_run(store, fields, filters):
    write(store, run(1), run(2, **fields))
    assert listed(store, **filters) == [2]


def test_traces_without_an_agent_are_listed_on_request(store):
    write(store, run(1), run(2, has_agent=False))
    assert (listed(store), listed(store, all=True), listed(store, ids=[])) == ([1], [2, 1], [])
    assert listed(store, all=True, until=NOON + timedelta(hours=1)) == [1]
    assert listed(store, since=datetime.min, until=datetime.max) == [1]


def test_a_silent_run_is_incomplete(store):
    silent = run(1, status="running", received_at=datetime.now(UTC) - timedelta(minutes=11))
    write(store, silent, run(2, status="running"), run(3, received_at=silent.received_at))
    assert store.runs.get([silent.id])[silent.id].status == "incomplete"
    assert (listed(store, status="incomplete"), listed(store, status="running")) == ([1], [2])


def test_pages_skip_and_repeat_nothing_while_runs_arrive(store):
    write(store, *[run(number, started_at=NOON) for number in range(1, 8)])
    seen, cursor = [], None
    for arriving in range(10, 13):
        page = store.runs.page(RunFilter(), 3, cursor)
        seen, cursor = seen + [int(each.id, 16) for each in page.runs], page.next_cursor
        write(store, run(arriving))
    assert (seen, cursor) == ([7, 6, 5, 4, 3, 2, 1], None)
    with pytest.raises(Invalid, match="cursor"):
        store.runs.page(RunFilter(), 3, "'; --")


@pytest.mark.parametrize(("descending", "expected"), [(True, [2, 4, 1, 5, 3]), (False, [4, 1, 2, 5, 3])])
def test_sorted_pages_put_unknown_values_last(store, descending, expected):
    write(store, *[run(number, cost_usd=cost) for number, cost in enumerate([0.1, 0.3, None, 0.1, None], 1)])
    seen, cursor = [], None
    for _ in expected:
        page = store.runs.page(RunFilter(), 1, cursor, Order("cost_usd", descending))
        seen, cursor = seen + [int(each.id, 16) for each in page.runs], page.next_cursor
    assert (seen, cursor) == (expected, None)


def test_problems_and_facets(store):
    write(store, run(1, tools=["a", "b"], agent="x"), run(2, error_count=1, tools=["b"]), run(3, outcome="failure"))
    write(store, run(4, status="failed"), run(5, has_agent=False, agent="web"))
    assert listed(store, problems=True) == [4, 3, 2]
    facets = store.runs.facets(10)
    assert (facets.tool, facets.agent) == ([FacetValue("b", 2), FacetValue("a", 1)], [FacetValue("x", 1)])


def test_calls_are_found_by_response_id_and_time(store):
    one = run(1)
    rows = [
        structs.replace(row(one, number), response_id=name) for number, name in [(10, 'a,"'), (20, "b"), (30, 'a,"')]
    ]
    store.runs.replace([RunVersion(one, rows, [], whole=True)])
    assert store.runs.calls_answered_by(['a,"'], 5, 25) == rows[:1]


def test_the_runs_of_sessions(store):
    awkward = "a,\0b"
    first, second, other = (
        run(1, session_id=awkward),
        run(2, session_id=awkward, has_agent=False),
        run(3, session_id="a"),
    )
    write(store, second, first, other, run(4))
    assert store.runs.in_sessions([awkward, "none"]) == {awkward: [first.id, second.id]}
    assert store.runs.in_sessions([]) == {}


def test_active_runs_are_those_that_go_on_or_ended_lately(store):
    now, minute = datetime.now(UTC), timedelta(minutes=1)
    going, dead = (run(n, status="running", received_at=now - silent * minute) for n, silent in ((3, 5), (4, 60)))
    write(store, run(1, ended_at=now - minute), run(2, ended_at=now - 3 * minute), going, dead)
    assert listed(store, active_since=now - 2 * minute) == [3, 1]


@pytest.mark.parametrize("order", [Order("started_at", True), Order("started_at", False), Order("cost_usd", True)])
def test_pages_are_the_same_when_there_are_many_runs(store, monkeypatch, order):
    write(store, *[run(number, cost_usd=number % 3 or None) for number in range(1, 20)])
    first = store.runs.page(RunFilter(), 7, order=order)
    second = store.runs.page(RunFilter(), 7, first.next_cursor, order)
    monkeypatch.setattr(embedded_runs, "_FEW_RUNS", 0)
    assert store.runs.page(RunFilter(), 7, order=order) == first
    assert store.runs.page(RunFilter(), 7, first.next_cursor, order) == second


@pytest.mark.parametrize("seed", range(2))
def test_the_unfiltered_list_agrees_with_a_filtered_one_through_any_changes(store, seed, monkeypatch):
    monkeypatch.setattr(newest, "KEPT_RUNS", 6)
    rng = random.Random(seed)
    for _ in range(12):
        numbers = rng.sample(range(16), 5)
        fields = [
            {"started_at": NOON + timedelta(hours=rng.randrange(5)), "has_agent": rng.random() < 0.9}
            | {"output": "x" * rng.choice([1] * 19 + [40_000])}
            for _ in numbers
        ]
        changed = [run(number, **each) for number, each in zip(numbers, fields, strict=True)]
        cut = rng.randrange(2, 6)
        versions = [RunVersion(each, [], [], whole=True) for each in changed[:cut]]
        store.runs.replace(versions, [each.id for each in changed[cut:]])
        for limit in (rng.randint(1, 4), 7):
            assert store.runs.page(RunFilter(), limit) == store.runs.page(RunFilter(forks=False), limit)
