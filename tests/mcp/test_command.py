import re
import subprocess
import sys
from pathlib import Path


def test_the_skill_and_the_docs_name_every_tool(new_server):
    from agent_debugger.mcp.server import TOOLS

    skill = new_server(fresh=True).command("mcp", "--skill").stdout
    assert re.match(r"---\nname: agent-debugger\ndescription: .{100,1024}\n---\n", skill)
    for text in (skill, (Path(__file__).parents[2] / "docs/mcp.md").read_text()):
        assert [name for name in TOOLS if f"`{name}" not in text] == []


def test_no_other_command_imports_the_sdk():
    program = "import sys, agent_debugger.cli.main; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
