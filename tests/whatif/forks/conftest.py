import pytest

from tests.clickhouse.engine import usual_store
from tests.scripted_model import ScriptedModel
from tests.traces import Debugger
from tests.whatif.forks.forking import Forker, refunds


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with usual_store() as url:
        debugger, model = Debugger(tmp_path_factory.mktemp("data"), store_url=url), ScriptedModel()
        yield debugger, model
        debugger.backend.close()
        model.close()


@pytest.fixture
def model(shared):
    shared[1].requests.clear()
    shared[1].answer_by(refunds)
    return shared[1]


@pytest.fixture
def debugger(shared, model):
    settings = {"model_url": model.url, "model_key": "sk-a-key-of-some-length", "tool_webhook_url": None}
    shared[0].backend.change_settings(settings)
    return shared[0]


@pytest.fixture
def forker(debugger):
    return Forker(debugger)
