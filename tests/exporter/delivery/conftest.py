import os

import pytest

from agent_debugger_exporter._delivery import timing
from tests.exporter.delivery.agents import TOKEN, Agent, Scripts
from tests.exporter.delivery.proxy import Proxy
from tests.server import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    shared = Server(tmp_path_factory.mktemp("server"), AGENT_INGEST_TOKEN=TOKEN, AGENT_MAX_STEP_SIZE="50000")
    try:
        yield shared.start()
    finally:
        shared.kill()


@pytest.fixture(autouse=True)
def quick_and_unconfigured(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("AGENT_", "OTEL_"))]:
        monkeypatch.delenv(name)
    for name in ("WRITE_EVERY", "LIVE_AFTER", "FIRST_RETRY", "LONGEST_RETRY"):
        monkeypatch.setattr(timing, name, 0.02)
    monkeypatch.setattr(timing, "EXIT", 20)


@pytest.fixture
def new_proxy(server):
    made = []

    def make():
        made.append(Proxy(server))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def proxy(new_proxy):
    return new_proxy()


@pytest.fixture
def spool(tmp_path):
    return tmp_path / "spool"


@pytest.fixture
def new_agent(proxy, spool):
    made = []

    def make(**options):
        made.append(Agent(**{"endpoint": proxy.url, "spool_dir": spool} | options))
        return made[-1]

    yield make
    for each in made:
        each.provider.shutdown()


@pytest.fixture
def agent(new_agent):
    return new_agent()


@pytest.fixture
def scripts(proxy, spool):
    runner = Scripts(proxy.url, spool)
    yield runner
    for process in runner.started:
        process.kill()
        process.communicate()
