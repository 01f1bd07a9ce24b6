import duckdb
import pytest

from agent_debugger.model.rules import Rule
from agent_debugger.model.runs import RunFilter
from agent_debugger.model.stats import Dimension, Score, Spread
from agent_debugger.model.steps import Sources, Step, StepRow
from agent_debugger.model.traits import trait
from agent_debugger.store.protocols import RunVersion
from tests.store.test_runs import run

ALL = RunFilter()
PAY, BUSY = trait("tool", "pay"), trait("error", "busy")


def run_id(number):
    return f"{number:032x}"


@pytest.fixture
def analytics(store):
    """Run 1 passed, 2 is taken to have, 3 failed in a tool, and 4 is still going."""
    shop = {"agent": "shop", "tools": ["look", "pay"]}
    passed = run(1, **shop, outcome="success", cost_usd=1, duration_ms=10, metadata={"task": 7})
    assumed = run(2, agent="shop", cost_usd=3, duration_ms=30, metadata={"task": "7", "list": [1]})
    failed = run(3, **shop, outcome="failure", duration_ms=20)
    step = Step(id=f"{failed.id}-1", run_id=failed.id, type="tool_call", name="pay", status="error", error="busy")
    store.runs.replace(
        [
            RunVersion(passed, [], [], whole=True, traits=[PAY]),
            RunVersion(assumed, [], [], whole=True),
            RunVersion(failed, [StepRow(step, 1, 2, Sources())], [], whole=True, traits=[PAY, BUSY]),
            RunVersion(run(4, agent="shop", status="running"), [], [], whole=True),
        ]
    )
    store.runs.replace_scores({passed.id: [Score("liked", 1, passed.id), Score("liked", 4, passed.id)]})
    return store.analytics


def test_groups_count_what_is_known(analytics):
    (total,), _ = analytics.groups(ALL, None, 1)
    assert (total.runs, total.successes, total.assumed_successes, total.failures) == (4, 2, 1, 1)
    assert (total.cost_usd, total.cost_per_run.mean, total.total_tokens, total.latency_ms.p50) == (4, 2, None, 20)
    assert total.scores == {"liked": Spread(1, 2.5, None)}
    groups, count = analytics.groups(ALL, "tool", limit=2, offset=1)
    assert ([(group.key, group.runs) for group in groups], count) == ([("pay", 2), (None, 2)], 3)
    assert analytics.count(RunFilter(breaking=[Rule(never_tool="p*"), Rule(max_cost_usd=2)])) == 3


def test_metadata_is_grouped_as_text(analytics):
    assert analytics.dimensions(ALL, 10) == [Dimension("metadata.task", 2, 1)]
    trials = analytics.trials(ALL, "metadata.task")
    assert (trials["7"].passed, trials["7"].passing_run_id, trials[None].failing_run_id) == (2, run_id(2), run_id(3))


def test_a_population_is_the_finished_runs_newest_first(analytics):
    (shop,) = analytics.populations(ALL, ["task"], most_runs=10, least_runs=2, most_traits=10)
    assert (shop.run_ids, shop.passed) == ([run_id(3), run_id(2), run_id(1)], [False, True, True])
    assert (shop.traits, shop.scores, shop.figures["cost_usd"]) == ({PAY: 0b101}, {"liked": {2: 2.5}}, [None, 3, 1])
    assert analytics.trait_counts(RunFilter(passed=True), [PAY, BUSY]) == {PAY: 1}


def test_very_many_ids_are_no_trouble(analytics, store):
    many = [run_id(number) for number in range(3, 60_000)]
    assert (analytics.count(RunFilter(ids=many)), len(store.runs.ties("id", many))) == (2, 2)


def test_errors_calls_and_habits(analytics):
    (busy,) = analytics.errors(ALL, 10)
    assert (busy.message, busy.failed_runs, busy.example_run_ids) == ("busy", 1, [run_id(3)])
    assert [step.error for step in analytics.failed_steps(busy.example_run_ids)] == ["busy"]
    assert analytics.calls(ALL, "tool", ["pay"])["pay"].errors == 1
    (habits,) = analytics.habits(most_agents=5, least_runs=3, rare_share=0.7)
    assert (habits.quartiles["duration_ms"], habits.rare_tools) == ((15, 20, 25), {"look": 2, "pay": 2})
    assert "cost_usd" not in habits.quartiles


def test_parquet_has_the_filtered_runs(analytics, tmp_path):
    analytics.write_parquet("runs", RunFilter(passed=False), path := tmp_path / "it's.parquet")
    assert duckdb.read_parquet(str(path)).select("id, tools").fetchall() == [(run_id(3), ["look", "pay"])]
