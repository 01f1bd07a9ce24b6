"""Each example, as a process of its own, against a real server and a scripted model."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.server import eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
ANSWER = "Refund R-77 for 59.90 is on its way."
# On a busy machine the exporter's usual wait at exit could end before the server answers.
PATIENT = """
import runpy, sys
from agent_debugger_exporter._delivery import timing
timing.EXIT = 20
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.fixture
def model(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES.parent / "tests" / "capture")
    from model import Handler, Model

    class Watchful(Handler):
        """It is also the proxy and LangSmith, so whatever would leave the machine ends here."""

        def parse_request(self):
            self.server.paths.append(self.raw_requestline.decode().split(" ")[1])
            return super().parse_request()

    with Model("pass") as scripted:
        scripted.RequestHandlerClass, scripted.paths = Watchful, []
        threading.Thread(target=scripted.serve_forever, args=[0.01], daemon=True).start()
        yield scripted
        scripted.shutdown()


def run_example(name, server, model, folder):
    model_url = f"http://127.0.0.1:{model.server_port}"
    is_stock = name == "with_stock_otlp.py"
    env = {
        # make puts a Node beside Python if PATH has none.
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder),
        "OPENAI_BASE_URL": f"{model_url}/v1",
        "OPENAI_API_KEY": "scripted",
        "LANGSMITH_ENDPOINT": model_url,
        "HTTPS_PROXY": model_url,
        "OTEL_EXPORTER_OTLP_ENDPOINT" if is_stock else "AGENT_DEBUGGER_URL": (
            f"http://127.0.0.1:{server.otlp_port}" if is_stock else server.url
        ),
    }
    program = [shutil.which("node", path=env["PATH"])] if name.endswith(".mjs") else [sys.executable, "-c", PATIENT]
    return subprocess.run([*program, EXAMPLES / name], env=env, cwd=folder, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", sorted(file.name for file in EXAMPLES.glob("with_*")))
def test_an_example_records_its_whole_run(name, server, model, tmp_path):
    earlier = {run["id"] for run in server.get("/api/runs")["runs"]}
    done = run_example(name, server, model, tmp_path)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, ANSWER, "")
    assert model.paths == ["/v1/chat/completions"] * 3

    (listed,) = eventually(lambda: [run for run in server.get("/api/runs")["runs"] if run["id"] not in earlier])
    run = server.run(listed["id"])
    assert (run["agent"], run["status"], run["output"], run["warnings"]) == ("support", "completed", ANSWER, [])
    assert (run["session_id"], run["input_tokens"], run["output_tokens"]) == ("chat-1", 505, 57)
    assert run["cost_usd"] == pytest.approx((505 * 0.15 + 57 * 0.6) / 1e6)

    steps = [step for step in server.get(f"/api/runs/{run['id']}/steps?full=true")["steps"] if not step["plumbing"]]
    assert [step["type"] for step in steps] == ["llm_call", "tool_call", "llm_call", "tool_call", "llm_call"]
    refund = steps[3]
    assert (refund["name"], refund["inferred"], refund["output"]) == ("issue_refund", False, {"refund_id": "R-77"})
    assert refund["input"] == {"order_id": "A-1042", "amount": 59.9}
    context = server.get(f"/api/steps/{steps[-1]['id']}/context")
    assert [each["role"] for each in context["messages"]] == ["system", "user", *["assistant", "tool"] * 2]
    assert [each["name"] for each in context["tools"]] == ["lookup_order", "issue_refund"]


def test_the_readme_names_every_example():
    readme = (EXAMPLES / "README.md").read_text()
    assert [file.name for file in EXAMPLES.glob("with_*") if file.name not in readme] == []
