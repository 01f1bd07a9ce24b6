"""The exporter installs without the server, from a wheel and from a git URL."""

import sys
import zipfile

import pytest

from tests.packaging.installing import ROOT, commit_working_tree, run
from tests.server import eventually

AGENT = """
import sys
from importlib.metadata import distributions, entry_points
from agent_debugger_exporter import agent, setup

assert not {"duckdb", "fastapi", "grpcio", "agent-debugger-otel"} & {each.name.lower() for each in distributions()}
for group in ("opentelemetry_traces_exporter", "opentelemetry_logs_exporter"):
    entry_points(group=group)["agent_debugger"].load()
setup(endpoint=sys.argv[1], spool_dir="spool")
agent(name=sys.argv[2])(lambda: "done")()
"""


def assert_installs_and_records(requirement, folder, server):
    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement, cwd=folder)
    assert run(python, "-c", AGENT, server.url, folder.name, cwd=folder) == ""
    (recorded,) = eventually(lambda: server.get(f"/api/runs?agent={folder.name}&status=completed")["runs"])
    assert recorded["output"] == "done"


def test_the_wheel(tmp_path, server):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT / "exporter", cwd=tmp_path)
    wheel = next(tmp_path.glob("*-py3-none-any.whl"))
    with zipfile.ZipFile(wheel) as archive:
        assert "agent_debugger_exporter/py.typed" in archive.namelist()
    assert_installs_and_records(wheel, tmp_path, server)


@pytest.mark.slow
def test_a_git_url(tmp_path, server):
    commit_working_tree(repository := tmp_path / "repository.git")
    assert_installs_and_records(f"git+{repository.as_uri()}#subdirectory=exporter", tmp_path, server)
