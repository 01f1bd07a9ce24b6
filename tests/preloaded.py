"""Runs `agent-debugger` as a fork of a process that has done its imports, which are most of what a start costs.

Not multiprocessing's fork server: its children skip the interpreter's exit, where a server could hang or fail.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import wait

import psutil

MODULES = [
    "agent_debugger.cli.main",
    "agent_debugger.cli.serving",
    "agent_debugger.api.server",
    # These would be imported by the first requests.
    "anyio._backends._asyncio",
    "genai_prices.data",
    "httpx",
    "pydantic.v1",
    "uvicorn.protocols.http.auto",
]
# Any other variable may be read by the interpreter, or by a library as it is imported.
READ_AFTER_IMPORTS = ("AGENT_", "MODEL_", "PYTEST_")


def _read_early(env):
    return {name: value for name, value in env.items() if not name.startswith(READ_AFTER_IMPORTS)}


_ENV = {name: value for name, value in _read_early(os.environ).items() if not name.startswith("OTEL_")}


def suits(env):
    """Only Linux's own libraries are safe to use after a fork."""
    return sys.platform == "linux" and _read_early(env) == _ENV


class Fork:
    """A process of its own, with as much of Popen as the tests use. `stdout` and `stderr` are files."""

    def __init__(self, command, env, cwd, stdout, stderr):
        self.args, self.returncode = [os.fspath(each) for each in command], None
        self._line, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(_parent(), [b"."], [theirs.fileno(), stdout.fileno(), stderr.fileno()])
        self._line.sendall(json.dumps([self.args, env, str(cwd)], default=os.fspath).encode())
        self._line.shutdown(socket.SHUT_WR)
        self.pid = _receive_number(self._line)

    def poll(self, timeout=0):
        if self.returncode is None and wait([self._line], timeout):
            with self._line:
                self.returncode = _receive_number(self._line)
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@cache
def _parent():
    """The line to the preloaded process, which ends when the line does."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, env=_ENV, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def _send_number(line, number):
    line.sendall(number.to_bytes(4, signed=True))


def _receive_number(line):
    received = line.recv(4, socket.MSG_WAITALL)
    assert received, "The preloaded process has ended."
    return int.from_bytes(received, signed=True)


def _preload():
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # As main() does before gRPC is imported.
    gc.disable()
    for name in MODULES:
        import_module(name)
    gc.freeze()
    gc.enable()
    assert psutil.Process().num_threads() == 1, "An import started a thread, which a fork would lack."


def _reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _next_order(orders):
    """Returns only in a fork, with the descriptors that were sent."""
    signal.signal(signal.SIGCHLD, _reap)
    with orders:
        while descriptors := socket.recv_fds(orders, 1, 3)[1]:
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return descriptors
            for each in descriptors:
                os.close(each)
    os._exit(0)


def _become_the_command(descriptor, stdout, stderr):
    """Forks once more, since only a parent can learn how a process ended."""
    with socket.socket(fileno=descriptor) as line, line.makefile("rb") as order:
        arguments, env, cwd = json.load(order)
        if pid := os.fork():
            try:
                _send_number(line, pid)
                _send_number(line, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
            finally:
                os._exit(0)
    for standard, file in enumerate([stdout, stderr], start=1):
        os.dup2(file, standard)
        os.close(file)
    sys.argv = arguments
    os.environ.update(env)
    os.chdir(cwd)


if __name__ == "__main__":
    _preload()
    _become_the_command(*_next_order(socket.socket(fileno=int(sys.argv[1]))))
    sys.exit(import_module("agent_debugger.cli.main").main())
