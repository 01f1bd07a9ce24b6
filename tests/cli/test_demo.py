import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from agent_debugger.cli.demo import send_demo_runs
from agent_debugger.model.errors import CannotStart
from bench.server import free_ports
from tests.server import eventually


@pytest.fixture(scope="module")
def runs(server):
    return send_demo_runs(server.url, None)


@pytest.fixture
def stranger():
    """Makes servers that are not ours, and give the listed (status, body) answers in turn."""
    made = []

    def make(*answers):
        remaining = list(answers)

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                status, body = remaining.pop(0)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        made.append(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=made[-1].serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{made[-1].server_port}"

    yield make
    for each in made:
        each.shutdown()
        each.server_close()


def context_of(server, step):
    return server.get(f"/api/steps/{step['id']}/context")


def divergence(server, passing, failing):
    found = server.get(f"/api/diff?a={passing.run_id}&b={failing.run_id}")["first_divergence"]
    return server.get(f"/api/steps/{found['b_step_id']}")


def test_each_task_fails_once_and_passes_once(server, runs):
    recorded = [server.run(run.run_id) for run in runs]
    assert [run.passed for run in runs] == [False, True] * 3
    assert [run["outcome"] for run in recorded] == ["failure", "success"] * 3
    assert [run["status"] for run in recorded] == ["completed"] * 4 + ["failed", "completed"]
    tasks = [run["metadata"]["task"] for run in recorded]
    assert tasks[::2] == tasks[1::2]
    assert len(set(tasks)) == 3


def test_every_run_is_whole_priced_and_marked_as_scripted(server, runs):
    for run in (server.run(each.run_id) for each in runs):
        assert (run["agent"], run["service"]) == ("scripted-trip-planner", "scripted-demo")
        assert run["metadata"]["model"] == "scripted"
        assert "scripted-model" in run["tags"]
        assert run["cost_usd"] > 0
        assert run["duration_ms"] > 1000
        assert run["session_id"]
        assert run["warnings"] == []


def test_the_first_pair_diverges_where_the_request_is_trimmed_away(server, runs):
    step = divergence(server, passing=runs[1], failing=runs[0])
    context = context_of(server, step)
    assert step["type"] == "llm_call"
    assert "wheelchair" not in json.dumps(context["messages"])
    assert "wheelchair" in json.dumps(context["dropped"])
    assert "kamo-31" in json.dumps(context["output"])
    assert "book_room" in [tool["name"] for tool in context["tools"]]


def test_the_second_pair_diverges_at_the_forecast(server, runs):
    step = divergence(server, passing=runs[3], failing=runs[2])
    assert (step["name"], step["output"]["high"]) == ("get_forecast", 41)


def test_the_last_run_survives_an_error_and_asks_a_sub_agent(server, runs):
    run_id = runs[-1].run_id
    tools = [(step["name"], step["status"]) for step in server.steps(run_id, "tool_call")]
    assert tools == [("find_trains", "error"), ("find_trains", "ok"), ("ask_translator", "ok")]
    assert [step["name"] for step in server.steps(run_id, "sub_agent")] == ["translator"]
    assert server.run(run_id)["error_count"] == 1


@pytest.mark.parametrize(("word", "position"), [("指定席", 5), ("панаму", 2)])
def test_text_in_other_scripts_is_found(server, runs, word, position):
    eventually(lambda: runs[position].run_id in [hit["run_id"] for hit in server.get(f"/api/search?q={word}")["hits"]])


def test_the_environment_cannot_redirect_disable_sample_or_cut_it(server, runs, monkeypatch):
    nowhere = f"http://127.0.0.1:{free_ports(1)[0]}"
    variables = {
        "OTEL_SDK_DISABLED": "true",
        "OTEL_TRACES_SAMPLER": "always_off",
        "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT": "8",
        "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT": "2",
        "OTEL_SERVICE_NAME": "mine",
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": nowhere,
        "OTEL_EXPORTER_OTLP_HEADERS": "content-type=text/plain",
        "http_proxy": nowhere,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    again = send_demo_runs(server.url + "/", None)

    assert variables.items() <= os.environ.items()
    for first, second in zip(runs, again, strict=True):
        assert first.run_id != second.run_id
        assert server.get(f"/api/diff?a={first.run_id}&b={second.run_id}")["identical"]
        assert server.run(second.run_id)["service"] == "scripted-demo"


def test_a_guarded_server_needs_its_token(new_server):
    server = new_server(AGENT_ADMIN_TOKEN="a-token-for-the-demo-test").start()
    for token in (None, "wrong"):
        with pytest.raises(CannotStart, match=r"401.*AGENT_INGEST_TOKEN"):
            send_demo_runs(server.url, token)
    with pytest.raises(CannotStart, match="token holds characters"):
        send_demo_runs(server.url, "токен\n")
    assert server.run(send_demo_runs(server.url, "a-token-for-the-demo-test")[0].run_id)["outcome"] == "failure"


def test_a_missing_server_is_named():
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(CannotStart, match=f"Nothing answers at http://{address}"):
        send_demo_runs(f"http://{address}", None)
    with pytest.raises(CannotStart, match="not a valid address"):
        send_demo_runs(address, None)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (404, b"<h1>Not here</h1>", "404. Check that this is agent-debugger's address"),
        (307, b"[]", "307. Check that"),
        (403, b'{"message": "Two\\nlines\\u001b"}', "403. Two lines $"),
    ],
)
def test_a_refusal_is_one_line(stranger, status, body, cause):
    with pytest.raises(CannotStart, match=cause):
        send_demo_runs(stranger((status, body)), None)


def test_a_failed_export_raises_and_prints_nothing(stranger):
    program = "import sys; from agent_debugger.cli.demo import send_demo_runs\n"
    program += "try: send_demo_runs(sys.argv[1], None)\nexcept Exception as error: print(repr(error))"
    command = [sys.executable, "-c", program, stranger((200, b"{}"), (400, b""))]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.stdout.startswith("CannotStart(")
    assert "did not take the demo's runs" in result.stdout
    assert result.stderr == ""
