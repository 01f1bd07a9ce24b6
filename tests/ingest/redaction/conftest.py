import pytest

from agent_debugger.ingest.redaction.detectors import DETECTORS
from tests.traces import Debugger


@pytest.fixture
def debugger(tmp_path):
    """One that redacts all that it has a detector for."""
    redacting = Debugger(tmp_path / "data")
    redacting.backend.change_settings({"redact": list(DETECTORS)})
    yield redacting
    redacting.backend.close()
