import random
from fractions import Fraction
from math import comb, exp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.index.error_forms import form_of
from agent_debugger.insights.patterns.bits import bits_of, picked
from agent_debugger.insights.patterns.mining import mine
from agent_debugger.insights.significance import log_fisher, sign_test
from agent_debugger.model.traits import trait
from agent_debugger.store.analytics import Population
from tests.insights.fleet import ask, listed, run, send
from tests.traces import span, tool

TOOLS = ["search", "read", "rank", "check", "pay"]


def patterns_where(server, agent, make, kind=None, runs=120):
    """`make` gets a random source and three tools, and gives what differs from a run that calls them and passes."""
    chance, made = random.Random(agent), []
    for _ in range(runs):
        tools = chance.sample(TOOLS, 3)
        fields = {"outcome": "success", "agent": agent} | make(chance, tools)
        made.append(run(*fields.pop("tools", tools), **fields))
    send(server, made)
    return [each for each in ask(server, "patterns", agent=agent)["patterns"] if kind in (None, each["kind"])]


def fails(chance, is_likely):
    return {"outcome": "failure" if chance.random() < (0.9 if is_likely else 0.1) else "success"}


def test_a_planted_tool_is_the_one_failure_pattern(server):
    failure, success = patterns_where(server, "tool", lambda chance, tools: fails(chance, "pay" in tools))
    assert failure["description"].startswith("Runs that call pay fail more often")
    assert success["description"].startswith("Runs that do not call pay succeed more often")
    assert failure["p_value"] < failure["adjusted_p_value"] < 1e-6 and failure["similar"]
    assert failure["effect_interval"][0] < 0.8 < failure["effect_interval"][1]
    for pattern, passed in ((failure, False), (success, True)):
        assert len(listed(server, **pattern["filter"])) == pattern["with_it"]["runs"]
        hits = listed(server, **pattern["filter"], passed=passed)
        assert len(hits) == pattern["with_it"]["hits"] and hits > set(pattern["example_run_ids"])


def in_order(chance, _):
    tools = chance.sample(TOOLS, 5)
    return {"tools": tools} | fails(chance, tools.index("pay") < tools.index("check"))


def with_argument(chance, _):
    currency = chance.choice(["EUR", "JPY", "USD"])
    return {"tools": [("pay", {"currency": currency, "id": chance.random()})]} | fails(chance, currency == "JPY")


def with_amount(chance, _):
    amount = chance.uniform(1, 2000)
    return {"tools": [("pay", {"amount": amount})]} | fails(chance, amount >= 1000)


def with_error(chance, _):
    error = chance.choice([f"card {chance.randrange(10**6)} expired", "busy", None])
    return {"tools": [("pay", {}, error)]} | fails(chance, "card" in str(error))


def with_version(chance, _):
    version = chance.choice(["1.0", "1.1"])
    result = fails(chance, version == "1.1")
    return result | {"version": version, "reward": int(result["outcome"] == "success")}


def with_nested_argument(chance, _):
    force = chance.random() < 0.5
    return {"tools": [("pay", {"options": {"force": force}})]} | fails(chance, force)


def with_bare_argument(chance, _):
    command = chance.choice(["ls", "rm", "cat"])
    return {"tools": [("shell", command)]} | fails(chance, command == "rm")


def without_the_good_version(chance, _):
    version = chance.choice("abcd")
    return {"version": version} | fails(chance, version != "a")


def with_scenario(chance, _):
    scenario = chance.choice(["refund", "order", "track"])
    return {"scenario": scenario} | fails(chance, scenario == "refund")


@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (in_order, "call pay before they first call check"),
        (with_argument, "call pay with currency = JPY"),
        (with_amount, "call pay with amount from 1,000 to 10,000"),
        (with_error, "get from pay the error “card <n> expired”"),
        (with_version, "are of version 1.1"),
        (lambda chance, tools: fails(chance, "check" not in tools), "do not call check"),
        (lambda chance, tools: fails(chance, {"pay", "read"} <= set(tools)), "call both pay and read"),
        (with_nested_argument, "call pay with options.force = true"),
        (with_bare_argument, "call shell with input = rm"),
        (without_the_good_version, "are not of version a"),
        (with_scenario, "have the metadata scenario = refund"),
    ],
    ids=["order", "argument", "amount", "error", "version", "absence", "both", "nested", "bare", "others", "scenario"],
)
def test_each_sort_of_cause_comes_first(server, make, phrase):
    assert patterns_where(server, phrase, make, "failure")[0]["description"].startswith(f"Runs that {phrase} fail")


def test_cost_and_satisfaction(server):
    def make(chance, tools):
        liked = {"gen_ai.evaluation.name": "liked", "gen_ai.evaluation.score.value": float("rank" in tools)}
        tokens = chance.randrange(100, 200) + 1000 * ("read" in tools)
        return {"tokens": (tokens, 10), "events": [("gen_ai.evaluation.result", liked)]}

    found = {each["kind"]: each for each in patterns_where(server, "numbers", make)}
    assert found["satisfaction"]["description"] == "Runs that call rank score higher on liked: 1 on average, against 0."
    assert found["efficiency"]["description"].startswith("Passing runs that call read cost more")
    assert found["efficiency"]["effect"] == pytest.approx(0.0025, rel=0.05) and len(found) == 2


def test_a_rare_and_dear_tool_is_found(server):
    runs = [run("dig", agent="rare", tokens=(5000 + n, 10)) for n in range(6)]
    send(server, runs + [run(agent="rare", tokens=(100 + n, 10)) for n in range(4, 100)])
    (pattern,) = ask(server, "patterns", agent="rare")["patterns"]
    assert pattern["description"].startswith("Passing runs that call dig cost more")
    assert pattern["adjusted_p_value"] < 1e-5


def test_a_tool_that_only_takes_the_place_of_two_causes_is_no_pattern():
    chance = random.Random(2)
    called = [chance.sample(TOOLS, 2) for _ in range(2000)]
    passed = [chance.random() > 0.1 + 0.4 * len({"pay", "read"}.intersection(tools)) for tools in called]
    figures = dict.fromkeys(("cost_usd", "total_tokens", "duration_ms"), [None] * 2000)
    held = {trait("tool", name): bits_of(name in tools for tools in called) for name in TOOLS}
    found = mine([Population("a", [""] * 2000, passed, 0, [None] * 2000, figures, traits=held)]).findings
    assert {each.trait for each in found} == {trait("tool", "pay"), trait("tool", "read")}


def test_a_weak_agent_does_not_make_its_tools_look_bad(server):
    runs = [run("guess", outcome="failure", agent="weak", mixed=1) for _ in range(30)]
    send(server, runs + [run("look", agent="strong", mixed=1) for _ in range(30)])
    answer = ask(server, "patterns", **{"metadata.mixed": 1})
    assert (answer["patterns"], answer["runs"], answer["assumed_successes"]) == ([], 60, 30)


def test_what_only_marks_a_hard_task_is_no_pattern(server):
    def make(chance, _):
        task = chance.randrange(8)
        return {"tools": [("look", {"customer": f"c{task}"})], "task_id": task} | fails(chance, task == 0)

    assert patterns_where(server, "tasks", make, runs=160) == []


def test_noise_yields_a_pattern_in_under_5_of_100_populations():
    chance, runs = random.Random(1), 200

    def noise():
        passed, traits = [chance.random() < 0.6 for _ in range(runs)], range(40)
        figures = {
            name: [chance.expovariate(1) for _ in passed] for name in ("cost_usd", "total_tokens", "duration_ms")
        }
        held = {trait("tool", str(n)): chance.getrandbits(runs) & chance.getrandbits(runs) for n in traits}
        return Population("a", [""] * runs, passed, 0, [None] * runs, figures, traits=held)

    assert sum(bool(mine([noise()]).findings) for _ in range(200)) < 10


@given(st.integers(1, 40), st.integers(1, 40), st.data())
def test_fishers_test_equals_its_definition(runs, others, data):
    hits, other_hits = data.draw(st.integers(0, runs)), data.draw(st.integers(0, others))
    total = hits + other_hits
    chances = [Fraction(comb(runs, k) * comb(others, total - k), comb(runs + others, total)) for k in range(total + 1)]
    tail = sum(chances[hits:]) if hits * others >= other_hits * runs else sum(chances[: hits + 1])
    assert exp(log_fisher((hits, runs, other_hits, others))) == pytest.approx(min(1, 2 * tail))


def test_the_sign_test():
    assert [sign_test(0, 6), sign_test(9, 1), sign_test(3, 3)] == pytest.approx([2 / 64, 22 / 1024, 1])


@given(st.lists(st.booleans()))
def test_bits_hold_their_places(flags):
    assert list(picked(range(len(flags)), bits_of(flags))) == [at for at, flag in enumerate(flags) if flag]


@pytest.mark.parametrize(
    ("message", "form"),
    [
        ("503 Service Unavailable after 30s", "503 Service Unavailable after <n>"),
        ("wait 450ms or 6.5s or 1m30.5s", "wait <n> or <n> or <n>"),
        ("no job 12a45678 or 12345678 or 12e45678 or abcdefab", "no job <n> or <n> or <n> or <n>"),
        ("cannot read src/app/main.py as text/plain", "cannot read <path> as text/plain"),
        ("Traceback (most recent call last):" + '\n  File "a.py", line 1\n    f()' * 40 + "\nOSError: x", "OSError: x"),
        ("TypeError: x is undefined\n    at pay (a.js:1:2)", "TypeError: x is undefined"),
        ("ValueError('amount 599.0 exceeds total 59.9')", "ValueError('amount <n> exceeds total <n>')"),
        ("Error code: 429 - {'message': 'Too many for org-a1'}", "Error code: 429 - {'message': 'Too many for <n>'}"),
        ("No such file: 'my old notes.txt'", "No such file: '<text>'"),
        ("can't open /var/run/x.sock, isn't there", "can't open <path>, isn't there"),
        ("Order A-1042 not at https://x.test/a?b=1 for b@x.test", "Order <n> not at <url> for <email>"),
        ("550e8400-e29b-41d4-a716-446655440000 at 2026-01-02T10:00:00Z", "<n> at <time>"),
        ("missing 1, 2, 3", "missing <n>"),
        ("注文123が見つかりません", "注文<n>が見つかりません"),
    ],
)
def test_an_errors_variable_parts_are_taken_out(message, form):
    assert form_of(message) == form


def test_errors_are_grouped_across_runs(server):
    runs = [run(("pay", {}, f"order {n} is locked"), agent="errors", at=n) for n in range(3)]
    runs.append(run(("pay", {}, "order 9 is locked"), error="OSError: order 9 is locked", agent="errors", at=9))
    runs.append([*run(error="Gave up.", agent="errors"), span(5, tool("look", {}, "Error: no order 7"), parent=1)])
    run_ids = send(server, runs)
    locked, apparent, fatal = ask(server, "errors", agent="errors")["errors"]
    assert (locked["message"], locked["runs"], locked["failed_runs"]) == ("order <n> is locked", 4, 1)
    assert (locked["example"], locked["example_step_name"]) == ("order 9 is locked", "pay")
    total = ask(server, "stats", agent="errors")["total"]
    assert (total["tool_errors"], total["apparent_tool_errors"]) == (4, 1)
    assert listed(server, **locked["filter"]) == set(run_ids[:4])
    assert [(each["example"], each["is_apparent"]) for each in (apparent, fatal)] == [
        ("Error: no order 7", True),
        ("Gave up.", False),
    ]
