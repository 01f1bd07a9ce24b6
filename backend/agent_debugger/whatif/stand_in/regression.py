"""The files of a regression test. Nothing recorded goes into the code, but for a name cut down to [a-z0-9_]."""

import json
import re
import shlex
import unicodedata
from dataclasses import dataclass

from agent_debugger.model.errors import Invalid
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.recording.parts import Recording
from agent_debugger.whatif.stand_in.casting import gaps_in, script_of
from agent_debugger.whatif.stand_in.script_file import text_of

MAX_OPTION_LENGTH = 2000

_LONGEST_NAME = 60
_FUNCTION = re.compile(r"[\w./\\-]+:[\w.]+")
_HOLDS_CONTENT = Notice(
    "holds_content", "The recording holds the run's prompts, tool results and answers. Read it before you commit it."
)
_TOOLS_RUN = Notice(
    "tools_run", "Only the model is replayed. The agent's tools run for real, unless the test mocks them."
)
_NO_AGENT = Notice("no_agent", "No agent is named, so the test fails until you name yours in the test file.")
_RUN_FAILED = Notice(
    "run_failed",
    "This run went wrong, and the test passes while the agent repeats it. To guard a fix, make one from a good run.",
)
_TEST = '''"""Replays a recorded run against the agent, with no model and no server.

It fails when the agent asks the model anything other than it did then. The agent's tools run for real.
"""

from pathlib import Path

from agent_debugger.testing import replay

RECORDING = Path(__file__).with_name("{name}.recording.json")


def test_{name}():
    replay(
        RECORDING,
{arguments}
    )
'''


@dataclass
class GeneratedFile:
    name: str
    content: str


@dataclass
class RegressionTest:
    files: list[GeneratedFile]
    warnings: list[Notice]


def regression_test(recording: Recording, agent: str | None, command: str | None, name: str | None) -> RegressionTest:
    """Raises Invalid."""
    run = recording.run
    name = _identifier(name or "").removeprefix("test_") or _identifier(f"{(run.agent or 'run')[:40]}_{run.id[:8]}")
    arguments = [
        _subject(agent, command),
        "any_time=False,  # True ignores dates and times in the messages.",
        "ignore=[],  # Regular expressions for other text that may change.",
    ]
    if run.status == "failed":
        arguments.append("allow_error=True,  # The recorded run ended in an error too.")
    test = _TEST.format(name=name, arguments="\n".join(f"        {each}" for each in arguments))
    warnings = [_HOLDS_CONTENT, _TOOLS_RUN, *gaps_in(recording)]
    if run.status == "failed" or run.outcome == "failure":
        warnings.append(_RUN_FAILED)
    if not (agent or command):
        warnings.append(_NO_AGENT)
    files = [
        GeneratedFile(f"{name}.recording.json", text_of(script_of(recording))),
        GeneratedFile(f"test_{name}.py", test),
    ]
    return RegressionTest(files, warnings)


def _subject(agent: str | None, command: str | None) -> str:
    if agent and command:
        raise Invalid("Give either `agent` or `command`.")
    if len(agent or command or "") > MAX_OPTION_LENGTH:
        raise Invalid(f"`agent` and `command` may have {MAX_OPTION_LENGTH:,} characters at most.")
    if agent and not _FUNCTION.fullmatch(agent):
        raise Invalid("`agent` must name a module and a function in it, such as my_agent:main.")
    if agent:
        return f"agent={_literal(agent)},"
    if not command:
        return 'agent=None,  # Name yours: "module:function". Or give command="python agent.py".'
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise Invalid(f"`command` cannot be split into words: {str(error).lower()}.") from None
    if not words:
        raise Invalid("`command` is blank.")
    return f"command={_literal(command)},"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)


def _identifier(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.removesuffix(".py")).encode("ascii", "ignore").decode()
    return "_".join(re.findall("[a-z0-9]+", plain.lower()))[:_LONGEST_NAME]
