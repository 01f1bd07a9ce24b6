import pytest

from tests.access.team import ADMIN, Team
from tests.server import Server


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), AGENT_ADMIN_TOKEN=ADMIN)
    try:
        yield Team(server.start())
    finally:
        server.kill()
