"""A run depends on what was sent, never on when, how often or in which batches."""

import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.index import follower
from agent_debugger.index.live_run import LiveRun
from agent_debugger.ingest.chunks import by_run, cut
from agent_debugger.ingest.otlp_json import decode_json
from agent_debugger.ingest.otlp_protobuf import decode_protobuf
from agent_debugger.ingest.signals import LAYOUTS, Rejections
from agent_debugger.model.json_values import dumps
from tests.server import eventually
from tests.traces import FAILING_CASES, Debugger, agent, answers, asks, chat, folder_of, new_run_id, span, tool


def everything(debugger, run_id, former_id=""):
    """All that can be read of a run, without its id."""
    run = debugger.run(run_id)
    steps = list(map(debugger.recordings.payloads(run_id).full_step, debugger.store.runs.step_rows(run_id)))
    assert len(steps) == run.step_count
    contexts = [debugger.context(step) for step in steps if step.type == "llm_call"]
    whole = [replace(run, received_at=None, session_id=None), steps]
    text = dumps([whole, [[message.parts for message in each.messages] for each in contexts]])
    return text.replace(run_id.encode(), b"").replace(former_id.encode(), b"")


def entries_of(case, run_id):
    entries = []
    for file in sorted(folder_of(case).glob("[0-9]*")):
        _, signal, encoding = file.name.split(".")
        layout, decode = LAYOUTS[signal], decode_protobuf if encoding == "pb" else decode_json
        data = decode(layout, file.read_bytes(), Rejections())
        entries += [(layout, entry) for entry in by_run(layout, data, Rejections()).get(run_id, [])]
    return entries


@pytest.mark.parametrize("case", FAILING_CASES)
def test_order_batching_and_resends_never_change_a_real_run(debugger, case):
    original = debugger.send_case(case)["trace_ids"][0]
    chance, run_id = random.Random(case), new_run_id()
    entries = entries_of(case, original)
    entries += chance.sample(entries, len(entries) // 3)
    chance.shuffle(entries)
    while entries:
        size = chance.randint(1, 6)
        batch, entries = entries[:size], entries[size:]
        for layout in LAYOUTS.values():
            once_each = {id(entry): entry for kind, entry in batch if kind is layout}
            debugger.store.journal.append(cut(layout, {run_id: list(once_each.values())}))
        if chance.random() < 0.5:
            debugger.backend.follower.catch_up(run_id)
    assert everything(debugger, run_id, original) == everything(debugger, original)


CALL_IDS = st.sampled_from(["c1", "c2", None])
ATTRIBUTES = st.one_of(
    st.none(),
    st.builds(agent, st.sampled_from("ab")),
    st.builds(lambda call_id: tool("t", call_id=call_id), CALL_IDS),
    st.builds(lambda read, asked: chat([answers(read, "r")], asks((asked, "t", {})), (5, 1)), CALL_IDS, CALL_IDS),
)
SHAPES = st.lists(
    st.tuples(ATTRIBUTES, st.integers(0, 9), st.integers(0, 4), st.sampled_from("xy")), min_size=1, max_size=8
)


@settings(max_examples=60)
@given(SHAPES, st.randoms(use_true_random=False))
def test_any_tangle_of_spans_gives_one_sound_run(debugger, shapes, chance):
    spans = [span(n, fields, parent, at, scope=scope) for n, (fields, parent, at, scope) in enumerate(shapes, 1)]
    at_once, in_pieces = debugger.send(*spans), new_run_id()
    chance.shuffle(spans)
    for half in (spans[::2], spans[1::2]):
        debugger.send(*half, run_id=in_pieces)
        debugger.run(in_pieces)
    assert everything(debugger, in_pieces) == everything(debugger, at_once)

    steps = debugger.steps(at_once)
    index_of = {step.id: step.index for step in steps}
    assert sum(not step.inferred for step in steps) == len(spans)
    assert all(index_of[step.parent_id] < step.index for step in steps if step.parent_id)
    assert (debugger.run(at_once).total_tokens or 0) == 6 * debugger.run(at_once).llm_calls


def lose_derived_files(directory, _):
    (directory / "runs.duckdb").unlink()
    shutil.rmtree(directory / "search")


def change_reader(_, monkeypatch):
    monkeypatch.setattr(follower, "READER_VERSION", "next")


@pytest.mark.parametrize("mishap", [lose_derived_files, change_reader])
def test_everything_derived_is_rebuilt_from_the_record(tmp_path, monkeypatch, mishap):
    def read(debugger):
        debugger.settle()
        return (
            [everything(debugger, run_id) for run_id in run_ids],
            debugger.search("delivered"),
            debugger.search("kayak"),
        )

    before = Debugger(tmp_path)
    with closing(before.backend):
        run_ids = [
            before.send_case("otel-openai/fail")["trace_ids"][0],
            before.record({"type": "event", "name": "kayak"}),
        ]
        expected = read(before)
    mishap(tmp_path, monkeypatch)
    after = Debugger(tmp_path)
    with closing(after.backend):
        assert read(after) == expected and all(expected)


def test_a_damaged_chunk_costs_only_its_own_spans(tmp_path):
    before = Debugger(tmp_path)
    with closing(before.backend):
        run_id = before.send(span(1, agent()))
        before.send(span(2, chat(), 1), run_id=run_id)
    with closing(sqlite3.connect(tmp_path / "record.sqlite")) as record, record:
        record.execute("UPDATE chunks SET data = substr(data, 1, 40) WHERE rowid = 2")
    lose_derived_files(tmp_path, None)
    after = Debugger(tmp_path)
    with closing(after.backend):
        run = after.run(run_id)
        assert (run.step_count, [each.code for each in run.warnings]) == (1, ["record_damaged"])


@pytest.mark.parametrize("restart", [False, True])
def test_a_run_whose_assembly_was_put_off_is_whole_when_read(tmp_path, monkeypatch, restart):
    monkeypatch.setattr(LiveRun, "is_due", False)
    debugger = Debugger(tmp_path)
    run_id = debugger.send(span(2, tool("t", result="kayak"), 1))
    debugger.send(span(1, agent()), run_id=run_id)
    journal = debugger.store.journal
    eventually(lambda: not journal.backlog().spans)
    assert (debugger.store.runs.get([run_id]), journal.background_count()) == ({}, 1)
    if restart:
        debugger.backend.close()
        debugger = Debugger(tmp_path)
    with closing(debugger.backend):
        assert (debugger.run(run_id).step_count, len(debugger.search("kayak"))) == (2, 1)
