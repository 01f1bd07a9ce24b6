"""The server's messages name the fields of a request. Here those are flags."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from agent_debugger.cli.api import Api
from agent_debugger.cli.output import Output
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Refusal

_SAME_NAME = ("samples", "max_steps", "max_differences", "concurrency", "replay_user", "results_from")
_FLAGS = {name: "--" + name.replace("_", "-") for name in _SAME_NAME} | {
    "max_cost_usd": "--max-cost",
    "timeout_seconds": "--timeout",
    "model": "--model-for-all",
    "check": "check (--expect-...)",
    "check.tool": "--expect-tool",
    "check.arguments": "--expect-arguments",
    "edits.messages": "--message",
    "edits.tool_results": "--tool-result or --tool-error",
    "edits.temperature": "--temperature",
    "edits.settings": "--setting",
    "edits.force_tool": "--force-tool",
    "edits.alternative": "--alternative",
    "id": "--call",
}
_FIELD = re.compile("`([a-z_.]+)`")


def in_flags(message: str) -> str:
    message = message.replace("GET /api/runs/{id}/forks", "`agent-debugger forks list RUN`")
    message = message.replace("give its `step_id`", "give it as RUN:INDEX")
    return _FIELD.sub(lambda field: _FLAGS.get(field[1], field[0]), message)


@contextmanager
def fork_session(flags: Flags) -> Iterator[tuple[Api, Output]]:
    try:
        with session(flags) as opened:
            yield opened
    except Refusal as refusal:
        raise Refusal(in_flags(str(refusal))) from None
