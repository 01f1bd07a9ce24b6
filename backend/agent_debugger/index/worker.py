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
from typing import IO

import msgspec

from agent_debugger.index.bundled_prices import known_model
from agent_debugger.index.live_runs import Changes, LiveRuns, Order
from agent_debugger.model.errors import Unavailable
from agent_debugger.model.json_values import dumps
from agent_debugger.store.protocols import Chunks

_LENGTH_BYTES = 8


@dataclass
class _Answer:
    """In JSON, which is several times quicker for rows than pickle. `logged` has each line's logger, level and text."""

    changes: Changes | None = None
    failure: str | None = None
    logged: list[tuple[str, int, str]] = field(default_factory=list)


class Worker:
    """The server's end. One that has died is started again with the next order."""

    def __init__(self, open_chunks: Callable[[], Chunks]) -> None:
        """Raises OSError."""
        self.failures_in_a_row = 0
        self._open_chunks = open_chunks
        self._owes_answer = False
        self._decode = msgspec.json.Decoder(_Answer).decode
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

    def collect(self) -> Changes:
        """Raises Unavailable."""
        self._owes_answer = False
        try:
            answer = self._decode(_receive(self._answers) or b"")
        except ValueError as error:
            self.stop()
            self.failures_in_a_row += 1
            raise Unavailable("The indexing process gave no answer, and is started again.") from error
        self.failures_in_a_row = 0
        for name, level, text in answer.logged:
            logging.getLogger(name).log(level, "%s", text)
        if answer.changes is None:
            raise Unavailable(str(answer.failure))
        return answer.changes

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()

    def _start(self) -> None:
        # In a session of its own, where Ctrl-C does not reach it. -P keeps the working directory's modules out.
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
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
    known_model(("gpt-4o",), None)  # Loads the prices while nobody waits.
    # What the imports made never becomes garbage, and indexing makes very many small objects with no cycles.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    while (order := _receive(orders)) is not None:
        collector.lines = []
        _send(answers, dumps(_answer(runs, pickle.loads(order), collector.lines)))


def _answer(runs: LiveRuns, order: Order, logged: list[tuple[str, int, str]]) -> _Answer:
    try:
        return _Answer(runs.read(order), logged=logged)
    except Unavailable as error:
        return _Answer(failure=str(error), logged=logged)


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
