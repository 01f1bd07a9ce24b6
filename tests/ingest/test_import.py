"""Files, as people really have them."""

import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

from agent_debugger.ingest.files.reader import FileReader
from agent_debugger.ingest.files.records import records
from agent_debugger.model.errors import Invalid
from tests.dialects.test_shapes import JUNK
from tests.traces import agent, chat, folder_of, new_run_id, says, span

CALL = {"id": "c1", "type": "function", "function": {"name": "tides", "arguments": '{"port": "Brest"}'}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "High tide? Grüße, 東京"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": '{"at": 6}'},
    {"role": "assistant", "content": "At six."},
]
TRANSCRIPTS = [
    {"task_id": 1, "reward": 1.0, "traj": MESSAGES},
    {"task_id": 2, "success": False, "messages": MESSAGES[:4]},
]
OTLP = [
    {
        "resourceSpans": [
            {"scopeSpans": [{"spans": [span(1, chat([says("user", "東京")]), traceId=f"{n:x>32}".replace("x", "e"))]}]}
        ]
    }
    for n in (1, 2)
]


def lines(values, **options):
    return "".join(json.dumps(value, ensure_ascii=False, **options) + "\n" for value in values)


def chunks_of(content):
    reader = FileReader(content, 1 << 26)
    items = [
        entry.item.SerializeToString() for batch in reader.batches() for run in batch.runs.values() for entry in run
    ]
    return items, reader.result


VARIANTS = {
    "an array": lambda values: json.dumps(values).encode(),
    "an indented array": lambda values: json.dumps(values, indent=2).encode(),
    "indented objects": lambda values: lines(values, indent=4).encode(),
    "gzip": lambda values: gzip.compress(lines(values).encode()),
    "a byte order mark": lambda values: lines(values).encode("utf-8-sig"),
    "two files with marks, joined": lambda values: b"".join(lines([value]).encode("utf-8-sig") for value in values),
    "UTF-16": lambda values: lines(values).encode("utf-16"),
    "UTF-16 with no mark": lambda values: lines(values).encode("utf-16-be"),
    "CRLF": lambda values: lines(values, indent=1).replace("\n", "\r\n").encode(),
    "CR": lambda values: lines(values).replace("\n", "\r").encode(),
    "blank lines": lambda values: ("\n\n" + lines(values).replace("\n", "\n \n\n")).encode(),
    "no last newline": lambda values: lines(values).strip().encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("values", [TRANSCRIPTS, OTLP], ids=["transcripts", "otlp"])
def test_how_a_file_was_saved_makes_no_difference(values, variant):
    items, result = chunks_of(VARIANTS[variant](values))
    assert (items, result) == chunks_of(lines(values).encode())
    assert len(result.run_ids) == 2 and not result.problems


def test_a_transcript(debugger):
    passed, failed = map(debugger.run, debugger.import_file(TRANSCRIPTS).run_ids)
    assert (passed.status, passed.outcome, failed.outcome, passed.metadata) == (
        "completed",
        "success",
        "failure",
        {"task_id": 1},
    )
    assert (passed.started_at, passed.duration_ms, passed.total_tokens, passed.output) == (None, None, None, "At six.")
    first, tool, last = debugger.steps(passed.id)
    assert [step.started_at for step in (first, tool, last)] == [None] * 3
    assert [(each.role, each.change) for each in debugger.context(last).messages] == [
        ("system", "kept"),
        ("user", "kept"),
        ("assistant", "new"),
        ("tool", "new"),
    ]
    for run in (passed, failed):
        tool = debugger.full(debugger.steps(run.id, "tool_call")[0])
        assert (tool.input, tool.output, tool.inferred) == ({"port": "Brest"}, {"at": 6}, True)


def test_importing_again_adds_nothing_but_equal_trials_in_one_file_are_two(debugger):
    trial = {"trial": "twice", "messages": MESSAGES}
    first = debugger.import_file([trial, trial]).run_ids
    stored = debugger.store.journal.sizes()
    assert debugger.import_file([trial, trial]).run_ids == first and len(set(first)) == 2
    assert debugger.store.journal.sizes() == stored


def test_a_long_transcript_is_stored_in_proportion_to_its_length():
    def size(turns):
        messages = [{"role": role, "content": f"turn {n}"} for n in range(turns) for role in ("user", "assistant")]
        return sum(map(len, chunks_of(json.dumps({"messages": messages}).encode())[0]))

    assert size(400) < 4.2 * size(100)


@pytest.mark.parametrize(
    "content",
    [
        MESSAGES,
        lines(MESSAGES).encode(),
        {"system": "Be brief.", "trajectory": [{"role": "user", "text": "Hi"}, {"role": "ai", "text": "At six."}]},
        {
            "conversations": [
                {"from": "system", "value": "S"},
                {"from": "human", "value": "Hi"},
                {"from": "gpt", "value": "At six."},
            ]
        },
    ],
)
def test_other_ways_to_write_a_chat(debugger, content):
    (run_id,) = debugger.import_file(content).run_ids
    context = debugger.context(debugger.steps(run_id, "llm_call")[-1])
    assert ([each.role for each in context.messages[:2]], debugger.run(run_id).output) == (
        ["system", "user"],
        "At six.",
    )


def test_an_action_log(debugger):
    actions = [
        {"at": "2026-03-01T12:00:05+01:00", "action": "read", "input": {"path": "a"}, "output": 2**70, "mode": "r"},
        {"at": 1772362800, "action": "move", "source": "a", "target": "b", "error": "denied"},
        {"at": "soon", "action": "stop"},
    ]
    (run_id,) = debugger.import_file(lines(actions).encode()).run_ids
    steps = list(map(debugger.full, debugger.steps(run_id)))
    assert [(step.name, step.input, step.output, step.error) for step in steps] == [
        ("read", {"path": "a", "mode": "r"}, 2**70, None),
        ("move", {"source": "a", "target": "b"}, None, "denied"),
        ("stop", None, None, None),
    ]
    assert [step.started_at and step.started_at.isoformat()[11:19] for step in steps] == ["11:00:05", "11:00:00", None]
    assert [step.duration_ms for step in steps] == [None] * 3


def test_the_python_sdks_console_output(debugger):
    printed, provider = io.StringIO(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=printed)))
    tracer = provider.get_tracer("test")
    with pytest.raises(ValueError), tracer.start_as_current_span("run", attributes=agent()) as root:
        tracer.start_span(
            "chat", attributes=chat(json.dumps(MESSAGES[:2]), "", (5, 1)) | {"gen_ai.output.messages": "Hi"}
        ).end()
        printed.write("[INFO] the application prints too\n")
        raise ValueError("gave up")
    imported = debugger.import_file(printed.getvalue().encode())
    run = debugger.run(*imported.run_ids)
    assert (run.id, run.error, run.total_tokens) == (f"{root.context.trace_id:032x}", "ValueError: gave up", 6)
    assert run.duration_ms == pytest.approx((root.end_time - root.start_time) / 1e6, abs=0.002)
    assert ["[INFO]" in problem.message for problem in imported.problems] == [True]


MODEL = {"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 7}
US = 1_790_000_000 * 10**6


def jaeger(trace):
    tags = [{"key": key, "value": value} for key, value in (MODEL | {"error": True}).items()]
    spans = [
        {
            "traceID": trace,
            "spanID": "1a",
            "operationName": "chat",
            "startTime": US,
            "duration": 1500,
            "tags": tags,
            "processID": "p",
        }
    ]
    return {"data": [{"spans": spans, "processes": {"p": {"serviceName": "shop"}}}]}


def tempo(trace):
    spans = [span(1, MODEL, lasts=0.0015, traceId=trace, status={"code": "STATUS_CODE_ERROR"}, kind="SPAN_KIND_CLIENT")]
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]}
    return {"batches": [{"resource": resource, "instrumentationLibrarySpans": [{"spans": spans}]}]}


def zipkin(trace):
    fields = {"name": "chat", "timestamp": US, "duration": 1500, "localEndpoint": {"serviceName": "shop"}}
    return [{"traceId": trace, "id": "1a", "tags": MODEL | {"otel.status_code": "ERROR"}} | fields]


def clickhouse(trace):
    fields = {
        "SpanName": "chat",
        "Timestamp": "2026-09-21 14:13:20.000000000",
        "Duration": 1_500_000,
        "ServiceName": "shop",
    }
    return {"TraceId": trace, "SpanId": "1a", "SpanAttributes": MODEL, "StatusCode": "Error"} | fields


def phoenix(trace):
    times = {"start_time": "2026-09-21T14:13:20Z", "end_time": "2026-09-21T14:13:20.0015Z"}
    fields = {
        "name": "chat",
        "span_kind": "LLM",
        "status_code": "ERROR",
        "attributes": {"llm": {"token_count": {"prompt": 7}}},
    }
    return {
        "data": [
            {"context": {"trace_id": trace, "span_id": "1a"}, "resource": {"service.name": "shop"}} | times | fields
        ]
    }


@pytest.mark.parametrize("export", [jaeger, tempo, zipkin, clickhouse, phoenix])
def test_other_tools_exports(debugger, export):
    trace = new_run_id()
    assert debugger.import_file(export(trace)).run_ids == [trace]
    run = debugger.run(trace)
    assert (run.service, run.status, run.input_tokens, run.duration_ms) == ("shop", "failed", 7, 1.5)


@pytest.mark.parametrize("framed", [False, True])
def test_protobuf_alone_joined_or_framed(debugger, framed):
    bodies = [file.read_bytes() for file in sorted(folder_of("otel-openai/pass").glob("*.pb"))]
    content = b"".join(len(body).to_bytes(4, "big") * framed + body for body in bodies)
    (run_id,) = debugger.import_file(content).run_ids
    assert debugger.run(run_id).total_tokens == 562


def test_protobuf_logs(debugger):
    files = sorted(folder_of("otel-openai-events/pass").glob("*.pb"))
    ((run_id,), same) = (debugger.import_file(file.read_bytes()).run_ids for file in files)
    assert same == [run_id] and debugger.context(debugger.steps(run_id, "llm_call")[0]).available


def test_a_bad_line_is_named_and_costs_only_itself():
    good = [json.dumps({"n": n, "messages": MESSAGES}).encode() for n in range(3)]
    latin = '{"messages": [{"role": "user", "content": "Grüße"}]}'.encode("latin-1")
    bad = [good[0][:60], b"Traceback", b'{"weather": 1}', b'{"messages": [1]}', latin, b'{"a":' + b"[" * 5000]
    _, result = chunks_of(b"\n".join([good[0], *bad[:3], good[1], *bad[3:], good[2]]))
    assert (len(result.run_ids), [problem.line for problem in result.problems]) == (3, [2, 3, 4, 6, 7, 8])
    for problem, cause in zip(
        result.problems, ["JSON", "Traceback", "weather", "role", "UTF-8", "nested"], strict=True
    ):
        assert cause in problem.message


def test_a_bad_object_in_an_indented_array_costs_only_itself():
    text = json.dumps([{"n": n, "messages": MESSAGES} for n in range(3)], indent=2).replace('"n": 1,', '"n": oops,')
    _, result = chunks_of(text.encode())
    (problem,) = result.problems
    assert len(result.run_ids) == 2 and "oops" in text.splitlines()[problem.line]


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.json", "{}")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no"),
        (b"name,value\n1,2\n", "Line 1"),
        (zipped(), "zip"),
        (gzip.compress(b"{}" * 999, mtime=0)[:-9], "gzip"),
        ((folder_of("otel-openai/pass") / "000.traces.pb").read_bytes()[:-9], "cut short"),
    ],
)
def test_a_file_that_gives_nothing_says_why(content, cause):
    with pytest.raises(Invalid, match=cause):
        chunks_of(content)


@given(
    st.lists(st.dictionaries(st.text(max_size=3), JUNK, max_size=3), max_size=4),
    st.sampled_from([None, 0, 2]),
    st.booleans(),
)
def test_records_are_found_however_they_are_laid_out(values, indent, as_array):
    text = json.dumps(values, indent=indent) if as_array else lines(values, indent=indent)
    assert [record.value for record in records(text)] == values


FIELDS = """
messages traj action at input trace_id span_id name attributes events links status start_time duration parent
spans processes batches resourceSpans data context body role tags resource reward model system tools"""


@given(
    st.dictionaries(st.sampled_from(FIELDS.split()), JUNK, max_size=6),
    st.sampled_from([{}, zipkin("1")[0], TRANSCRIPTS[0]]),
)
def test_any_object_is_imported_or_named_as_a_problem(fields, base):
    _, result = chunks_of(lines([base | fields, TRANSCRIPTS[1]]).encode())
    assert result.run_ids


@pytest.mark.parametrize(
    "others", [{"role": "admin"}, {"from": "a", "value": 5}, {"trace_id": "1", "id": "2", "name": "x"}]
)
def test_other_keys_never_change_what_a_line_is(debugger, others):
    actions = [{"at": 1, "action": "first"}, {"at": 2, "action": "second"} | others]
    (log,) = debugger.import_file(lines(actions).encode()).run_ids
    assert debugger.full(debugger.steps(log)[1]).input == others
    (chat_id,) = debugger.import_file({"messages": MESSAGES, "action": "refund"} | others).run_ids
    assert debugger.run(chat_id).llm_calls == 2


def test_very_many_bad_lines_still_cost_only_themselves():
    text = "".join("INFO noise\n{broken\n" + lines([zipkin(f"{n + 1:x}")[0]], indent=4) for n in range(250))
    _, result = chunks_of(text.encode())
    assert (len(result.run_ids), result.problem_count, len(result.problems)) == (250, 500, 100)


@pytest.mark.parametrize(
    "fields",
    [
        {"run_type": "llm", "inputs": {"messages": MESSAGES[:2]}, "outputs": {"choices": [{"message": MESSAGES[4]}]}},
        {"type": "GENERATION", "input": MESSAGES[:2], "output": MESSAGES[4]},
        {
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": MESSAGES[:2],
            "gen_ai.output.messages": MESSAGES[4:],
        },
    ],
)
def test_a_flat_spans_other_keys_are_kept_and_read(debugger, fields):
    (run_id,) = debugger.import_file({"trace_id": new_run_id(), "id": "1", "name": "call", "rare": 7} | fields).run_ids
    (step,) = debugger.steps(run_id, "llm_call")
    assert (len(debugger.context(step).messages), debugger.run(run_id).output) == (2, "At six.")
    assert debugger.full(step).metadata["rare"] == 7
