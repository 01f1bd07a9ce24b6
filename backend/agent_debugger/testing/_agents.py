"""Runs the user's agent, as a function or as a command, with its clients pointed at the recording."""

import importlib
import inspect
import os
import shlex
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

API_KEY = "recorded"

_SHOWN_OUTPUT = 3000


class CommandFailed(Exception):
    pass


@contextmanager
def pointed_at(url: str) -> Iterator[None]:
    """The real keys are hidden too, so that a client with an address of its own cannot spend them."""
    proxy_exceptions = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"]))
    wanted: dict[str, str | None] = {
        **dict.fromkeys(["OPENAI_BASE_URL", "OPENAI_API_BASE"], f"{url}/v1"),
        **dict.fromkeys(["ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"], url),
        **dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY"], API_KEY),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], proxy_exceptions),
        "ANTHROPIC_AUTH_TOKEN": None,
    }
    before = {name: os.environ.get(name) for name in wanted}
    _set_variables(wanted)
    try:
        yield
    finally:
        _set_variables(before)


def run_function(agent: str | Callable[..., Any], request: str | None) -> Any:
    __tracebackhide__ = True
    with _importing_from(str(Path.cwd())):
        function = _imported(agent) if isinstance(agent, str) else agent
        try:
            result = function(request) if _takes_a_request(function) else function()
            return _awaited(result) if inspect.isawaitable(result) else result
        except SystemExit as ending:
            if ending.code:
                raise CommandFailed(f"The agent exited with {ending.code!r}.") from ending
            return None


def run_command(command: str | Sequence[str], request: str | None, timeout: float) -> str:
    """Gives its standard output. `python` is the one that runs the tests."""
    words = shlex.split(command) if isinstance(command, str) else list(command)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    ended = subprocess.run(
        words,
        input=f"{request or ''}\n",
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    if ended.returncode:
        said = (ended.stderr or ended.stdout)[-_SHOWN_OUTPUT:]
        raise CommandFailed(f"`{shlex.join(words)}` exited with {ended.returncode}:\n{said}")
    return ended.stdout


def _set_variables(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    """Unlike `python`, pytest does not look for modules in the folder that it was started in."""
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        if folder in sys.path:
            sys.path.remove(folder)


def _imported(agent: str) -> Any:
    module, _, name = agent.partition(":")
    module = module.removesuffix(".py").replace("\\", "/").removeprefix("./").replace("/", ".")
    return reduce(getattr, name.split("."), importlib.import_module(module))


def _takes_a_request(function: Callable[..., Any]) -> bool:
    """A script's `main(argv=None)` does not."""
    first = next(iter(inspect.signature(function).parameters.values()), None)
    is_positional = first and first.kind in (first.POSITIONAL_ONLY, first.POSITIONAL_OR_KEYWORD)
    return bool(first and is_positional and first.name not in ("argv", "args"))


def _awaited(result: Awaitable[Any]) -> Any:
    import asyncio  # Slow to import, and most agents are not async.

    async def wait() -> Any:
        return await result

    # With a loop of its own, it leaves the thread's current one as it is.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(wait())
