"""The routes for sessions, state, causes, lineage and entities, on both clients."""

import secrets
from datetime import datetime

import pytest

from tests.server import eventually


def test_a_session_is_read_at_every_level(connect, server):
    client, session_id = connect(server.url), f"chat/{secrets.token_hex(4)}"
    run_id = client.start_run("shop", session_id=session_id, prompt_version=session_id, metadata={"purpose": "Sell"})
    tent = {"op": "upsert", "id": "tent/1", "label": "59.9"}
    find = client.add_step(run_id, "tool_call", "find", output={"total": 59.9}, confidence=0.5, changes=[tent])
    pay = client.add_step(run_id, "tool_call", "pay", input={"amount": 59.9}, state={"paid": True}, caused_by=[find])
    client.complete_run(run_id, output="Paid.")

    (listed,) = eventually(lambda: list(client.sessions(prompt_version=session_id)))
    assert listed == client.session(session_id)
    assert [step["id"] for step in client.session_steps(session_id)] == [find, pay]
    assert client.start_replay(session_id=session_id)["total_steps"] == 2
    assert client.overview(run_id)["purpose"] == client.overview(session_id=session_id)["purpose"] == "Sell"
    assert [each["confidence"] for each in client.decisions(run_id)] == [0.5]
    assert [turn["text"] for turn in client.dialogue(session_id=session_id)] == ["Paid."]
    assert client.entities(run_id)["entities"] == [client.entity("tent/1", run_id)["entity"]]
    assert (
        client.state(pay)["state"] == client.state_at(datetime.now(), session_id=session_id)["state"] == {"paid": True}
    )
    assert client.causes(pay)["caused_by"][0]["step_id"] == find
    assert client.lineage(pay)["values"][0]["source"]["step_id"] == find
    assert client.lineage(pay, "nowhere")["values"][0]["source"] is None
    with pytest.raises(TypeError, match="either"):
        client.overview()
