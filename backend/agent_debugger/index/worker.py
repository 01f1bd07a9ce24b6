"""Does the reading of spans in a process of its own. It is half of all the work, and would hold the interpreter's lock.

The worker only reads the record, so it may be killed at any moment. It ends when the server's end of its pipe closes.
"""

import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO, TypeVar

import msgspec

from agent_debugger.dialects.usage import Usage
from agent_debugger.index.live_runs import Changes, LiveRuns, Order, Result
from agent_debugger.index.prices import cost_usd
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.json_values import dumps
from agent_debugger.store.protocols import Chunks

_LENGTH_BYTES = 8
_PIPE_BYTES = 1 << 20

Shape = TypeVar("Shape")


@dataclass
class _Heading:
    """The changes follow it, in JSON, which is several times quicker for rows than pickle.

    `logged` has each line's logger, level and text.
    """

    put_off: set[str] = field(default_factory=set)
    failure: str | None = None
    logged: list[tuple[str, int, str]] = field(default_factory=list)


class Worker:
    """The server's end. One that has died is started again with the next order."""

    def __init__(self, open_chunks: Callable[[], Chunks]) -> None:
        """Raises OSError."""
        self.failures_in_a_row = 0
        self._open_chunks = open_chunks
        self._owes_answer = False
        self._start()

    def begin(self, order: Order) -> None:
        """An earlier order whose changes were not collected is dropped."""
        if self._owes_answer:
            with suppress(Unavailable):
                self.collect()
        if self._process.poll() is not None:
            self.stop()
            with suppress(OSError):  # `collect` then finds the old one's pipe closed.
                self._start()
        self._owes_answer = True
        with suppress(OSError, ValueError):  # `collect` says so.
            _send(self._orders, pickle.dumps(order))

    def collect(self) -> Result:
        """Raises Unavailable. The changes are decoded later, so that the worker can have its next order first."""
        self._owes_answer = False
        heading, changes = self._decoded(self._next_message(), _Heading), self._next_message()
        for name, level, text in heading.logged:
            logging.getLogger(name).log(level, "%s", text)
        if heading.failure is not None:
            self.failures_in_a_row = 0
            raise Unavailable(heading.failure)
        return Result(heading.put_off, partial(self._changes_in, changes))

    def stop(self) -> None:
        self._owes_answer = False
        self._process.kill()
        self._process.wait()
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()

    def _next_message(self) -> bytes:
        with suppress(ValueError):  # The pipe is closed.
            return _receive(self._answers) or b""
        return b""

    def _changes_in(self, message: bytes) -> Changes:
        changes = self._decoded(message, Changes)
        self.failures_in_a_row = 0
        return changes

    def _decoded(self, message: bytes, shape: type[Shape]) -> Shape:
        try:
            return msgspec.json.decode(message, type=shape)
        except ValueError as error:
            self.stop()
            self.failures_in_a_row += 1
            raise Unavailable("The indexing process gave no answer, and is started again.") from error

    def _start(self) -> None:
        # In a session of its own, where Ctrl-C does not reach it. -P keeps the working directory's modules out.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            pipesize=_PIPE_BYTES,
        )
        assert process.stdin and process.stdout
        self._orders, self._answers, self._owes_answer = process.stdin, process.stdout, False
        with suppress(OSError):
            _send(self._orders, pickle.dumps((self._open_chunks, logging.getLogger(__name__).getEffectiveLevel())))


class _Collector(logging.Handler):
    """Lines go to the server's log, which takes secrets out of them."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.name, record.levelno, self.format(record).encode(errors="replace").decode()))


def _work(orders: IO[bytes], answers: IO[bytes]) -> None:
    if (first := _receive(orders)) is None:
        return
    (open_chunks, level), collector = pickle.loads(first), _Collector()
    logging.basicConfig(level=level, format="%(message)s", handlers=[collector])
    runs = LiveRuns(open_chunks())
    cost_usd(Usage(1, 1), ("gpt-4o",), None, 0, {})  # Loads the prices while nobody waits.
    # What the imports made never becomes garbage, and indexing makes very many small objects with no cycles.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    while (order := _receive(orders)) is not None:
        collector.lines = []
        _answer(answers, runs, pickle.loads(order), _Heading(logged=collector.lines))


def _answer(answers: IO[bytes], runs: LiveRuns, order: Order, heading: _Heading) -> None:
    changes = Changes()
    try:
        changes = runs.read(order)
        heading.put_off = order.without_version(changes)
    except Unavailable as error:
        heading.failure = str(error)
    for message in [dumps(heading), dumps(changes)]:
        _send(answers, message)


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines([len(message).to_bytes(_LENGTH_BYTES), message])
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    """None once the other end has gone."""
    if len(header := pipe.read(_LENGTH_BYTES)) < _LENGTH_BYTES:
        return None
    message = pipe.read(length := int.from_bytes(header))
    return message if len(message) == length else None


if __name__ == "__main__":
    for each in (signal.SIGINT, signal.SIGTERM):  # Windows and systemd send them to every process of the server.
        signal.signal(each, signal.SIG_IGN)
    to_server, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(OSError):
        _work(sys.stdin.buffer, to_server)
    os._exit(0)  # An answer that nobody reads could not be flushed.
