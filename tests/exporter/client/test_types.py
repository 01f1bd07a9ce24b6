"""What a user's type checker sees. Under --strict, an ignore that is not needed is an error too."""

import subprocess
import sys

PROGRAM = """
from typing import Any, assert_type
from agent_debugger_exporter import AsyncClient, Client, ModelCall, agent, model_call, tool

@tool
def move(path: str) -> int: return 1

class Shop:
    @agent(name="shop")
    async def ask(self, question: str) -> str: return ""

async def main(client: Client, awaited: AsyncClient) -> None:
    assert_type(move("a"), int)
    move(1)  # type: ignore[arg-type]
    assert_type(await Shop().ask(question="q"), str)
    async with model_call("m") as call:
        assert_type(call, ModelCall)

    assert_type(client.start_run("a"), str)
    assert_type(await awaited.add_steps("r", []), list[str])
    assert_type(next(client.runs(status="failed")), dict[str, Any])
    assert_type(await anext(awaited.search("q")), dict[str, Any])
    assert_type(await awaited.start_fork("s", samples=2), str)
    assert_type(awaited.stand_in_url("r"), str)
    client.start_blame("a", "b", edits={})  # type: ignore[call-arg]
    assert_type((await awaited.stats("agent", flagged="breach"))["total"], Any)
    client.check([{"max_step": 3}])  # type: ignore[typeddict-unknown-key]
    client.runs(status="lost")  # type: ignore[arg-type]
    await awaited.add_step("r", "event", "e", inptu=1)  # type: ignore[call-arg]
"""


def test_decorators_and_routes_keep_their_types(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "program.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
