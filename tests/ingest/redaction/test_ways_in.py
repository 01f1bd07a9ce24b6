"""Whichever way a value comes in, and in whichever field, it never reaches the disk."""

import json
from contextlib import closing

import pytest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue

from agent_debugger.debug.lineage.values import lineage_of
from agent_debugger.ingest.chunks import cut, unpacked
from agent_debugger.ingest.files.reader import FileReader
from agent_debugger.ingest.signals import LAYOUTS
from agent_debugger.model.native import RunFailure
from agent_debugger.model.runs import RunFilter
from tests.api.calls import detail, step
from tests.api.otlp import attribute, new_id, over_grpc, request
from tests.api.otlp import span as proto_span
from tests.export.exports import annotate, exported
from tests.scripted_model import ScriptedModel, calling, completion
from tests.server import CORPUS, eventually
from tests.whatif.forks.forking import Forker, scripted_run

MARK = b"zebrafinch"
EMAIL = "zebrafinch@example.org"


def stored(debugger):
    """Every file, and every chunk as it reads once opened."""
    debugger.settle()
    journal = debugger.store.journal
    chunks = [chunk for run_id in journal.sizes() for chunk in journal.chunks(run_id, journal.chunk_ids(run_id))]
    files = [file for file in debugger.backend.config.data_dir.rglob("*") if file.is_file()]
    return b"".join([unpacked(chunk).SerializeToString() for chunk in chunks] + [file.read_bytes() for file in files])


def fill(message, depth=0):
    """Puts the address into every field that can hold it, whatever fields this version of OTLP has."""
    if isinstance(message, KeyValue | AnyValue):
        value = message.value if isinstance(message, KeyValue) else message
        items = [{"string_value": EMAIL}, {"bytes_value": b"\xff " + EMAIL.encode()}, {"int_value": 4111111111111111}]
        value.kvlist_value.values.add(key=EMAIL, value={"array_value": {"values": items}})
        if isinstance(message, KeyValue):
            message.key = f"agent_debugger.metadata.{EMAIL}"
        return
    for field in message.DESCRIPTOR.fields:
        held = getattr(message, field.name)
        if field.type == field.TYPE_MESSAGE:
            fill(held.add() if field.is_repeated else held)
        elif field.type == field.TYPE_STRING:
            held.append(EMAIL) if field.is_repeated else setattr(message, field.name, EMAIL)
        elif field.type == field.TYPE_BYTES:
            setattr(message, field.name, b"\1" * (16 if field.name == "trace_id" else 8))


@pytest.mark.parametrize("signal", LAYOUTS)
def test_every_field_of_otlp(debugger, signal):
    fill(data := LAYOUTS[signal].message())
    ((_, _, (item,)),) = LAYOUTS[signal].groups(data)
    item.MergeFromString(b"\xfa\x3f\x0a" + MARK)  # A field of some later version.
    assert debugger.backend.otlp.receive(signal, "protobuf", data.SerializeToString()).kept == 1
    content = stored(debugger)
    assert (MARK in content, b"[email:" in content, b"[card:" in content) == (False, True, True)

    debugger.backend.change_settings({"redact": None})
    debugger.backend.otlp.receive(signal, "protobuf", data.SerializeToString())
    assert MARK in stored(debugger)


def test_a_map_in_otlp_names_its_value_in_another_field(debugger):
    fill(data := LAYOUTS["traces"].message())
    ((_, _, (item,)),) = LAYOUTS["traces"].groups(data)
    for name, value in [("DB_PASSWORD", MARK.decode()), ("MODE", "unhurried")]:
        pairs = item.attributes.add(key=f"setting {len(item.attributes)}").value.kvlist_value.values
        pairs.add(key="name", value={"string_value": name})
        pairs.add(key="value", value={"string_value": value})
    debugger.backend.otlp.receive("traces", "protobuf", data.SerializeToString())
    content = stored(debugger)
    assert (MARK in content, b"DB_PASSWORD" in content, b"unhurried" in content) == (False, True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_native_run_is_redacted_and_holds_together(debugger, encoding):
    native = debugger.backend.native

    def body(**fields):
        return json.dumps(fields).encode(encoding)

    helper = native.start_run(body(agent="helper", run_id=f"for {EMAIL}"))
    run_id = native.start_run(body(agent=EMAIL, run_id=EMAIL, user_id=EMAIL, session_id=EMAIL, tags=[EMAIL]))
    first = native.add_step(body(**step(EMAIL, EMAIL, step_id=EMAIL, input={EMAIL: float("nan")}, usage=EMAIL)))
    links = {"parent_id": EMAIL, "caused_by": [EMAIL], "metadata": {"run_id": f"for {EMAIL}"}}
    native.add_step(body(**step(EMAIL, type="sub_agent", output=json.dumps([EMAIL]), **links)))
    native.note_on_run(EMAIL, "fail", RunFailure, body(error={"to": EMAIL}))

    run, placeholder = debugger.run(run_id), debugger.backend.redaction.text(EMAIL)
    assert (run.status, run.warnings) == ("failed", [])
    assert {run.agent, run.user_id, run.session_id, *run.tags} == {placeholder}
    second = debugger.full(debugger.steps(run_id)[1])
    assert (second.parent_id, second.caused_by, second.linked_run_id) == (first, [first], helper)
    assert annotate(debugger, session_id=EMAIL, text=EMAIL, name=EMAIL).session_id == placeholder
    assert MARK not in stored(debugger)


def test_a_broad_pattern_spares_what_a_run_is_measured_by(debugger):
    debugger.backend.change_settings({"redact": [r"\d{3}", "call"]})
    fields = {"type": "llm_call", "input_tokens": 12345, "duration_ms": 67890, "started_at": "2026-03-01T12:00:00Z"}
    run_id = debugger.record(step(output={"order": 12345}, **fields))
    (only,) = debugger.steps(run_id)
    assert (only.type, only.input_tokens, only.duration_ms, only.started_at.year) == ("llm_call", 12345, 67890, 2026)
    assert debugger.full(only).output == {"order": debugger.backend.redaction.text("12345")}


def test_the_corpus_has_nothing_to_redact_and_keeps_its_bytes(debugger):
    batches = (
        batch for file in CORPUS.glob("*/*/[0-9]*") for batch in FileReader(file.read_bytes(), 1 << 26).batches()
    )
    chunks = [chunk for batch in batches for chunk in cut(batch.layout, batch.runs)]
    assert len(chunks) > 20
    assert debugger.backend.redaction.chunks(chunks) == chunks


def test_a_retry_and_an_import_are_stored_once(debugger):
    run_id = new_id()
    sent = request(proto_span(run_id, attributes=[attribute("to", EMAIL)]))
    for _ in range(2):
        debugger.backend.otlp.receive("traces", "protobuf", sent)
    debugger.import_file(exported(debugger, "json", run_id))
    assert len(debugger.store.journal.chunk_ids(run_id)) == 1


def test_diff_and_lineage_follow_placeholders(debugger):
    a, again, b = (
        scripted_run(debugger, [("find", {}, {"email": EMAIL})], [("mail", {"to": to}, "sent")], "Done.")
        for to in (EMAIL, EMAIL, "other@example.org")
    )
    assert debugger.diff(a, again).first_divergence is None
    (change,) = debugger.diff(a, b).first_divergence.changes
    assert (change.a, change.b) == tuple(map(debugger.backend.redaction.text, (EMAIL, "other@example.org")))
    find, mail = debugger.steps(a, "tool_call")
    story, scene = debugger.backend.timelines.scene(mail.id)
    assert find.id in repr(lineage_of(story, scene, list, None))


def test_a_fork_is_redacted_and_still_goes_on_after_a_pause(debugger):
    with closing(ScriptedModel()) as model:
        debugger.backend.change_settings({"model_url": model.url})
        replies = iter([calling(("mail", {"to": EMAIL})), completion(f"Wrote to {EMAIL}.")])
        model.answer_by(lambda _: next(replies))
        forker = Forker(debugger)
        call = forker.call(scripted_run(debugger, [("get", {}, "one")], "Done."), 0)
        fork = forker.fork(call, {"system": f"Write to {EMAIL}."}, check={"text_present": EMAIL})
        assert fork.status == "needs_tool_result"
        fork = forker.supply(fork, result=EMAIL)
    assert (fork.status, debugger.run(fork.run_ids[0]).output[:16]) == ("done", "Wrote to [email:")
    assert MARK not in stored(debugger)


def test_an_id_is_known_under_earlier_settings(debugger):
    debugger.backend.change_settings({"redact": [r"(?P<bird>zebra\w+)"]})
    run_id = debugger.record(step(), user_id=EMAIL)
    debugger.backend.change_settings({"redact": []})
    assert debugger.run(run_id).user_id in debugger.backend.redaction.forms_of(EMAIL) - {EMAIL}
    assert debugger.store.runs.ids(RunFilter(user_id=EMAIL)) == []


def test_through_a_server(new_server):
    server = new_server().start()
    before = server.record([step(output="Ask earlier@example.org")])
    note = server.post("/api/annotations", {"run_id": before, "text": "See earlier@example.org"})
    file = server.get(f"/api/runs/{before}/export")
    eventually(lambda: server.get("/api/runs")["runs"])

    preview = "/api/settings/redaction/preview"
    (found,) = server.post(preview, {"redact": ["email"]})["found"]
    assert found == {"kind": "email", "count": 1, "examples": [{"value": "earlier@example.org", "run_id": before}]}
    placeholder = server.post(preview, {"redact": ["email"], "text": EMAIL})["text"]
    assert "missing )" in detail(server.send("POST", preview, {"redact": ["(a"]}), 400)
    assert server.get("/api/settings")["redact"] == []

    server.call("PATCH", "/api/settings", {"redact": ["email"]})
    server.call("DELETE", f"/api/runs/{before}")
    server.post("/api/import", json.dumps(file).encode())
    assert "earlier@" not in server.send("GET", f"/api/runs/{before}/export").text
    assert EMAIL not in server.call("PATCH", f"/api/annotations/{note['id']}", {"text": EMAIL})["text"]
    assert server.call("PATCH", f"/api/runs/{before}", {"name": EMAIL})["name"] == placeholder
    server.send("POST", "/api/ingest/step", step(EMAIL))
    server.get(f"/api/search?q={EMAIL}")
    assert MARK not in (server.send("GET", "/api/audit").content + server.send("GET", "/api/health/ingest").content)

    server.kill()
    server.start()
    over_grpc(server, request(proto_span(run_id := new_id(), EMAIL)))
    assert server.run(run_id)["name"] == placeholder
    asked = [{"role": "user", "content": f"I am {EMAIL}"}]
    run_id = server.record([step(type="llm_call", input=asked, output="Hello.")])
    answer = server.post(f"/api/runs/{run_id}/llm/v1/chat/completions", {"model": "work", "messages": asked})
    assert answer["choices"][0]["message"]["content"] == "Hello."
    with closing(ScriptedModel()) as model:
        model.script = lambda _: f"It wrote to {EMAIL}."
        server.call("PATCH", "/api/settings", {"model_url": model.url, "model_name": "any"})
        assert f"It wrote to {placeholder}." in str(server.post(f"/api/runs/{run_id}/narration", {}))
    assert not any(MARK in file.read_bytes() for file in server.folder.rglob("*") if file.is_file())
