"""What people and spreadsheets read: json, csv and the names of files."""

import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.debug.export.as_csv import MAX_CELL, cell
from agent_debugger.debug.export.formats import file_name
from agent_debugger.debug.export.selection import of_ids
from agent_debugger.model.errors import Invalid, NotFound
from tests.export.exports import annotate, chat_of, exported
from tests.traces import agent, plain, span


def test_json_has_each_message_once_and_every_context_can_be_rebuilt(debugger):
    run_id = debugger.send_case("pydantic-ai-multi/fail")["trace_ids"][0]
    export, contexts = json.loads(exported(debugger, "json", run_id)), {None: []}
    assert export["runs"] == [plain(debugger.run(run_id))]
    for step, listed in zip(debugger.steps(run_id), export["steps"], strict=True):
        if context := listed.pop("context"):
            contexts[step.id] = contexts[context["previous_step_id"]][: context["kept"]] + context["messages"]
            assert [each["parts"] for each in contexts[step.id]] == [
                plain(each.parts) for each in debugger.context(step).messages
            ]
        assert listed == plain(debugger.full(step)) | ({"input": None} if context else {})
    assert len(contexts) == 1 + debugger.run(run_id).llm_calls


@pytest.mark.parametrize("format", ["json", "otlp", "csv", "html"])
def test_size_grows_as_the_run_does(debugger, format):
    empty, short, long = (len(exported(debugger, format, chat_of(debugger, turns))) for turns in (1, 40, 160))
    assert (long - empty) / (short - empty) < 4.6


def test_an_export_says_what_it_cannot_show(debugger):
    silent = debugger.send_case("otel-openai-nocontent/fail")["trace_ids"][0]
    running = debugger.send(span(1, agent(**{"agent_debugger.pending": True})))
    said = {
        each["code"]: each["message"] for each in json.loads(exported(debugger, "json", silent, running))["cannot_show"]
    }
    assert "two runs" in said["not_a_measure"]
    assert said["unfinished"].startswith("1 of the 2 runs") and "did not capture" in said["content_not_captured"]


def test_csv_has_a_row_for_each_step_and_no_formula(debugger):
    step = {
        "type": "tool_call",
        "name": "=1+1",
        "input": " \t@SUM(A1)",
        "output": -5,
        "reasoning": "a;=B1\n- tea\n+f(1)",
    }
    run_id = debugger.record(step | {"error": "+cmd", "duration_ms": 2.5}, session_id="-1")
    annotate(debugger, step_id=debugger.steps(run_id)[0].id, text="Look", author="Reviewer")
    content = exported(debugger, "csv", run_id)
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert content.startswith(b"\xef\xbb\xbfrun_id,")
    assert [row[name] for name in ("name", "session_id", "error", "output")] == ["'=1+1", "'-1", "'+cmd", "'-5"]
    assert (row["input"], row["reasoning"]) == (" \t'@SUM(A1)", "a;'=B1\n- tea\n'+f(1)")
    assert (row["duration_ms"], row["cost_usd"], row["annotations"]) == ("2.5", "", "note by Reviewer: Look")


@given(st.text(' \t\r\n\u00a0\u200b\ufeff\0=+-@＝;"a(', max_size=8))
def test_no_cell_starts_a_formula(text):
    assert not re.match("[\t\r]|[\\s\u200b\ufeff]*[=+\\-@＝]", cell(text))
    assert not re.search('[;\t\r\n][ "]*=', cell(text))


def test_a_cell_is_cut_to_what_excel_counts():
    assert cell("a" * MAX_CELL) == "a" * MAX_CELL
    for text in ("🙂" * 20_000, "=" * MAX_CELL):
        assert len(cell(text).encode("utf-16-le")) <= 2 * MAX_CELL
        assert cell(text).endswith(f"[cut, of {len(text):,} characters]")


@given(st.text(max_size=200))
def test_any_title_gives_a_safe_file_name(title):
    name = file_name(title, ".csv")
    assert not re.search(r'[\x00-\x20\x7f"\'\\/:*?<>|;%$\u202e]|^[.-]', name) and len(name.encode()) < 140


def test_file_names_stay_readable():
    titles = ["Refund bug #12", "../../退款 失败", "NUL", "", "report.csv"]
    names = ["Refund-bug-12.csv", "退款-失败.csv", "export-NUL.csv", "export.csv", "report.csv"]
    assert [file_name(title, ".csv") for title in titles] == names


def test_a_run_is_found_by_a_unique_start_of_its_id(debugger):
    first, _ = (
        debugger.run(debugger.send(span(1, agent()), run_id=start.ljust(32, "0"))) for start in ("abcd1", "abcd2")
    )
    assert of_ids(debugger.backend.timelines, ["ABCD1"]).runs == [first]
    with pytest.raises(Invalid, match="2 runs start with abcd"):
        of_ids(debugger.backend.timelines, ["abcd"])
    with pytest.raises(NotFound):
        of_ids(debugger.backend.timelines, ["abcd3"])
