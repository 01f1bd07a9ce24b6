"""A step that lasts for a `with` or `async with` block."""

from collections.abc import Callable
from typing import TypeVar

from agent_debugger_exporter._recording.faults import warn_once
from agent_debugger_exporter._recording.steps import Attributes, Step, run_id_of, step_id_of

Self = TypeVar("Self", bound="Block")


class Block:
    def __init__(self, start: Callable[[], Step]) -> None:
        self._start = start
        self._step: Step | None = None
        self._is_open = False

    @property
    def run_id(self) -> str | None:
        """None before the block, or while nothing is set up."""
        return run_id_of(self._step.span) if self._step else None

    @property
    def step_id(self) -> str | None:
        """What `caused_by` and the client take. None before the block, or while nothing is set up."""
        return step_id_of(self._step.span) if self._step else None

    def __enter__(self: Self) -> Self:
        self._step, self._is_open = self._start(), True
        self._step.enter()
        return self

    def __exit__(self, _kind: object, raised: BaseException | None, _traceback: object) -> None:
        self._is_open = False
        if self._step:
            self._step.leave()
            self._step.end(raised)

    async def __aenter__(self: Self) -> Self:
        return self.__enter__()

    async def __aexit__(self, kind: object, raised: BaseException | None, traceback: object) -> None:
        self.__exit__(kind, raised, traceback)

    def _add(self, describe: Callable[[], Attributes]) -> None:
        if self._step and self._is_open:
            self._step.add(describe)
        else:
            warn_once("set_response() and set_output() record nothing outside their `with` block.")
