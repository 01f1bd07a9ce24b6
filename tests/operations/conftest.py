import logging
import os
import signal
import sys
from types import SimpleNamespace

import pytest

from agent_debugger.cli.main import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, with only the given variables. Its ports are 0, so it finds no stranger."""
    monkeypatch.chdir(tmp_path)
    usual = {name: value for name, value in os.environ.items() if not name.startswith(("AGENT_", "MODEL_", "OTEL_"))}
    usual |= {f"AGENT_{port}": "0" for port in ("PORT", "DASHBOARD_PORT", "OTLP_HTTP_PORT", "OTLP_GRPC_PORT")}
    usual["AGENT_DATA_DIR"] = str(tmp_path / "data")
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    logger = logging.getLogger("agent_debugger")
    level = logger.level

    def run(*arguments, **variables):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as exit:
            patch.setattr(os, "environ", usual | {name: str(value) for name, value in variables.items()})
            patch.setattr(sys, "argv", ["agent-debugger", *map(str, arguments)])
            main()
        out, err = capsys.readouterr()
        code, message = (1, exit.value.code) if isinstance(exit.value.code, str) else (exit.value.code, "")
        return SimpleNamespace(returncode=code, stdout=out, stderr=err + message)

    yield run
    logger.setLevel(level)
    for each, handler in handlers.items():
        signal.signal(each, handler)
