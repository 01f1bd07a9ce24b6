"""json and otlp exports give the same runs elsewhere, and change nothing where they have been."""

import base64
import gzip
import json
from contextlib import closing

import pytest
import zstandard
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agent_debugger.ingest.files.importer import import_file
from agent_debugger.ingest.otlp import OtlpReceiver
from agent_debugger.ingest.writer import Writer
from agent_debugger.model.errors import Invalid, TooLarge
from agent_debugger.model.ids import run_id_for
from agent_debugger.model.native import RunEdit
from tests.dialects.test_coding_agents import send as send_records
from tests.export.exports import annotate, chat_of, exported, imported
from tests.server import CORPUS
from tests.traces import CASES, Debugger, agent, chat, log, new_run_id, says, span, tool

RELEASED = CORPUS.with_name("exports")


@pytest.fixture(scope="module", params=["json", "otlp"])
def format(request):
    return request.param


@pytest.fixture(scope="module")
def elsewhere(format, tmp_path_factory):
    other = Debugger(tmp_path_factory.mktemp(format))
    with closing(other.backend):
        yield other


def everything(debugger, run_id):
    run = debugger.run(run_id)
    steps = debugger.recordings.full_steps_as_json(run.id, 0, 500)
    return run, steps, debugger.store.annotations.of([run_id]), sorted(debugger.store.journal.chunk_ids(run_id))


def assert_travels(debugger, elsewhere, format, *run_ids):
    content, before = exported(debugger, format, *run_ids), [everything(debugger, each) for each in run_ids]
    for target in (elsewhere, elsewhere, debugger):
        result = imported(target, content)
        assert (result.run_ids, result.problems) == (list(run_ids), [])
    for target in (elsewhere, debugger):
        assert [everything(target, each) for each in run_ids] == before


@pytest.fixture(scope="module")
def corpus(debugger):
    run_ids = [run_id for case in CASES for run_id in debugger.send_case(case)["trace_ids"]]
    debugger.settle()
    return {run_id: everything(debugger, run_id) for run_id in run_ids}


def test_every_case_of_the_corpus(debugger, elsewhere, format, corpus):
    assert imported(elsewhere, exported(debugger, format, *corpus)).run_ids == list(corpus)
    elsewhere.settle()
    assert {run_id: everything(elsewhere, run_id) for run_id in corpus} == corpus


def test_a_native_run_with_all_that_can_happen_to_one(debugger, elsewhere, format):
    native = debugger.backend.native
    run_id = native.start_run(b'{"agent": "odd", "metadata": {"id": 123456789012345678901234567890}}')
    for value in ("NaN", "1" + "0" * 40, "599.0", '"\\ud800 \\u2028"', "[" * 198 + "]" * 198):
        native.add_step(f'{{"run_id": "{run_id}", "type": "tool_call", "name": "t", "output": {value}}}'.encode())
    with pytest.raises(Invalid):
        native.add_step(json.dumps({"run_id": run_id, "type": "dance"}).encode())
    native.note_on_run(run_id, "edit", RunEdit, b'{"name": "Renamed", "outcome": "failure"}')
    assert_travels(debugger, elsewhere, format, run_id)
    run = elsewhere.run(run_id)
    assert (run.status, run.name, run.warnings[0].code) == ("running", "Renamed", "step_not_valid")


def test_transcripts_and_runs_of_logs_alone(debugger, elsewhere, format):
    fields = {"session.id": format, "prompt.id": "p"}
    send_records(debugger, ("claude_code.user_prompt", 1, fields), ("claude_code.api_request", 2, fields))
    assert_travels(debugger, elsewhere, format, run_id_for(f"logs/{format}/p"), chat_of(debugger, 3))


def test_copies_stay_copies(debugger, elsewhere, format):
    run_id = debugger.send(span(1, agent(**{"agent_debugger.pending": True})), span(2, tool("first"), parent=1))
    debugger.send(span(1, agent()), span(2, tool("second"), parent=1), span(3, chat(), parent=1), run_id=run_id)
    said = log(3, "retrying", "Again")
    debugger.send_logs(said, said, run_id=run_id)
    debugger.send_logs(said, run_id=run_id)
    assert_travels(debugger, elsewhere, format, run_id)
    assert len(elsewhere.full(elsewhere.steps(run_id, "llm_call")[0]).span.events) == 2


def test_fields_of_a_later_otlp(debugger, elsewhere, format):
    request, run_id = ExportTraceServiceRequest(), new_run_id()
    sent = request.resource_spans.add().scope_spans.add().spans.add(trace_id=bytes.fromhex(run_id), span_id=b"12345678")
    sent.MergeFromString(b"\xf8\x07\x01")
    debugger.backend.otlp.receive("traces", "protobuf", request.SerializeToString())
    assert_travels(debugger, elsewhere, format, run_id)


def test_a_session_brings_its_threads_and_undoes_no_later_edit(debugger, elsewhere, format):
    session = f"visit/{format}"
    run_ids = [debugger.record({"type": "event", "name": "work"}, session_id=session) for _ in range(2)]
    debugger.settle()
    first = annotate(debugger, step_id=debugger.steps(run_ids[0])[0].id, text="Why?", author="Reviewer")
    annotate(debugger, reply_to=first.id, text="Because.")
    annotate(debugger, session_id=session, value=0.5)
    content, written = exported(debugger, format, session=session), debugger.store.annotations.of(run_ids, [session])
    assert imported(elsewhere, content).run_ids == run_ids
    assert elsewhere.store.annotations.of(run_ids, [session]) == written and len(written) == 3
    elsewhere.backend.review.edit(first.id, {"text": "Settled."})
    imported(elsewhere, content)
    assert elsewhere.backend.review.get(first.id).text == "Settled."


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"),
        lambda content: content.decode().encode("utf-16"),
        lambda content: json.dumps(json.loads(content), indent="\t", sort_keys=True).encode(),
        lambda content: content + content,
    ],
)
def test_however_it_was_saved(debugger, elsewhere, format, saved):
    run_id = debugger.send(span(1, chat([says("user", "Grüße\r\n🙂")], says("assistant", "Hallo"))))
    assert imported(elsewhere, saved(exported(debugger, format, run_id))).problems == []
    assert everything(elsewhere, run_id) == everything(debugger, run_id)


def test_the_released_version_still_imports(elsewhere, format):
    (run_id,) = imported(elsewhere, (RELEASED / f"1.{format}").read_bytes()).run_ids
    run, steps, annotations, _ = everything(elsewhere, run_id)
    assert (run.name, run.status, run.duration_ms) == ("Sample", "completed", 2.979)
    assert [json.loads(bytes(step))["output"] for step in steps] == [599.0]
    assert [each.text for each in annotations] == ["Why?", "Because."]


def test_otlp_is_a_request_that_any_receiver_takes(debugger, tmp_path):
    run_id = debugger.send_case("otel-openai-logs/fail")["trace_ids"][0]
    content = exported(debugger, "otlp", run_id)
    parsed = ParseDict(json.loads(content), ExportTraceServiceRequest(), ignore_unknown_fields=True)
    first = json.loads(content)["resourceSpans"][0]["scopeSpans"][0]["spans"][0]
    assert parsed.resource_spans and first["traceId"] == run_id and isinstance(first["kind"], int)
    with closing((other := Debugger(tmp_path)).backend):
        for signal in ("traces", "logs"):
            assert not other.backend.otlp.receive(signal, "json", content).reasons
        assert everything(other, run_id)[1] == everything(debugger, run_id)[1]


def test_what_is_wrong_with_a_file_is_named_and_costs_only_itself(debugger):
    run_id = debugger.record({"type": "event", "name": "work"})
    whole = json.loads(exported(debugger, "json", run_id))

    def problems(**changes):
        return " ".join(each.message for each in imported(debugger, json.dumps(whole | changes).encode()).problems)

    first = whole["record"][0]
    for bad in (None, {}, first | {"data": "AAAA"}, first | {"data": None, "signal": 3}, first | {"received_at": "0"}):
        assert "record is damaged" in problems(record=[bad, first])
    assert "annotation is not valid" in problems(annotations=[{"id": 1}])
    times = {"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-01-01T00:00:00Z"}
    stray = {"id": "a", "kind": "bookmark", "run_id": new_run_id()} | times
    assert "2 of its annotations" in problems(annotations=[stray, stray | {"run_id": run_id, "reply_to": "gone"}])
    with pytest.raises(Invalid, match="version 2, from a later"):
        problems(version=2)
    with pytest.raises(TooLarge):
        problems(record=[first | {"data": base64.b64encode(zstandard.compress(bytes(1 << 27))).decode()}])
    with pytest.raises(Invalid, match="is a recording"):
        imported(debugger, exported(debugger, "html", run_id))


def test_an_export_is_held_to_the_limit_on_spans(debugger, elsewhere, format):
    run_id = new_run_id()
    for number in range(2, 6):
        debugger.send(span(number, tool("t"), parent=1), run_id=run_id)
    journal = elsewhere.store.journal
    strict = OtlpReceiver(journal, Writer(journal, elsewhere.backend.follower.wake), max_spans_per_run=2)
    result = import_file(exported(debugger, format, run_id), 1 << 20, strict.record_imported)
    assert elsewhere.run(run_id).step_count == 2 and "may have 2 spans" in result.problems[0].message
