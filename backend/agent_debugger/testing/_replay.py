"""The public functions."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_debugger.testing._agents import API_KEY, pointed_at, run_command, run_function
from agent_debugger.testing._listener import listener
from agent_debugger.testing._performance import Performance
from agent_debugger.whatif.stand_in.masks import Masks
from agent_debugger.whatif.stand_in.player import Player
from agent_debugger.whatif.stand_in.script import Script
from agent_debugger.whatif.stand_in.script_file import script_in

Patterns = str | re.Pattern[str] | Iterable[str | re.Pattern[str]]

_NO_AGENT = (
    'Name the agent to test: in the call of replay(), give either agent="module:function" or command="python agent.py".'
)


class ReplayFailed(AssertionError):
    """The agent did not do as recorded, or the replay could not start."""

    __module__ = "agent_debugger.testing"


@dataclass(frozen=True)
class StandIn:
    """For a client that does not read the environment. `request` is what the user asked in the recorded run."""

    openai_base_url: str
    anthropic_base_url: str
    api_key: str
    request: str | None


@dataclass(frozen=True)
class Replayed:
    """`output` is what the function returned or the command printed. `error` is set only with `allow_error`."""

    output: Any
    error: Exception | None = None


def replay(
    recording: str | os.PathLike[str],
    agent: str | Callable[..., Any] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    any_time: bool = False,
    ignore: Patterns = (),
    allow_error: bool = False,
    timeout: float = 300,
) -> Replayed:
    """Runs an agent against a recording, and raises ReplayFailed unless it makes just the recorded model calls.

    `agent` is a function or its `module:function`, sync or async, and is given the recorded request if it takes one.
    A `command` gets it on standard input, and has `timeout` seconds. With `allow_error`, the agent may end in an error
    once it has made all the calls.
    """
    __tracebackhide__ = True
    if bool(agent) == bool(command) or (isinstance(agent, str) and ":" not in agent):
        raise ReplayFailed(_NO_AGENT)
    output = error = None
    with _performing(recording, any_time, ignore) as performance:
        request = performance.player.script.request
        try:
            output = run_function(agent, request) if agent else run_command(command or (), request, timeout)
        except Exception as raised:
            error = raised
    _judge(performance, error, allow_error)
    return Replayed(output, error)


@contextmanager
def stand_in(recording: str | os.PathLike[str], *, any_time: bool = False, ignore: Patterns = ()) -> Iterator[StandIn]:
    """Like `replay`, for an agent that the block runs itself."""
    __tracebackhide__ = True
    error = None
    with _performing(recording, any_time, ignore) as performance:
        url = listener().url
        try:
            yield StandIn(f"{url}/v1", url, API_KEY, performance.player.script.request)
        except Exception as raised:
            error = raised
    _judge(performance, error, allow_error=False)


@contextmanager
def _performing(recording: str | os.PathLike[str], any_time: bool, ignore: Patterns) -> Iterator[Performance]:
    masks = Masks(any_time, [ignore] if isinstance(ignore, str | re.Pattern) else ignore)
    performance, served = Performance(Player(_script(Path(recording)), masks)), listener()
    if served.performance:
        raise ReplayFailed("Another recording is being replayed. A process can replay only one at a time.")
    served.performance = performance
    try:
        with pointed_at(served.url):
            yield performance
    finally:
        served.performance = None


def _script(path: Path) -> Script:
    try:
        return script_in(path.read_bytes())
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ReplayFailed(f"The recording {path} cannot be read: {cause}.") from None


def _judge(performance: Performance, error: Exception | None, allow_error: bool) -> None:
    """A refused request explains the agent's error, and an error explains the calls that it did not make."""
    __tracebackhide__ = True
    if performance.departure:
        raise ReplayFailed(performance.departure) from None
    shortfall = performance.shortfall()
    if error and (shortfall or not allow_error):
        if shortfall and not isinstance(error, ImportError):
            error.add_note(shortfall)
        raise error
    if shortfall:
        raise ReplayFailed(shortfall)
