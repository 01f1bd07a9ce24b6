"""The commands that read, against one real server. Most run in this process."""

import json
import os
import pty
import re
import select
import shlex
import signal
import subprocess
import sys
import termios

import duckdb
import pytest
from rich.cells import cell_len

from agent_debugger.cli.api import over_http
from agent_debugger.cli.reading import tail
from agent_debugger.cli.serving import configure
from tests.cli.terminal import error_line
from tests.insights import fleet
from tests.server import eventually
from tests.traces import agent, chat, says, span, tool

EVIL = "evil\x1b]0;t\x07\x1b[2J\x9b31m\x7f\u202e\u2066\r\x08[bold]x[/nope]"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
OUR_COLOURS = re.compile("\x1b\\[(0|1|2|31|32|33)m")
LONG = "Please " + "refund 払い戻し " * 30 + "at last"


@pytest.fixture(scope="module")
def shop(server):
    """Twenty tasks that pass in v1 and fail in v2. Five of the first have no outcome."""
    outcomes = [None] * 5 + ["success"] * 15
    runs = [
        fleet.run("look", "pay", outcome=outcome, version="v1", task_id=n, agent="shop")
        for n, outcome in enumerate(outcomes)
    ]
    labels = {"outcome": "failure", "version": "v2", "agent": "shop", "prompt": "Be brief.\nPay at once."}
    runs += [fleet.run(("pay", {}, f"card {n} was declined"), task_id=n, at=60 + n, **labels) for n in range(20)]
    run_ids = fleet.send(server, runs)
    return run_ids[:20], run_ids[20:]


@pytest.fixture(scope="module")
def talk(server):
    """A run whose second call has an edited system prompt, below a sub-agent."""
    first = [says("system", "Be brief.\nBe kind."), says("user", LONG)]
    second = [says("system", "Be brief.\nBe firm."), first[1], says("assistant", "Which?"), says("user", "The tent.")]
    spans = [span(1, agent("talk"), lasts=9), span(2, chat(first, second[2]), 1)]
    spans += [span(3, chat(second, says("assistant", "Done.")), 1), span(4, agent("clerk"), 1, lasts=2)]
    return fleet.send(server, [[*spans, span(5, tool("refund", {"item": "tent"}, "no"), 4, error="Too late")]])[0]


@pytest.fixture(scope="module")
def hostile(server):
    def run(side, outcome, error):
        text = f"{EVIL} {side}\n{EVIL}"
        labels = ["gen_ai.agent.version", "user.id", "session.id", "agent_debugger.metadata.side"]
        root = agent(EVIL) | dict.fromkeys(labels, text) | {"agent_debugger.outcome": outcome}
        root |= {f"agent_debugger.metadata.{EVIL}": text, "agent_debugger.metadata.task_id": EVIL}
        asked = [says("system", text), says(EVIL, text), says("user", text)]
        calls = [span(2, chat(asked, says("assistant", text), model=EVIL), 1)]
        calls += [span(n, tool(text, {EVIL: text}, text), 1, error=error) for n in (3, 4, 5)]
        return [span(1, root, lasts=9, error=error, name=text), *calls]

    runs = [run("good", "success", None) for _ in range(12)] + [run("bad", "failure", EVIL) for _ in range(12)]
    for number, spans in enumerate(runs):  # Each side has the same twelve tasks.
        spans[0]["attributes"][-1]["value"] = {"stringValue": EVIL + str(number % 12)}
    return fleet.send(server, runs)[-1]


@pytest.fixture
def on_terminal(cli, monkeypatch):
    """Runs a command with its output taken for a terminal's, and takes our colours out."""

    def run(*arguments, columns=80):
        with monkeypatch.context() as patch:
            patch.setattr(sys.stdout, "isatty", lambda: True)
            patch.setitem(os.environ, "COLUMNS", str(columns))
            result = cli(*arguments)
        result.stdout = OUR_COLOURS.sub("", result.stdout)
        return result

    return run


def answer(cli, *arguments):
    result = cli(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def ids_of(cli, *arguments):
    return [run["id"] for run in answer(cli, *arguments, "-n", "0")["runs"]]


def test_runs_are_filtered_and_sorted(cli, shop):
    good, bad = shop
    assert ids_of(cli, "runs", "--agent", "shop", "--failed") == bad[::-1]
    eventually(lambda: ids_of(cli, "runs", "--version", "v2", "--reverse", "--until", "1s", "-q", "declined") == bad)
    assert set(ids_of(cli, "runs", "-m", "task_id=3", "--lacks", "user_id")) == {good[3], bad[3]}
    listed = cli("runs", "--agent", "shop", "--tool", "look", "-n", "0")
    assert (listed.stdout.count(" passed "), listed.stdout.count(" completed ")) == (15, 5)
    assert "/runs?agent=shop&tool=look" in listed.stderr
    assert "There are more" in cli("runs", "-n", "1").stderr
    assert "--agent is empty" in error_line(cli("runs", "--agent", ""))
    assert "KEY=VALUE" in error_line(cli("runs", "-m", "task_id"))


def test_a_terminal_gets_what_fits_and_a_pipe_gets_all(cli, on_terminal, talk):
    for command in (["runs", "--agent", "talk"], ["show", talk]):
        assert LONG in cli(*command).stdout
        lines = on_terminal(*command).stdout.splitlines()
        assert max(cell_len(line) for line in lines if talk not in line or "…" in line) <= 80


def test_a_run_is_shown_with_its_suspects_and_tree(cli, talk):
    shown = cli("show", talk).stdout
    assert "tokens unknown, cost unknown" in shown
    assert "Suspects (heuristics)" in shown
    assert re.search(r"\n3  clerk .*\n4    refund .*error: Too late", shown)
    assert "Folded: 1 step of plumbing" in shown
    assert "Folded" not in cli("show", talk, "--plumbing").stdout
    assert f"/runs/{talk}\n" in shown
    assert len(answer(cli, "show", talk)["steps"]) == 5
    assert answer(cli, "suspects", talk)["suspects"][0]["step_name"] == "refund"


def test_a_step_and_a_context_are_shown(cli, on_terminal, talk):
    assert '{"item": "tent"}' in cli("show", f"{talk}:4").stdout
    context = on_terminal("show", talk, "--context").stdout
    assert "1 edited, 1 kept, 2 new" in context
    assert "- Be kind.\n    + Be firm." in context
    assert "at last" not in context
    assert LONG in cli("show", f"{talk}:2", "-c").stdout
    assert "no model call" in error_line(cli("show", f"{talk}:4", "-c"))


def test_one_run_is_compared_with_its_nearest_passing_one(cli, shop):
    good, bad = shop
    shown = cli("diff", bad[2]).stdout
    assert "same task_id" in shown
    assert "taken as a success" in shown
    assert "Pay at once." in shown
    assert f"/diff?a={good[2]}&b={bad[2]}" in shown
    assert answer(cli, "diff", good[0], good[1])["identical"]


def test_a_hit_names_its_step(cli, on_terminal, talk):
    assert re.search(rf"{talk}:4 .*refund\n.*«late»", on_terminal("search", "too", "late").stdout)
    (hit,) = answer(cli, "search", "late", "--type", "tool_call", "--agent", "talk")["hits"]
    assert f"\n{hit['step_id']}  talk" in cli("search", "late").stdout


def test_statistics_say_what_they_assume(cli, shop):
    total = cli("stats", "--agent", "shop").stdout
    assert "20 of 40 passed (50%)" in total
    assert "5 completed runs with no outcome were taken as successes" in total
    assert re.search(r"\nv2 +20 +0% .* -100 ", cli("stats", "--agent", "shop", "--by", "version").stdout)
    compared = cli("stats", "--by", "version", "v1", "v2").stdout
    assert re.search(r"Success +100% +0% +-100 .*B is lower", compared)
    assert "+ Pay at once." in compared
    assert "`agent-debugger stats --by` lists" in error_line(cli("stats", "--by", "version", "v1", "v9"))


def test_batches_patterns_and_errors_lead_to_their_runs(cli, shop):
    good, bad = shop
    batches = cli("batches", "--agent", "shop", "--by", "version").stdout
    assert "Regressed: 20." in batches
    assert f"agent-debugger diff {good[0]} {bad[0]}" in batches
    for command in (["patterns", "--kind", "failure"], ["errors"]):
        listing = re.search("agent-debugger (runs .*)", cli(*command, "--agent", "shop").stdout)[1]
        assert set(ids_of(cli, *shlex.split(listing))) == set(bad)


@pytest.mark.parametrize(
    ("breakpoint", "index"),
    [("error", 4), ("3", 3), ("refund", 4), ("type=sub_agent", 3), ("text=the TENT", 2), ("text=nowhere", None)],
)
def test_a_piped_replay_ends_at_its_breakpoint(cli, talk, breakpoint, index):
    *steps, last = map(json.loads, cli("replay", talk, "-b", breakpoint, "--json").stdout.splitlines())
    assert [each["step"]["index"] for each in steps] == list(range(1, (index or 4) + 1))
    assert last["event"] == ("breakpoint" if index else "run")


def test_a_replay_goes_by_key_and_leaves_the_terminal_as_it_was(server, talk):
    ours, theirs = pty.openpty()
    before, seen = termios.tcgetattr(theirs), bytearray()
    command = [server.executable, "replay", talk, "--speed", "1000", "-b", "clerk"]
    process = subprocess.Popen(command, env=server.env, cwd=server.folder, stdin=theirs, stdout=theirs, stderr=theirs)

    def has_shown(text):
        seen.extend(os.read(ours, 65536) if select.select([ours], [], [], 0)[0] else b"")
        return text in seen

    try:
        for awaited, keys in ((b"Paused at the breakpoint clerk", b"\x1b[Dc"), (b"Context of step 2", b"nnd")):
            eventually(lambda awaited=awaited: has_shown(awaited))
            os.write(ours, keys)
        eventually(lambda: has_shown(b"Step 4: refund"))
        os.write(ours, b"q")
        assert process.wait(20) == 0
        assert termios.tcgetattr(theirs) == before
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_tail_follows_a_run_until_it_ends(cli, server, monkeypatch):
    run_id = server.post("/api/ingest/run", {"agent": "slow"})["run_id"]
    step = {"run_id": run_id, "type": "tool_call"}
    coming = [("/api/ingest/step", step | {"name": name}) for name in ("one", "two")]
    coming.append((f"/api/ingest/run/{run_id}/fail", {"error": "Gave up"}))
    with monkeypatch.context() as patch:
        patch.setattr(tail, "time", type("Clock", (), {"sleep": lambda _: server.post(*coming.pop(0))}))
        *steps, last = map(json.loads, cli("tail", run_id, "--json").stdout.splitlines())
    assert [each["step"]["name"] for each in steps if not each["step"]["plumbing"]] == ["one", "two"]
    assert last["run"]["error"] == "Gave up"


def test_tail_misses_no_run_of_a_burst_nor_the_end_of_one_far_down(server, cli, monkeypatch):
    monkeypatch.setattr(tail, "WINDOW", 2)

    def news():
        server.get("/api/check")
        return [(run["id"], run["status"]) for run in arrivals.news()]

    for _ in range(3):
        server.record([{"type": "event", "name": "e"}], agent="burst")
    with over_http(server.url, configure({})) as api:
        arrivals = tail.Arrivals(api, {"agent": "burst"})
        slow = server.post("/api/ingest/run", {"agent": "burst"})["run_id"]
        burst = [server.record([{"type": "event", "name": "e"}], agent="burst") for _ in range(5)]
        assert news() == [(slow, "running"), *((each, "completed") for each in burst)]
        assert news() == []
        server.post(f"/api/ingest/run/{slow}/complete", {})
        assert news() == [(slow, "completed")]


def test_check_tells_a_pass_a_breach_an_error_and_nothing_apart(cli, shop, tmp_path):
    def check(rule, *flags):
        (tmp_path / "rules.json").write_text(json.dumps([rule]))
        return cli("check", "--rules", "rules.json", *flags)

    order = {"agent": "shop", "tool": "pay", "only_after": "look"}
    breached = check(order)
    assert (breached.returncode, breached.stdout.count("It called pay before any look.")) == (1, 10)
    assert check(order, "--version", "v1").returncode == check(order, shop[0][0]).returncode == 0
    assert check(order, shop[1][0]).returncode == 1
    assert check({"never_tol": "pay"}).returncode == check(order, "ffff").returncode == 2
    assert check(order, "--version", "v9").returncode == check(order | {"agent": "shpo"}).returncode == 3
    assert cli("check").returncode == 3
    allowed = cli("check", "--allow-empty", "--json")
    assert (allowed.returncode, json.loads(allowed.stdout)["verdict"]) == (0, "nothing_checked")


def test_a_budget_on_an_unknown_figure_is_no_pass(cli, talk, tmp_path):
    (tmp_path / "rules.toml").write_text("[[rules]]\nmax_cost_usd = 1")
    result = cli("check", talk, "--rules", "rules.toml")
    assert (result.returncode, "untested" in result.stdout) == (3, True)


def test_saved_rules_flag_runs_and_go_round(cli, server, shop, tmp_path):
    (tmp_path / "rules.toml").write_text('[[rules]]\nname = "no look"\nnever_tool = "look"', encoding="utf-16")
    try:
        assert "never_tool=look" in cli("rules", "--set", "rules.toml").stdout
        assert answer(cli, "rules") == {"rules": [{"name": "no look", "never_tool": "look"}]}
        assert re.search("Breach +no look: It called look", cli("show", shop[0][0]).stdout)
        assert cli("check").returncode == 1
    finally:
        server.call("PUT", "/api/rules", {"rules": []})


def test_parquet_goes_to_a_folder_or_a_file(cli, shop, tmp_path):
    def rows(name):
        return duckdb.connect().execute("SELECT count(*) FROM read_parquet(?)", [str(tmp_path / name)]).fetchone()[0]

    assert cli("export", "-f", "parquet", "--agent", "shop", "-o", "out").returncode == 0
    assert (rows("out/runs.parquet"), rows("out/steps.parquet")) == (40, 140)
    assert cli("export", shop[0][0], "-o", "steps.parquet").returncode == 0
    assert rows("steps.parquet") == 4
    assert "one run" in error_line(cli("export", *shop[0][:2], "-f", "parquet"))


@pytest.mark.parametrize(
    "command",
    [
        "runs --agent {evil}",
        "show {run}",
        "show {run}:1",
        "show {run}:2",
        "show {run} --context --full",
        "tail {run}",
        "replay {run} --speed 10000 -b error",
        "diff {run} --full",
        "diff {run}",
        "search evil",
        "suspects {run}",
        "stats --agent {evil} --by version",
        "stats --agent {evil} --by version --compare",
        "batches --agent {evil} --by version",
        "patterns --agent {evil}",
        "errors --agent {evil}",
        "rules --set rules.json",
        "check --rules rules.json",
        "stats --by {evil}",
        "show {evil}",
    ],
)
def test_recorded_text_stays_text(cli, on_terminal, server, hostile, tmp_path, command):
    (tmp_path / "rules.json").write_text(json.dumps([{"name": EVIL, "agent": EVIL, "never_tool": "evil*"}]))
    arguments = [each.format(run=hostile, evil=EVIL) for each in command.split()]
    results = [cli(*arguments), cli(*arguments, "--json"), on_terminal(*arguments, columns=300)]
    server.call("PUT", "/api/rules", {"rules": []})
    for result in results:
        assert "[bold]x[/nope]" in result.stdout + result.stderr
        assert not CONTROL.search(result.stdout + result.stderr)


def test_tail_shows_hostile_runs_as_text_until_it_is_interrupted(cli, hostile, monkeypatch):
    monkeypatch.setattr(tail, "time", type("Clock", (), {"sleep": lambda _: signal.raise_signal(signal.SIGINT)}))
    result = cli("tail", "--agent", EVIL, "-n", "2")
    assert (result.returncode, result.stdout.count("\n")) == (130, 2)
    assert "[bold]x[/nope]" in result.stdout
    assert not CONTROL.search(result.stdout)


def test_a_closed_pipe_is_no_error_to_print(server, shop):
    reader, writer = os.pipe()
    os.close(reader)
    options = {"env": server.env, "cwd": server.folder, "stdout": writer, "stderr": subprocess.PIPE}
    result = subprocess.run([server.executable, "runs"], timeout=60, **options)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_no_server_is_needed(cli, tmp_path):
    (tmp_path / "chat.json").write_text(json.dumps([{"role": each, "content": "Hi"} for each in ("user", "assistant")]))
    alone = ("--data-dir", "alone")
    assert cli("import", "chat.json", *alone).returncode == 0
    tailed = cli("tail", *alone)
    assert (tailed.returncode, "Hi" in tailed.stdout, "No server is running" in tailed.stderr) == (0, True, True)
    assert "(start `agent-debugger` first)" in cli("replay", *alone).stdout
