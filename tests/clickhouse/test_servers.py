"""Real servers with their workers, which reach the store over HTTP."""

from contextlib import closing

import pytest

from agent_debugger.store.clickhouse.address import read_address
from bench import workload
from tests.clickhouse.engine import SERVER_URL, engine
from tests.clickhouse.over_http import PASSWORD, ClickhouseOverHttp
from tests.server import PROTOBUF, eventually

pytestmark = pytest.mark.skipif(bool(SERVER_URL), reason="It needs a store that it can take down.")


@pytest.fixture
def clickhouse():
    with closing(ClickhouseOverHttp(engine().address.folder)) as served:
        yield served


@pytest.fixture
def variables(clickhouse, url):
    return {"AGENT_STORE_URL": clickhouse.url(read_address(url).database), "AGENT_ENCRYPTION_KEY": "0a" * 32}


def test_nothing_acknowledged_is_lost_in_an_outage_or_when_a_server_is_killed(new_server, clickhouse, variables):
    servers = [new_server(**variables, AGENT_INDEX_WORKER="1").start() for _ in range(2)]
    batches = list(workload.batches(12, spans_per_batch=16))
    third = len(batches) // 3
    for number, batch in enumerate(batches[:third]):
        servers[number % 2].post("/v1/traces", batch.body, PROTOBUF)

    clickhouse.is_down = True
    refused = servers[0].send("POST", "/v1/traces", batches[third].body, PROTOBUF)
    assert (refused.status_code, "Retry-After" in refused.headers) == (503, True)
    assert "Cannot reach ClickHouse" in servers[1].send("GET", "/api/runs").json()["detail"]
    eventually(lambda: servers[1].send("GET", "/health").status_code == 503)
    clickhouse.is_down = False
    eventually(lambda: all(each.send("GET", "/health").status_code == 200 for each in servers))

    for number, batch in enumerate(batches[third:-third]):
        servers[number % 2].post("/v1/traces", batch.body, PROTOBUF)
    servers[0].kill()
    for batch in batches[-third:]:
        eventually(lambda: servers[1].send("POST", "/v1/traces", batch.body, PROTOBUF).is_success)  # noqa: B023
    for number in range(12):
        run = servers[1].run(workload.trace_id(number).hex())
        assert (run["step_count"], run["warnings"]) == (len(workload.run_spans(number)), [])
    eventually(lambda: not servers[1].get("/api/health/ingest")["spans_waiting"])
    assert [len(servers[1].get(f"/api/search?q={workload.needle(n)}")["hits"]) for n in range(12)] == [1] * 12
    assert servers[1].stop() == 0
    log = servers[1].log.read_text()
    assert "Traceback" not in log and PASSWORD[-9:] not in log
    assert {file.name for file in servers[1].data.iterdir()} <= {"lock", "address"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"AGENT_ENCRYPTION_KEY": ""}, "set AGENT_ENCRYPTION_KEY, to the same key"),
        ({"AGENT_HOST": "0.0.0.0"}, "set AGENT_ADMIN_TOKEN, to the same token"),
        ({"password": "wrong"}, "Check the user and password"),
        ({"is_down": True}, "Cannot reach ClickHouse"),
    ],
)
def test_a_start_that_fails_says_why(command, clickhouse, variables, change, cause):
    clickhouse.is_down = change.get("is_down", False)
    variables["AGENT_STORE_URL"] = variables["AGENT_STORE_URL"].replace("pass%", f"{change.get('password', 'pass')}%")
    result = command("runs", **variables | {name: value for name, value in change.items() if name.isupper()})
    assert result.returncode == 1 and cause in result.stderr and PASSWORD[-9:] not in result.stderr
