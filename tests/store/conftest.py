"""The suite in this folder is the contract of store/protocols.py. A new engine joins it in `open_engine`."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from agent_debugger.store.clickhouse.address import read_address
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.opening import open_clickhouse
from tests.clickhouse.engine import new_database

only_embedded = pytest.mark.parametrize("open_engine", ["embedded"], indirect=True)
only_clickhouse = pytest.mark.parametrize("open_engine", ["clickhouse"], indirect=True)


@pytest.fixture(params=["embedded", "clickhouse"])
def open_engine(request, tmp_path):
    if request.param == "embedded":
        yield partial(EmbeddedStore, tmp_path / "data")
        return
    with new_database() as url:
        yield partial(open_clickhouse, read_address(url))


@pytest.fixture
def reopen(open_engine):
    """Closes the store, if it is open, and opens it again."""
    opened = []

    def open_store():
        if opened:
            opened.pop().close()
        opened.append(open_engine())
        return opened[0]

    yield open_store
    opened.pop().close()


@pytest.fixture
def files(open_engine):
    """Gives the content of each of the store's files."""
    (place,) = open_engine.args
    if not (folder := getattr(place, "folder", place)):
        pytest.skip("A server's files cannot be read from here.")

    def contents():
        for directory, _, names in os.walk(folder):
            for name in names:
                with suppress(FileNotFoundError):  # Merged away meanwhile.
                    yield Path(directory, name).read_bytes()

    return contents


@pytest.fixture
def store(reopen):
    return reopen()
