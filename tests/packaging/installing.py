"""Installs the product as its users do: outside the checkout, into an empty virtual environment."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.mcp.coding_agent import coding_agent
from tests.server import Server

ROOT = Path(__file__).parents[2]


def run(*command, cwd, **variables):
    """Gives what the command printed."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHON"))}
    # The lock file names every version, so what npm has cached cannot be out of date.
    env |= {"npm_config_prefer_offline": "true", **variables}
    result = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
    printed = result.stdout.decode(errors="replace")
    assert result.returncode == 0, printed[-5000:]
    return printed


def commit_working_tree(repository):
    """Makes a repository of the files as they are now, so that uncommitted work is tested too."""
    run("git", "init", "--bare", repository, cwd=ROOT)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "commit.gpgsign=false"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--no-verify", "-m.", cwd=ROOT)


def path_without_node(folder):
    programs = folder / "programs"
    programs.mkdir()
    for name in ("git", "sh", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    return str(programs)


def install(requirement, folder, path):
    """Gives the installed command."""
    if not (folder / "venv").exists():
        run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=folder)
    pip(folder, "install", "--no-compile", requirement, PATH=path)
    return str(folder / "venv/bin/agent-debugger")


def pip(folder, *arguments, **variables):
    run(sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", *arguments, cwd=folder, **variables)


def assert_serves_the_dashboard_and_records(executable, folder, path):
    server = Server(folder, executable, PATH=path, PYTHONPATH="")
    try:
        server.start()
        page = server.send("GET", f"http://127.0.0.1:{server.dashboard_port}/")
        assert (page.status_code, page.headers["Content-Type"].split(";")[0]) == (200, "text/html")
        script = server.send("GET", page.url.join(re.search(r'<script[^>]* src="([^"]+)"', page.text)[1]))
        assert script.status_code == 200
        assert "javascript" in script.headers["Content-Type"]
        assert "/api/runs" in script.text

        recorded = server.run(server.send_case("otel-openai/pass"))
        assert recorded["llm_calls"] > 0
        assert recorded["cost_usd"] > 0
        assert server.stop() == 0
    finally:
        server.kill()


def assert_answers_a_coding_agent(executable, folder, path):
    """On the data directory that the server left."""
    with coding_agent(Server(folder, executable, PATH=path, PYTHONPATH="")) as agent:
        assert "issue_refund" in agent.ask("summarize_run", run="latest")
