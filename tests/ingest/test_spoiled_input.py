"""Properties of the importers and of native bodies: what is spoiled is refused or read, and costs only itself."""

import gzip
import json
from contextlib import suppress
from datetime import datetime, timedelta, timezone

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.ingest.files.otlp_parts import nanoseconds
from agent_debugger.model.errors import Invalid, Refusal
from agent_debugger.model.json_values import dumps
from agent_debugger.model.native import RunCompletion, RunFailure
from tests.api.sound_requests import BOOKING, HI, TOOL_STEP, model_step
from tests.awkward import spoiled
from tests.ingest import test_import as formats
from tests.ingest.test_import import TRANSCRIPTS, chunks_of, lines
from tests.server import CORPUS
from tests.traces import folder_of

RANDOM = st.randoms(use_true_random=True)
TRACE, AT = "ab" * 16, "2026-09-21T14:13:20Z"
FLAT = {"trace_id": TRACE, "id": "1a", "name": "chat", "start_time": AT}
FORMATS = {
    "jaeger": formats.jaeger(TRACE),
    "tempo": formats.tempo(TRACE),
    "zipkin": formats.zipkin(TRACE)[0],
    "clickhouse": formats.clickhouse(TRACE),
    "phoenix": formats.phoenix(TRACE),
    "console": FLAT | {"events": [{"name": "exception", "timestamp": AT}], "links": [{"context": FLAT}], "end": [1, 2]},
    "log": {"trace_id": TRACE, "span_id": "1a", "timestamp": AT, "body": {"content": "Hi"}, "attributes": {"a": 1}},
    "langsmith": FLAT | {"run_type": "llm", "inputs": {"messages": HI}, "outputs": BOOKING, "prompt_tokens": 7},
    "langfuse": FLAT | {"type": "GENERATION", "input": HI, "output": BOOKING, "model": "m", "usage": {"input": 7}},
    "transcript": TRANSCRIPTS[0],
    "action": {"at": AT, "action": "book", "input": {"seat": 1}, "output": "Done", "error": None, "duration_ms": 1},
    **{path.name: json.loads(path.read_text()) for path in sorted(CORPUS.with_name("exports").iterdir())},
}
FORMATS["1.json"] |= {"runs": [], "steps": []}  # Most of the file, and never read.
NEIGHBOUR = {"messages": [{"role": "user", "content": "Am I still here?"}]}


def check_readable(debugger, run_ids):
    for run_id in run_ids:
        steps = [debugger.full(step) for step in debugger.steps(run_id)]
        notices = [notice for each in (debugger.run(run_id), *steps) for notice in each.warnings]
        assert "unreadable" not in [notice.code for notice in notices]
        json.loads(dumps(steps), parse_constant=pytest.fail)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=20)
@given(random=RANDOM)
def test_a_record_with_any_value_anywhere_costs_the_next_line_nothing(name, random):
    expected, _ = chunks_of(lines([NEIGHBOUR]).encode())
    items, _ = chunks_of(f"{json.dumps(spoiled(FORMATS[name], random))}\n{lines([NEIGHBOUR])}".encode())
    assert set(expected) <= set(items)


@settings(max_examples=3)
@given(random=RANDOM)
def test_what_is_imported_of_spoiled_records_can_be_read(debugger, random):
    text = "\n".join(json.dumps(spoiled(each, random)) for each in FORMATS.values())
    imported = debugger.import_file(text.replace(TRACE, random.randbytes(16).hex()).encode())
    check_readable(debugger, debugger.recordings.existing(imported.run_ids))


@given(
    texts=st.lists(st.text(max_size=8), min_size=1, max_size=3),
    encoding=st.sampled_from(["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    indent=st.sampled_from([None, 0, 2, "\t"]),
    pack=st.sampled_from([bytes, gzip.compress, zstandard.compress]),
)
@settings(max_examples=50)
def test_any_text_is_the_same_however_it_was_saved(texts, encoding, newline, indent, pack):
    values = [{"messages": [{"role": "user", "content": text}]} for text in texts]
    saved = pack(lines(values, indent=indent).replace("\n", newline).encode(encoding))
    assert chunks_of(saved) == chunks_of("\n".join(map(json.dumps, values)).encode())


@settings(max_examples=50)
@given(data=st.data(), indent=st.sampled_from([None, 2]))
def test_a_file_that_is_cut_anywhere_keeps_its_whole_records_and_names_the_cut(data, indent):
    first, second = (lines([each], indent=indent).encode() for each in TRANSCRIPTS[::-1])
    items, result = chunks_of(first + second[: data.draw(st.integers(1, len(second) - 2))])
    assert set(chunks_of(first)[0]) <= set(items) and result.problems[0].line == first.count(b"\n") + 1


TEXT = lines(FORMATS[name] for name in ("zipkin", "action", "1.json"))
FILES = [TEXT.encode(), TEXT.encode("utf-16"), (folder_of("otel-openai/pass") / "000.traces.pb").read_bytes()]


@given(content=st.sampled_from(FILES), random=RANDOM)
def test_mangled_bytes_are_imported_or_refused_in_words(content, random):
    at = random.randrange(random.choice([8, len(content)]))
    try:
        _, result = chunks_of(
            content[:at] + random.randbytes(random.randrange(4)) + content[at + random.randrange(4) :]
        )
    except Invalid as refusal:
        assert str(refusal).encode()
    else:
        assert result.run_ids and dumps(result)


# From 1973 to 2106. Later, a float of nanoseconds is coarser than a microsecond.
@given(st.integers(10**8, 2**32), st.integers(-23, 23))
def test_a_time_is_the_same_in_every_unit_and_zone(seconds, hours):
    zoned = datetime.fromtimestamp(seconds, timezone(timedelta(hours=hours))).isoformat()
    numbers = [seconds * 1000**power for power in range(4)]
    forms = [zoned, zoned.replace("T", " "), [seconds, 0], float(seconds), *numbers, *map(str, numbers)]
    assert {nanoseconds(form) for form in forms} == {seconds * 10**9}


NATIVE_RUN = {"agent": "a", "name": "n", "session_id": "s", "tags": ["t"], "metadata": {"k": 1}, "started_at": AT}
NATIVE_STEPS = [
    model_step(HI, BOOKING) | {"step_id": "1", "reasoning": "Why", "confidence": 1, "alternatives": [{"a": 1}]},
    TOOL_STEP | {"parent_id": "1", "error": {"message": "No"}, "caused_by": ["1"], "reads": ["seat:1"]},
]
NATIVE_ENDS = [
    ("complete", RunCompletion, {"total_tokens": 1, "duration_ms": 1, "output": "Done", "outcome": "success"}),
    ("fail", RunFailure, {"error": {"type": "Bad", "message": "No"}, "duration_ms": 1}),
]


@settings(max_examples=8)
@given(random=RANDOM)
def test_a_native_body_with_any_value_anywhere_is_refused_or_can_be_read(debugger, random):
    native, accepted = debugger.backend.native, set()
    try:
        run_id = native.start_run(json.dumps(spoiled(NATIVE_RUN, random)).encode())
    except Invalid:
        run_id = native.start_run(json.dumps(NATIVE_RUN).encode())
    for step in NATIVE_STEPS * 3:
        with suppress(Refusal):
            accepted.add(native.add_step(json.dumps(spoiled(step, random) | {"run_id": run_id}).encode()))
    kind, shape, body = random.choice(NATIVE_ENDS)
    with suppress(Refusal):
        native.note_on_run(run_id, kind, shape, json.dumps(spoiled(body, random)).encode())
    check_readable(debugger, [run_id])
    assert {step.id for step in debugger.steps(run_id)} == accepted
