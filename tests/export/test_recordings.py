"""The data in html and site exports. tests/browser/test_export.py plays them."""

import io
import json
import zipfile

from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.debug.causes import causes_of
from agent_debugger.debug.export.recording import steps as step_answers
from agent_debugger.debug.export.recording.packing import MAX_PAYLOAD, Packer
from agent_debugger.debug.export.recording.rations import FAVOURED_STEPS
from agent_debugger.debug.lineage.values import lineage_of
from agent_debugger.debug.state.moments import state_at_step
from agent_debugger.model.json_values import as_text
from tests.export.exports import Recording, chat_of, expanded, exported
from tests.traces import chat, plain, says, span, tool

TEXTS = st.sampled_from(["", "\n0.0\n", "long " * 30, "</script>" * 20])
VALUES = st.recursive(
    TEXTS | st.integers() | st.none() | st.builds(lambda size: ["item " * 5] * size, st.integers(0, 300)),
    lambda inner: st.lists(inner, max_size=20) | st.dictionaries(st.text(max_size=3), inner, max_size=20),
    max_leaves=40,
)


@settings(max_examples=40)
@given(st.lists(VALUES, max_size=4))
def test_packing_loses_nothing(values):
    packer, values = Packer(), values + values
    packed = [packer.pack(value) for value in values]
    files = {f"shared/{number}": pieces for number, pieces in packer.shared_files(is_done=True)}
    assert [expanded(each, files) for each in packed] == [as_text([value])[1:-1] for value in values]


def without_estimates(context):
    return context | {"messages": [each | {"estimated_tokens": None} for each in context["messages"]]}


def test_a_recording_answers_as_the_server_does(debugger):
    for case in ("pydantic-ai-multi/fail", "openinference-langgraph/fail", "otel-openai-nocontent/fail"):
        run_id = debugger.send_case(case)["trace_ids"][0]
        recording = Recording(exported(debugger, "html", run_id))
        assert recording.index["steps"] == plain(debugger.steps(run_id))
        for step in debugger.steps(run_id):
            story, scene = debugger.backend.timelines.scene(step.id)
            assert recording.of_step(step, "step") == plain(debugger.full(step))
            assert recording.of_step(step, "state") == plain(state_at_step(debugger.recordings, [story], step.id))
            assert recording.of_step(step, "causes") == plain(causes_of(debugger.store.runs, story, scene))
            assert recording.of_step(step, "lineage") == plain(lineage_of(story, scene, list))
            context = plain(debugger.context(step))
            assert without_estimates(recording.of_step(step, "context")) == without_estimates(context)
        debugger.backend.delete_run(run_id)


def test_nothing_of_other_runs_or_of_the_server_is_in_it(debugger):
    session = {"gen_ai.conversation.id": "private"}
    debugger.backend.change_settings({"model_key": "sk-confidential", "ingest_token": "confidential-token"})
    earlier = debugger.send(span(1, chat([says("user", "confidential")], says("assistant", "confidential"), **session)))
    cause = {"agent_debugger.caused_by": debugger.steps(earlier)[0].id}
    later = debugger.send(span(9, chat([says("user", "Hello")], says("assistant", "Hi"), **session | cause)))
    debugger.settle()
    assert "confidential" in as_text(debugger.context(debugger.steps(later)[0]))
    for format in ("json", "otlp", "csv", "html"):
        assert b"confidential" not in exported(debugger, format, later)
    assert "other_runs" in Recording(exported(debugger, "html", later)).caveats
    whole = Recording(exported(debugger, "html", session="private"))
    assert whole.of_step(debugger.steps(later)[0], "context")["previous_step_id"].startswith(earlier)


def test_oversized_payloads_are_cut_and_marked(debugger):
    results = ["x" * (MAX_PAYLOAD + 5), [{"row": number} for number in range(100_000)], "y" * MAX_PAYLOAD]
    run_id = debugger.send(*(span(at + 1, tool("read", result=each)) for at, each in enumerate(results)))
    recording = Recording(exported(debugger, "html", run_id))
    text, rows, whole = (recording.of_step(step, "step")["output"] for step in debugger.steps(run_id))
    assert text.endswith("x\n… [cut from this recording: 5 more characters]") and whole == results[2]
    assert rows.startswith('[{"row":0},') and rows.endswith("more characters]")
    assert "1,000,000 characters" in recording.caveats["payloads_cut"]


def test_a_long_recording_keeps_the_views_of_its_end_and_counts_the_rest(debugger, monkeypatch):
    for name in ("BYTES_IN_STOCK", "BYTES_PER_STEP", "BYTES_PER_RECORDED_BYTE"):
        monkeypatch.setattr(step_answers, name, 0)
    run_id = chat_of(debugger, FAVOURED_STEPS + 5)
    recording, calls = Recording(exported(debugger, "html", run_id)), debugger.steps(run_id, "llm_call")
    assert [len(recording.of_step(call, "context")["messages"]) for call in calls[3:7]] == [2, 2, 11, 13]
    assert [bool(recording.of_step(call, "state")) for call in calls] == [False] * 5 + [True] * FAVOURED_STEPS
    assert "5 steps lack their full context" in recording.caveats["context_left_out"]
    assert recording.of_step(calls[3], "step")["warnings"][-1]["code"] == "input_cut"


def test_a_site_has_an_index_of_gists_and_a_file_for_each_step(debugger):
    run_id = debugger.record(*({"type": "tool_call", "name": "t", "output": f"{'.' * 500} end {n}"} for n in range(3)))
    site = zipfile.ZipFile(io.BytesIO(exported(debugger, "site", run_id)))
    index = site.read("data/index.js")
    listed = json.loads(index.partition(b"\n")[2])["steps"]
    assert len(listed) == 3 and all(step["gist"] and step["size_bytes"] for step in listed)
    for number, step in enumerate(listed):
        assert f"end {number}".encode() in site.read(f"data/steps/{step['id']}.js")
    assert b"end 1" not in index and site.testzip() is None
    assert {entry.external_attr >> 16 & 0o777 for entry in site.infolist()} == {0o644}
