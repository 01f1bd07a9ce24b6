"""Databases for tests: in ClickHouse's engine in this process, or on the server that TEST_CLICKHOUSE_URL names."""

import atexit
import os
import secrets
import shutil
import tempfile
from contextlib import contextmanager, nullcontext
from functools import cache
from urllib.parse import urlsplit

import pytest

from agent_debugger.store.clickhouse.address import read_address
from agent_debugger.store.clickhouse.table import on

SERVER_URL = os.environ.get("TEST_CLICKHOUSE_URL")
# With STORE=chdb, the tests that are not about a store use ClickHouse too.
IS_EVERYWHERE = os.environ.get("STORE") == "chdb"
needs_embedded_store = pytest.mark.skipif(IS_EVERYWHERE, reason="It relies on how a data directory is kept or served.")


@cache
def engine():
    """A connection that stays open. A process can have one chdb engine, which stops with its last client."""
    from agent_debugger.store.clickhouse.database import Database

    folder = tempfile.mkdtemp(prefix="chdb-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    database = Database(read_address(SERVER_URL or f"chdb://{folder}"))
    database.create()
    atexit.register(database.close)
    return database


@contextmanager
def new_database():
    """Gives its URL, and drops it afterwards."""
    name, address = f"test_{secrets.token_hex(6)}", engine().address
    try:
        yield urlsplit(SERVER_URL)._replace(path=name).geturl() if SERVER_URL else f"{address}?database={name}"
    finally:
        engine().command(f"DROP DATABASE IF EXISTS {name} {on(address.cluster)} SYNC")


def usual_store():
    """Gives the URL for a test that is not about a store."""
    return new_database() if IS_EVERYWHERE else nullcontext()
