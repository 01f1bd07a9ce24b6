import pytest

from agent_debugger_exporter import Client
from tests.api.calls import detail, step
from tests.api.test_bad_requests import TEXTS, VALUES, check
from tests.server import eventually

PATH = "/api/annotations"


@pytest.fixture
def run_id(server):
    return server.record([step(step_id="first", name="look_up"), step(name="refund")])


def annotate(server, text="Look here.", **fields):
    return server.post(PATH, {"text": text} | fields)


def texts(server, query):
    return [each["text"] for each in server.get(f"{PATH}?{query}")["annotations"]]


def refusal(server, status, **fields):
    return detail(server.send("POST", PATH, fields), status)


def test_each_kind_is_listed_by_its_run_at_once(server, run_id):
    made = [
        annotate(server, run_id=run_id, kind="note", author=" qa "),
        annotate(server, None, step_id=server.steps(run_id)[1]["id"], kind="bookmark"),
        annotate(server, run_id=run_id, kind="comment"),
        annotate(server, None, run_id=run_id, value=0, name="helpful"),
        annotate(server, None, run_id=run_id, kind="score", value=True),
    ]
    assert server.get(f"{PATH}?run_id={run_id}") == {"annotations": made, "next_cursor": None}
    assert [each["kind"] for each in made] == ["note", "bookmark", "comment", "score", "score"]
    assert [each["value"] for each in made] == [None, None, None, 0, 1]
    assert [each["author"] for each in made[:2]] == ["qa", None]
    assert {each["run_id"] for each in made} == {run_id}
    assert made[4]["value"] is not True


def test_a_client_may_use_its_own_names(server):
    run_id = server.record([step(step_id=7)], run_id="nightly")
    step_id = server.steps(run_id)[0]["id"]
    for given in (7, "7", step_id, step_id[-16:]):
        assert annotate(server, run_id="nightly", step_id=given)["step_id"] == step_id
    assert len(texts(server, "run_id=nightly&step_id=7")) == len(texts(server, f"step_id={step_id}")) == 4


def test_a_session_is_there_as_soon_as_its_run_and_lists_its_runs_notes(server, run_id):
    member = server.record([step()], session_id="chat/1")
    on_session = annotate(server, "whole", session_id="chat/1")
    on_run = annotate(server, "part", session_id="chat/1", run_id=member)
    annotate(server, "elsewhere", run_id=run_id)
    assert (on_session["run_id"], on_run["session_id"]) == (None, None)
    assert texts(server, "session_id=chat/1") == ["whole", "part"]
    assert texts(server, f"session_id=chat/1&run_id={member}") == ["part"]
    assert texts(server, f"session_id=chat/1&run_id={run_id}") == []


def test_a_retry_adds_nothing_and_undoes_no_edit(server, run_id):
    first = annotate(server, run_id=run_id, id="retried")
    assert annotate(server, run_id=run_id, id="retried") == first == server.get(f"{PATH}/retried")
    assert "Another annotation" in refusal(server, 409, run_id=run_id, id="retried", text="Other.")
    edited = server.call("PATCH", f"{PATH}/retried", {"text": "Edited."})
    assert annotate(server, run_id=run_id, id="retried") == edited
    assert texts(server, f"run_id={run_id}") == ["Edited."]


def test_a_thread_from_its_start_to_its_deletion(server, run_id):
    first = annotate(server, "Why?", run_id=run_id, step_id="first", author="qa")
    reply = annotate(server, "Stale cache.", reply_to=first["id"], author="dev")
    nested = annotate(server, "Thanks.", reply_to=reply["id"], run_id=run_id)
    assert [(each["kind"], each["reply_to"], each["step_id"]) for each in (reply, nested)] == 2 * [
        ("comment", first["id"], first["step_id"])
    ]
    (thread,) = server.get(f"/api/threads?run_id={run_id}&open=true&q=stale")["threads"]
    assert (thread["annotation"], thread["reply_count"], thread["last_reply"]) == (first, 2, nested)
    assert (thread["agent"], thread["step"]["name"]) == ("test-agent", "look_up")

    assert first["id"] in detail(server.send("PATCH", f"{PATH}/{reply['id']}", {"resolved": True}), 400)
    resolved = server.call("PATCH", f"{PATH}/{first['id']}", {"resolved": True})
    assert resolved == first | {"resolved": True, "updated_at": resolved["updated_at"]} != first
    assert server.call("PATCH", f"{PATH}/{first['id']}", {"resolved": True}) == resolved
    assert [texts(server, f"run_id={run_id}&open={each}") for each in ("true", "false")] == [[], ["Why?"]]
    assert texts(server, f"run_id={run_id}&author=dev&kind=comment") == ["Stale cache."]

    assert server.send("DELETE", f"{PATH}/{first['id']}").status_code == 204
    assert texts(server, f"run_id={run_id}") == []
    assert "deleted" in refusal(server, 404, reply_to=first["id"], text="Late.")


def test_each_refusal_names_its_cause_and_stores_nothing(server, run_id):
    other_step = server.steps(server.record([step()]))[0]["id"]
    elsewhere = annotate(server, step_id=other_step)["id"]
    for status, cause, fields in [
        (400, "`run_id`", {"run_id": None}),
        (404, "no run 'nobody'", {"run_id": "nobody"}),
        (404, "session id 'nobody'", {"run_id": None, "session_id": "nobody"}),
        (400, "not in the session", {"session_id": "nobody"}),
        (404, "no step 'third'", {"step_id": "third"}),
        (400, "needs its `run_id`", {"run_id": None, "step_id": "first"}),
        (400, "belongs to the run", {"step_id": other_step}),
        (400, "note, bookmark, comment, score", {"kind": "idea"}),
        (400, "needs some `text`", {"text": " \n"}),
        (400, "100,000", {"text": "x" * 100_001}),
        (400, "`author`", {"author": "x" * 257}),
        (400, "needs a `value`", {"kind": "score"}),
        (400, "finite number, not 'NaN'", {"value": float("nan")}),
        (400, "finite number, not 'good'", {"value": "good"}),
        (400, "where its thread is", {"reply_to": elsewhere}),
        (400, "not a score", {"reply_to": elsewhere, "kind": "score", "value": 1}),
    ]:
        assert cause in refusal(server, status, **{"run_id": run_id, "text": "Look."} | fields)
    assert texts(server, f"run_id={run_id}") == []
    assert "author" in detail(server.send("PATCH", f"{PATH}/{elsewhere}", {"author": "other"}), 400)
    assert "`text`" in detail(server.send("PATCH", f"{PATH}/{elsewhere}", {"text": None}), 400)


def test_no_input_gets_a_5xx(server, run_id):
    valid = {"run_id": run_id, "text": "Look.", "value": 1}
    score = server.post(PATH, valid)
    for value in VALUES:
        for name in score:
            check(server.send("POST", PATH, valid | {name: value}), (name, value))
            check(server.send("PATCH", f"{PATH}/{score['id']}", {name: value}), (name, value))
        check(server.send("POST", PATH, {"session_id": value, "text": "Look."}), value)
    for path in (PATH, "/api/threads"):
        for name in ("run_id", "session_id", "step_id", "kind", "open", "author", "q", "limit", "cursor"):
            for text in TEXTS:
                check(server.http.get(path, params={"run_id": run_id, name: text}), (name, text))


def test_search_finds_annotations_until_they_change(server):
    def hits(query):
        return server.get(f"/api/search?q={query}")["hits"]

    def listed(plural, query):
        return [each["id"] for each in server.get(f"/api/{plural}?q={query}")[plural]]

    earlier = server.record([step()], session_id="trip", agent="planner")
    run_id = server.record([step(step_id="pack", name="pack", output="okapi")], session_id="trip")
    note = annotate(server, "The Zürich walrus_id is wrong", run_id=run_id, step_id="pack", author="qa")
    annotate(server, "A narwhal throughout", session_id="trip")

    (hit,) = hits('zurich "walrus id"')
    assert (hit["run_id"], hit["step_id"], hit["step_name"]) == (run_id, note["step_id"], "pack")
    assert hit["annotation"] == {name: note[name] for name in ("id", "kind", "author", "session_id", "created_at")}
    assert [part["text"] for part in hit["snippet_parts"] if part["match"]] == ["Zürich", "walrus_id"]
    assert hits("walrus&agent=planner") == hits("walrus&type=event") == []
    assert [hits(f"narwhal&agent={each}")[0]["run_id"] for each in ("", "planner")] == [run_id, earlier]
    assert hits("narwhal&agent=nobody") == []
    assert eventually(lambda: listed("runs", "walr* okapi")) == [run_id]
    assert (listed("runs", "narwhal"), listed("sessions", "narwhal")) == ([run_id, earlier], ["trip"])
    assert (texts(server, "q=WALRUS"), texts(server, "q=***")) == ([note["text"]], [])

    server.call("PATCH", f"{PATH}/{note['id']}", {"text": "A manatee"})
    assert (hits("walrus"), listed("runs", "walrus"), len(hits("manatee"))) == ([], [], 1)
    server.call("DELETE", f"{PATH}/{note['id']}")
    assert hits("manatee") == listed("runs", "manatee") == []


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_search_pages_run_from_annotations_on_to_steps(server, size):
    word = f"lemur{size}"
    run_id = server.record([step(output=f"{word} step {number}") for number in range(3)])
    eventually(lambda: len(server.get(f"/api/search?q={word}")["hits"]) == 3)
    notes = [annotate(server, word, run_id=run_id)["id"] for _ in range(3)]
    found, cursor = [], ""
    while cursor is not None:
        page = server.get(f"/api/search?q={word}&limit={size}&cursor={cursor}")
        assert 0 < len(page["hits"]) <= size
        found += [hit["annotation"]["id"] if hit["annotation"] else hit["step_id"] for hit in page["hits"]]
        cursor = page["next_cursor"]
    assert found == notes[::-1] + [each["id"] for each in reversed(server.steps(run_id))]


def test_the_client(server, run_id):
    with Client(server.url) as client:
        note = client.annotate("Why?", run_id=run_id, step_id="first", author="qa")
        reply = client.annotate("Because.", reply_to=note["id"])
        score = client.annotate(run_id=run_id, name="accuracy", value=0.0)
        assert list(client.annotations(run_id=run_id)) == [note, reply, score]
        assert list(client.annotations(run_id=run_id, order="desc", limit=1)) == [client.annotation(score["id"])]
        assert [each["last_reply"] for each in client.threads(run_id=run_id, open=True)] == [reply]
        resolved = client.update_annotation(note["id"], resolved=True)
        client.delete_annotation(score["id"])
        assert list(client.annotations(run_id=run_id, open=False)) == [resolved]
        assert list(client.annotations(run_id=run_id, kind="score")) == []
