"""`fork`, `blame`, `forks`, `stand-in` and `make-test`, against a real server and a scripted model."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import threading

import httpx
import pytest

from tests.cli.terminal import error_line
from tests.scripted_model import ScriptedModel, calling, completion
from tests.server import Server, eventually

TOKEN = "a-token-for-this-file"
HOSTILE = "\x1b]0;title\x07\x9b31m[bold]x[/nope]"
TOOLS = [{"type": "function", "function": {"name": name, "parameters": {}}} for name in ("lookup", "refund")]


@pytest.fixture(scope="module")
def shared_model():
    model = ScriptedModel()
    yield model
    model.close()


@pytest.fixture
def model(shared_model):
    shared_model.requests.clear()
    shared_model.answer_by(lambda request: completion("Refunded." if "Be kind" in str(request) else "No."))
    return shared_model


@pytest.fixture(scope="module")
def server(tmp_path_factory, shared_model):
    shared = Server(tmp_path_factory.mktemp("server"), MODEL_URL=shared_model.url, AGENT_ADMIN_TOKEN=TOKEN)
    try:
        yield shared.start()
    finally:
        shared.kill()


def record(server, system="You sell.", answer="No.", found="late", error=None, **run):
    asked = [{"role": "system", "content": system}, {"role": "user", "content": "Refund order 7."}]
    looking = calling(("lookup", {"order": 7}))
    told = [*asked, looking["choices"][0]["message"], {"role": "tool", "tool_call_id": "live_0", "content": found}]
    calls = [
        {"type": "llm_call", "name": "gpt-4o", "input": {"model": "gpt-4o", "messages": messages, "tools": TOOLS}}
        | {"output": reply}
        for messages, reply in ((asked, looking), (told, completion(answer)))
    ]
    lookup = {"type": "tool_call", "name": "lookup", "input": {"order": 7}, "output": found}
    return server.record([calls[0], lookup, calls[1]], error, **run)


def fork_in(shown):
    return re.search(r"/forks/(\w+)", shown)[1]


def preview(cli, *arguments):
    result = cli("fork", *arguments, "--dry-run", "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_fork_ends_with_its_comparison_and_can_be_listed_shown_and_deleted(cli, server, model):
    run_id = record(server)
    forked = cli("fork", f"{run_id}:2", "--append-system", "Be kind.", "--expect-text", "refunded", "-n", "4")
    assert (forked.returncode, len(model.requests)) == (0, 8), forked.stderr
    in_order = ["step 2", "Estimate: 8 samples", "parent", "4 of 4 passed", "0 of 4 passed", "First divergence"]
    assert re.search(".*".join([*in_order, "The edit helps", f":{server.dashboard_port}/forks/"]), forked.stdout, re.S)

    fork_id = fork_in(forked.stdout)
    assert re.search(rf"{fork_id} .* done .* helps +system prompt edited", cli("forks", "list", run_id).stdout)
    shown = json.loads(cli("forks", "show", fork_id, "--json").stdout)
    assert (shown["effect"]["verdict"], shown["comparison"]["parent"]["id"]) == ("helps", run_id)
    assert preview(cli, "latest")["run_id"] == run_id
    assert "8 runs" in cli("forks", "delete", fork_id).stdout
    assert "no fork" in error_line(cli("forks", "show", fork_id))


def test_each_flag_reaches_the_request_and_a_dry_run_sends_nothing(cli, server, model):
    flags = [
        *("--system", "@@home", "--message", "1=a=b", "--insert-message", "4=And?", "--tool-result", "lookup=lost"),
        *("--model", "gpt-4.1", "--temperature", "0", "--setting", "seed=3", "--setting", "user=me"),
        *("--force-tool", "refund", "--expect-tool", "refund", "--expect-arguments", '{"order": 7}'),
        *(
            "--max-cost",
            "2",
            "--max-steps",
            "3",
            "--body",
            '{"samples": 2, "max_steps": 9, "check": {"no_error": true}}',
        ),
    ]
    made = preview(cli, record(server), *flags)
    request = made["request"]
    assert [each.get("content") for each in request["messages"]] == ["@home", "a=b", None, "lost", "And?"]
    assert [request[name] for name in ("model", "temperature", "seed", "user")] == ["gpt-4.1", 0, 3, "me"]
    assert request["tool_choice"]["function"]["name"] == "refund"
    assert made["check"] == {"tool": "refund", "arguments": {"order": 7}, "no_error": True}
    assert [made["estimate"][name] for name in ("samples", "max_model_calls", "max_cost_usd")] == [4, 12, 2]
    assert model.requests == []


def test_a_file_gives_the_same_text_however_it_was_saved(cli, server, tmp_path):
    run_id, file = record(server), tmp_path / "prompt.txt"
    for encoding, end in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-le", "\r")]:
        file.write_bytes(f"Café{end}crème{end}".encode(encoding))
        assert preview(cli, run_id, "--system", f"@{file}")["request"]["messages"][0]["content"] == "Café\ncrème"
    file.write_bytes("Café".encode("cp1252"))
    assert "--encoding" in error_line(cli("fork", run_id, "--system", f"@{file}"))
    request = preview(cli, run_id, "--system", f"@{file}", "--encoding", "cp1252")["request"]
    assert request["messages"][0]["content"] == "Café"


def test_runs_and_steps_are_found_by_prefix_name_index_and_id(cli, server):
    first, _ = (record(server, run_id=f"abcd{digit}" + "0" * 27) for digit in "12")
    named = record(server, run_id="batch:2")
    steps = [step["id"] for step in server.steps(first)]
    assert [preview(cli, each)["step_id"] for each in ("ABCD1", "abcd1:2", steps[2])] == [steps[0], steps[2], steps[2]]
    assert preview(cli, "batch:2")["run_id"] == named
    assert "2 runs start with abcd" in error_line(cli("fork", "abcd"))


@pytest.mark.parametrize(
    ("suffix", "flags", "cause"),
    [
        ("x", [], "no run"),
        (":9", [], "has 3 steps"),
        (":1", [], "model calls are at steps 0, 2"),
        ("", ["--message", "one=x"], "INDEX=TEXT"),
        ("", ["--system", "@missing.txt"], "missing.txt"),
        ("", ["--system", "\udcff"], "not valid text"),
        ("", ["--body", "{"], "--body takes JSON"),
        ("", ["--force-tool", "fly"], "--force-tool names 'fly'"),
    ],
)
def test_a_mistake_is_named_and_costs_nothing(cli, server, model, suffix, flags, cause):
    assert cause in error_line(cli("fork", record(server) + suffix, *flags))
    assert model.requests == []


def test_recorded_text_stays_text(cli, server, model):
    model.answer_by(lambda _: completion(HOSTILE))
    run_id = record(server, system=HOSTILE, agent=HOSTILE)
    for flags in (["--dry-run"], ["--model", HOSTILE], ["--json"], ["--tool-result", f"{HOSTILE}=x"]):
        result = cli("fork", run_id, *flags)
        assert "[bold]x[/nope]" in result.stdout + result.stderr
        assert (result.stdout + result.stderr).replace("\n", "").isprintable()


def test_a_fork_that_fails_says_why(cli, server, model):
    model.answer_with(401, {"error": {"message": "Wrong key"}})
    result = cli("fork", record(server), "--json")
    assert (result.returncode, json.loads(result.stdout)["status"]) == (1, "failed")
    assert re.match("error: .*401", result.stderr.splitlines()[-1])


def ask_for_a_refund(request):
    last = request["messages"][-1]
    return completion(f"Tool said {last['content']}") if last["role"] == "tool" else calling(("refund", {"order": 7}))


def test_a_pending_call_is_printed_with_the_command_that_answers_it(cli, server, model):
    model.answer_by(ask_for_a_refund)
    run_id = record(server)
    waiting = cli("fork", run_id)
    assert (waiting.returncode, 'refund({"order":7})' in waiting.stdout) == (3, True)
    answered = cli(*re.search("agent-debugger (forks answer .*) TEXT", waiting.stdout)[1].split(), "paid")
    assert (answered.returncode, "Answer: Tool said paid" in answered.stdout) == (0, True)
    assert "was cancelled" in cli("forks", "cancel", fork_in(cli("fork", run_id).stdout)).stdout


def on_a_terminal(server, typed, *arguments):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    try:
        command, streams = (
            [server.executable, *arguments],
            {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE},
        )
        with subprocess.Popen(command, env=server.env | {"TERM": "dumb"}, cwd=server.folder, **streams) as process:
            return process.communicate(timeout=120)[0].decode(), process.returncode
    finally:
        os.close(ours)
        os.close(theirs)


def test_a_terminal_is_asked_before_spending_and_for_a_tool_result(server, model):
    model.answer_by(ask_for_a_refund)
    run_id = record(server)
    assert (on_a_terminal(server, "\n", "fork", run_id)[1], model.requests) == (1, [])
    shown, code = on_a_terminal(server, "y\n@missing\nerror: declined\n", "fork", run_id)
    assert (code, "Tool said Error: declined" in shown) == (0, True)


def test_an_interrupt_cancels_the_fork(server, model):
    released = threading.Event()
    model.script = lambda _: released.wait(60) and "Too late."
    command = [server.executable, "fork", record(server), "--json"]
    with subprocess.Popen(command, env=server.env, cwd=server.folder, stdout=subprocess.PIPE) as process:
        eventually(lambda: model.requests, 60)
        process.send_signal(signal.SIGINT)
        fork = json.loads(process.communicate(timeout=60)[0])
    released.set()
    assert (process.returncode, server.get(f"/api/forks/{fork['id']}")["status"]) == (130, "cancelled")


def test_blame_finds_the_nearest_passing_run_and_ranks_the_differences(cli, server, model):
    passing = record(server, "You sell. Be kind.", "Refunded.", found="lost", agent="blamed")
    failing = record(server, "You sell. Be firm.", error="Refused", agent="blamed")
    eventually(lambda: server.get(f"/api/runs/{failing}/nearest-passing")["run"])
    result = cli("blame", failing, "-n", "6")
    assert (result.returncode, passing[:8] in result.stdout) == (0, True), result.stderr
    assert re.search(r"1 +the system prompt with “Be kind.” +6/6 +\+100 +\+\d+ to \+100 +helps", result.stdout)
    assert re.search(r"2 +the result of lookup.* 0/6 +\+0 +-\d+ to \+\d+ +no evidence", result.stdout)
    assert "the cause is the system prompt" in result.stdout
    assert "No other run" in error_line(cli("blame", record(server, agent="alone")))


def test_the_printed_variables_reach_the_recording(cli, server):
    run_id = record(server)
    variables = json.loads(cli("stand-in", run_id, "--any-time", "--json").stdout)
    reply = httpx.post(
        variables["OPENAI_BASE_URL"] + "/chat/completions",
        json=server.get(f"/api/steps/{server.steps(run_id)[2]['id']}")["input"],
        headers={"Authorization": f"Bearer {variables['OPENAI_API_KEY']}"},
        trust_env=False,
    )
    assert reply.json()["choices"][0]["message"]["content"] == "No."
    for_a_shell = cli("stand-in", run_id).stdout
    assert f"/api/runs/{run_id}/llm\n" in for_a_shell
    assert TOKEN not in for_a_shell


def test_make_test_writes_its_files_and_replaces_none_unasked(cli, server, tmp_path):
    run_id = record(server)
    arguments = "make-test", run_id, "--agent", "shop:run", "--name", "refund", "-o", "my tests"
    assert "pytest 'my tests/test_refund.py'" in cli(*arguments).stdout
    files = server.get(f"/api/runs/{run_id}/test?agent=shop:run&name=refund")["files"]
    wanted = {each["name"]: each["content"] for each in files}
    folder = tmp_path / "my tests"
    assert {file.name: file.read_text("utf-8") for file in folder.iterdir()} == wanted

    (folder / "test_refund.py").write_text("mine")
    assert "--force" in error_line(cli(*arguments))
    assert (folder / "test_refund.py").read_text() == "mine"
    assert cli(*arguments, "--force").returncode == 0
    assert (folder / "test_refund.py").read_text("utf-8") == wanted["test_refund.py"]


def test_with_no_server_a_fork_runs_on_the_data_directory(cli, server, model, tmp_path):
    (tmp_path / "run.json").write_bytes(server.send("GET", f"/api/runs/{record(server)}/export").content)
    elsewhere = "--data-dir", str(tmp_path / "data")
    assert cli("import", "run.json", *elsewhere).returncode == 0
    model.answer_by(ask_for_a_refund)
    waiting = cli("fork", "latest", *elsewhere)
    assert (waiting.returncode, " ".join(elsewhere) in waiting.stdout) == (3, True), waiting.stderr
    assert "Tool said paid" in cli("forks", "answer", fork_in(waiting.stdout), "--result", "paid", *elsewhere).stdout
    assert "running server" in error_line(cli("stand-in", "latest", *elsewhere))


def test_the_demo_model_prints_where_it_answers(server):
    command = [server.executable, "demo-model"]
    with subprocess.Popen(command, env=server.env, cwd=server.folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stdout if "http://" in line)
            asked = {"messages": [{"role": "user", "content": "Find a train"}]}
            assert "find_trains" in httpx.post(f"{url}/chat/completions", json=asked, trust_env=False).text
        finally:
            process.terminate()
    assert process.returncode == 0


def test_declaring_the_commands_imports_nothing_heavy():
    program = "import sys, agent_debugger.cli.main; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"httpx", "pydantic", "fastapi", "duckdb", "google.protobuf", "msgspec"} & set(imported.split())
