from contextlib import ExitStack, closing

import pytest

from agent_debugger.store.clickhouse.address import read_address
from agent_debugger.store.opening import open_clickhouse
from tests.clickhouse.engine import new_database
from tests.operations.conftest import command  # noqa: F401


@pytest.fixture
def url():
    with new_database() as made:
        yield made


@pytest.fixture
def open_store(url):
    """Each call opens the same database once more."""
    with ExitStack() as opened:
        yield lambda: opened.enter_context(closing(open_clickhouse(read_address(url))))
