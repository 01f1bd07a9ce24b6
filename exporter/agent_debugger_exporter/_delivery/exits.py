"""Empties the pipelines however the process ends, within one time limit for all of them."""

import atexit
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterable
from types import FrameType
from typing import NoReturn, Protocol

from agent_debugger_exporter._delivery import timing

# Providers shut down one after another. Vain waits this close together count as parts of one exit.
_ONE_EXIT_SECONDS = 3


class Finishing(Protocol):
    def finish(self, deadline: float) -> bool: ...
    def last_words(self) -> None: ...


_running: list[Finishing] = []
_spent = _last_finished_at = 0.0
_wants_sigterm = False
_plain_exit = os._exit
_is_exit_wrapped = False


def watch(pipeline: Finishing) -> None:
    """Called in each process when it first records."""
    _running.append(pipeline)
    _wrap_exit()
    _take_sigterm()


def is_child_starting() -> bool:
    """While a spawned child imports the main module, it cannot yet tell whether it is a pool's worker."""
    return multiprocessing.parent_process() is None and multiprocessing.current_process().name != "MainProcess"


def forget(pipeline: Finishing) -> None:
    if pipeline in _running:
        _running.remove(pipeline)
        pipeline.last_words()


def finish(pipelines: Iterable[Finishing]) -> None:
    global _spent, _last_finished_at
    began_at = time.monotonic()
    if began_at - _last_finished_at > _ONE_EXIT_SECONDS:
        _spent = 0.0
    deadline = began_at + timing.EXIT - _spent
    outcomes = [pipeline.finish(deadline) for pipeline in list(pipelines)]
    if not all(outcomes):
        _last_finished_at = time.monotonic()
        _spent += _last_finished_at - began_at


def handle_sigterm() -> None:
    global _wants_sigterm
    _wants_sigterm = True
    _take_sigterm()


def _take_sigterm() -> None:
    """Only where it would kill the process outright. A pool counts on that, so its workers are left as they are."""
    may = threading.current_thread() is threading.main_thread() and not multiprocessing.current_process().daemon
    if _wants_sigterm and may and not is_child_starting() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _on_sigterm)


def _on_sigterm(number: int, frame: FrameType | None) -> None:
    # A later handler that passes the signal on to us has its own plans for the process.
    is_ours = signal.getsignal(number) is _on_sigterm
    if is_ours:
        signal.signal(number, signal.SIG_DFL)
    try:
        # Not on this thread, which the signal may have stopped while it held one of our locks.
        finisher = threading.Thread(target=finish, args=[_running], daemon=True)
        finisher.start()
        finisher.join(timing.EXIT + timing.WRITE_EVERY)
    finally:
        if is_ours:
            os.kill(os.getpid(), number)


def _at_exit() -> None:
    finish(_running)
    for pipeline in list(_running):
        forget(pipeline)


def _wrap_exit() -> None:
    """Forked children and watchdogs leave by os._exit, which runs no exit handlers and has no hook."""
    global _plain_exit, _is_exit_wrapped
    if not _is_exit_wrapped:
        _is_exit_wrapped = True
        _plain_exit, os._exit = os._exit, _exit


def _exit(status: int) -> NoReturn:
    try:
        _at_exit()
    finally:
        _plain_exit(status)


def _after_fork() -> None:
    global _spent
    _spent = 0.0
    _running.clear()
    if signal.getsignal(signal.SIGTERM) is _on_sigterm:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


atexit.register(_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
