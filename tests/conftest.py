import gc
from functools import cache

import pytest
from hypothesis import settings

from agent_debugger.api import app
from tests.clickhouse.engine import usual_store
from tests.server import Server
from tests.traces import Debugger

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# It takes seconds to make, and several files ask for it as they are collected.
app.openapi_document = cache(app.openapi_document)

SLOW_FOLDERS = ["packaging", "browser", "clickhouse", "cli"]


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the imports make never becomes garbage, so it is not searched for any, then or later."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()


def pytest_collection_modifyitems(items):
    """The slow files start first, so that no worker is left alone with one at the end."""
    places = {folder: place for place, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server with default settings for the whole file."""
    shared = Server(tmp_path_factory.mktemp("server"))
    try:
        yield shared.start()
    finally:
        shared.kill()


@pytest.fixture
def new_server(tmp_path_factory):
    """Makes servers, not yet started, with the given environment variables."""
    made = []

    def make(**variables):
        made.append(Server(tmp_path_factory.mktemp("server"), **variables))
        return made[-1]

    yield make
    for each in made:
        each.kill()


@pytest.fixture(scope="module")
def debugger(tmp_path_factory):
    """A backend in this process, for the whole file."""
    with usual_store() as url:
        shared = Debugger(tmp_path_factory.mktemp("data"), store_url=url)
        yield shared
        shared.backend.close()
