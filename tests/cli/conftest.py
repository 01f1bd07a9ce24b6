import logging
import os
import signal
import sys
from types import SimpleNamespace

import pytest

from agent_debugger.cli.main import main


@pytest.fixture
def cli(server, monkeypatch, capsys, tmp_path):
    """Runs a command in this process, which saves most of its time."""
    monkeypatch.setattr(os, "environ", dict(server.env))
    monkeypatch.chdir(tmp_path)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    logger = logging.getLogger("agent_debugger")
    level = logger.level

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["agent-debugger", *arguments])
        with pytest.raises(SystemExit) as exit:
            main()
        out, err = capsys.readouterr()
        code, message = (1, exit.value.code) if isinstance(exit.value.code, str) else (exit.value.code, "")
        return SimpleNamespace(returncode=code, stdout=out, stderr=err + message)

    yield run
    logger.setLevel(level)
    for each, handler in handlers.items():
        signal.signal(each, handler)
