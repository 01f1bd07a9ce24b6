import pytest

from tests.traces import Debugger


@pytest.fixture
def restart(tmp_path):
    """Opens the backend on `tmp_path`, after closing the one that is open."""
    opened = []

    def open_debugger(meanwhile=None):
        if opened:
            opened.pop().backend.close()
        if meanwhile:
            meanwhile()
        opened.append(Debugger(tmp_path))
        return opened[0]

    yield open_debugger
    opened.pop().backend.close()
