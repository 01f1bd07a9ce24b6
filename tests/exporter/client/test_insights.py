"""The routes for statistics, patterns, suspects, rules and Parquet, on both clients."""

import duckdb
import pytest

from agent_debugger_exporter import ApiError
from tests.insights import fleet


@pytest.fixture(scope="module")
def fleet_ids(server):
    """Twenty tasks that pass in v1, and fail in v2, which skips `look`."""
    labels = {"agent": "client-fleet"}
    good = [fleet.run("look", "pay", outcome="success", version="v1", task_id=n, user="u", **labels) for n in range(20)]
    broken = ("pay", {}, "card 4411 was declined")
    bad = [fleet.run(broken, outcome="failure", version="v2", task_id=n, at=60, **labels) for n in range(20)]
    run_ids = fleet.send(server, good + bad)
    return run_ids[:20], run_ids[20:]


def test_figures_over_many_runs_lead_back_to_their_runs(connect, server, fleet_ids):
    client, (good, bad), ours = connect(server.url), fleet_ids, {"agent": "client-fleet"}

    def listed(**filters):
        return {run["id"] for run in client.runs(**ours | filters)}

    assert {each["key"]: each["success_rate"] for each in client.stats("version", **ours)["groups"]} == {
        "v1": 1,
        "v2": 0,
    }
    page = client.stats("metadata.task_id", limit=15, **ours)
    assert len(client.stats("metadata.task_id", cursor=page["next_cursor"], **ours)["groups"]) == 5
    assert len(listed(**page["groups"][0]["filter"])) == 2
    assert sum(point["runs"] for point in client.history(**ours)["series"][0]["points"]) == 40
    assert [each["name"] for each in client.dimensions(**ours)] == ["metadata.task_id"]
    assert client.compare("version", **ours)["differences"][0]["verdict"] == "lower"
    assert client.batches("version", "v2", "v1", task_key="task_id", **ours)["counts"]["fixed"] == 20
    assert listed(**client.patterns("failure", **ours)["patterns"][0]["filter"]) == set(bad)
    (error,) = client.errors(**ours)
    assert listed(**error["filter"]) == listed(passed=False) == listed(lacks=["user_id", "session_id"]) == set(bad)
    assert listed(id_prefix=good[0]) == {good[0]}
    assert client.suspects(bad[0], limit=1)["suspects"][0]["heuristic"] is True
    with pytest.raises(TypeError, match="agnet"):
        client.stats(agnet="x")


def test_rules_are_saved_tried_and_filtered_by(connect, server, fleet_ids):
    client, rule = connect(server.url), {"name": "look", "agent": "client-fleet", "tool": "pay", "only_after": "look"}
    assert client.check([rule], version="v1", agent="client-fleet")["breaching_runs"] == 0
    assert client.check([rule])["breaching_runs"] == 20
    try:
        assert client.set_rules([rule]) == client.rules() != []
        assert client.check()["breaching_runs"] == 20
        assert {run["id"] for run in client.runs(rule="look", flagged="breach")} == set(fleet_ids[1])
        with pytest.raises(ApiError):
            client.set_rules([{"max_steps": float("nan"), "never_tool": "pay"}])
    finally:
        client.set_rules([])


def test_parquet_holds_the_runs_or_their_steps(connect, server, fleet_ids, tmp_path):
    client, file = connect(server.url), tmp_path / "table.parquet"
    for table, rows in (("runs", 20), ("steps", 80)):
        file.write_bytes(client.export_parquet(table, agent="client-fleet", version="v1"))
        assert duckdb.connect().execute("SELECT count(*) FROM read_parquet(?)", [str(file)]).fetchone() == (rows,)
