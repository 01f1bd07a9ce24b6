import random

import duckdb
import pytest

from agent_debugger.insights.amounts import amount
from tests.api.calls import detail
from tests.insights.fleet import ask, listed, run, send

TOOLS = ["look", "pay", "drop_table", "drop_user"]
RULES = [
    {"never_tool": "drop_*"},
    {"name": "look first", "tool": "pay", "only_after": "look"},
    {"agent": "b", "max_steps": 4, "max_cost_usd": 0.002},
    {"tool": "drop_*", "only_after": "drop_user", "max_duration_ms": 1500},
]


@pytest.fixture(scope="module")
def fleet(server):
    chance = random.Random(3)

    def one():
        tools, tokens = chance.choices(TOOLS, k=chance.randrange(4)), chance.choice([(None, None), (100, 1), (900, 1)])
        return run(*tools, agent=chance.choice("ab"), tokens=tokens, lasts=chance.choice([1, 2]), fleet=1)

    return send(server, [one() for _ in range(50)])


def test_the_flags_the_filters_and_the_check_agree(server, fleet):
    rules = server.call("PUT", "/api/rules", {"rules": RULES})["rules"]
    assert [rule["name"] for rule in rules[:3]] == ["never drop_*", "look first", "b: at most $0.002, at most 4 steps"]
    runs, report = ask(server, "runs")["runs"], ask(server, "check")
    for rule, result in zip(rules, report["results"], strict=True):
        flagged = {run["id"] for run in runs if any(flag["rule"] == rule["name"] for flag in run["flags"])}
        assert flagged == listed(server, rule=rule["name"]) and 0 < len(flagged) == result["breaches"] < len(runs)
    assert report["breaching_runs"] == len(listed(server, flagged="breach"))
    assert report["results"][2]["unknown"] == sum(run["agent"] == "b" and run["cost_usd"] is None for run in runs)


def test_a_breach_names_its_step_and_trying_rules_saves_nothing(server, fleet):
    before = ask(server, "rules")
    early, _ = send(server, [run("pay", "look", "pay", agent="c"), run("look", "pay", agent="c")])
    (result,) = server.post("/api/check?agent=c", {"rules": RULES[1:2]})["results"]
    (breach,) = result["examples"]
    assert (result["runs"], breach["message"]) == (2, "It called pay before any look.")
    assert breach["step_id"] == server.steps(early, "tool_call")[0]["id"] and ask(server, "rules") == before


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ([{}], "it needs"),
        ([{"tool": "pay"}], "go together"),
        ([{"never": "pay"}], "unknown field 'never'"),
        ([{"max_steps": -1}], "budget"),
        ([{"max_steps": "many"}], "max_steps"),
        ([{"max_steps": 1}] * 2, "Two rules"),
        ([{"max_steps": n} for n in range(101)], "100 rules"),
    ],
)
def test_a_bad_rule_is_named(server, rules, cause):
    assert cause in detail(server.send("PUT", "/api/rules", {"rules": rules}), 400)


def test_unusual_runs_are_flagged_and_rules_outlive_a_restart(new_server):
    server = new_server().start()
    server.call("PUT", "/api/rules", {"rules": RULES[:1]})
    usual = [run("look", tokens=(100 + n % 50, 10)) for n in range(200)]
    *_, costly, odd = send(server, [*usual, run("look", tokens=(50_000, 10)), run("drop_user")])
    server.stop()
    server.start()
    assert listed(server, flagged="unusual") == listed(server, flagged="any") == {costly, odd}
    assert "median" in server.run(costly)["flags"][0]["message"]
    assert [(flag["kind"], flag["tool"]) for flag in server.run(odd)["flags"]] == [
        ("breach", "drop_user"),
        ("unusual", "drop_user"),
    ]


def test_runs_and_steps_go_to_parquet(server, fleet, tmp_path):
    for table in ("runs", "steps"):
        (tmp_path / f"{table}.parquet").write_bytes(server.get(f"/api/parquet?table={table}&agent=a"))
    joined = duckdb.sql(
        f"""SELECT runs.id, count(*) = any_value(step_count), max(index) + 1 = count(*),
            any_value(runs.metadata ->> 'fleet')
        FROM '{tmp_path}/runs.parquet' runs JOIN '{tmp_path}/steps.parquet' ON run_id = runs.id GROUP BY runs.id"""
    ).fetchall()
    assert set(joined) == {(run_id, True, True, "1") for run_id in listed(server, agent="a")}
    assert not list(server.data.glob("tmp*"))


def test_an_amount_has_no_exponent():
    assert [amount("cost_usd", 1e-5), amount("duration_ms", 3.6e7)] == ["$0.00001", "36,000 s"]
