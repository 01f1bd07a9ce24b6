"""The `csv` export: a row for each step, safe to open in a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.story import Scene
from agent_debugger.debug.timelines import Timelines
from agent_debugger.model.annotations import Annotation
from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Message, Part, Reasoning, Text, ToolCall, ToolResponse
from agent_debugger.model.runs import Run

# Excel's limit, which counts in UTF-16.
MAX_CELL = 32_767

# Scripts may count on the order, so a new column goes last.
_OF_STEP = ["parent_id", "type", "name", "agent", "status", "error", "started_at", "duration_ms", "input_tokens"]
_OF_STEP += ["output_tokens", "cache_read_tokens", "cache_write_tokens", "total_tokens", "cost_usd", "plumbing"]
_OF_STEP += ["inferred", "gist"]
COLUMNS = ["run_id", "session_id", "run_status", "run_outcome", "index", "step_id", *_OF_STEP]
COLUMNS += ["input", "output", "reasoning", "confidence", "annotations", "warnings"]

_FORMULA_STARTS = "=+-@\uff1d\uff0b\uff0d\uff20"
# Where the separator is not the comma, a spreadsheet starts a cell after these, quoted or not. A list's dash is spared.
_FORMULA_INSIDE = re.compile(r'([;\t\r\n])(?=[ "]{0,100}(?:[=@]|[+-][^;\r\n]{0,1000}[(|!]))')
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def csv_of(timelines: Timelines, selection: Selection) -> Iterator[bytes]:
    written = defaultdict(list)
    for annotation in selection.annotations(timelines.recordings.store):
        written[annotation.step_id].append(annotation)
    yield "\ufeff".encode() + _line(COLUMNS)
    for run in selection.runs:
        for scene in timelines.story(run).scenes:
            yield _line(map(cell, _row(run, scene, written.get(scene.step.id, []))))


def cell(value: Any) -> str:
    """An apostrophe keeps text from being taken for a formula. Our own numbers are left as numbers."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return as_text(value).strip('"')
    if isinstance(value, int | float):
        return as_text(value)
    whole = as_text(value)
    text = _FORMULA_INSIDE.sub(r"\1'", _CONTROLS.sub("\ufffd", whole[: MAX_CELL + 1]))
    first = next((each for each in text if unicodedata.category(each)[0] not in "ZC"), " ")
    if first in _FORMULA_STARTS or text.startswith(("\t", "\r")):
        text = "'" + text
    if len(units := text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return text
    mark = f"… [cut, of {len(whole):,} characters]"
    return units[: 2 * (MAX_CELL - len(mark))].decode("utf-16-le", errors="ignore") + mark


def _row(run: Run, scene: Scene, annotations: list[Annotation]) -> list[Any]:
    step = scene.step
    return [
        *(run.id, run.session_id, run.status, run.outcome, step.index, step.id),
        *(getattr(step, name) for name in _OF_STEP),
        _lines(map(_said, scene.received)) or _recorded(scene.input),
        _lines(_words(part) for reply in scene.replies for part in reply.parts) or _recorded(scene.output),
        scene.decision.get("reasoning"),
        scene.decision.get("confidence"),
        _lines(map(_noted, annotations)),
        _lines(warning.message for warning in step.warnings),
    ]


def _recorded(value: Any) -> str | None:
    return None if value is None else as_text(value)


def _said(message: Message) -> str:
    return f"{message.role}: {_lines(map(_words, message.parts))}"


def _words(part: Part) -> str:
    match part:
        case Text() | Reasoning():
            return part.content
        case ToolCall():
            return f"{part.name}({_recorded(part.arguments) or ''})"
        case ToolResponse():
            return as_text(part.response)
    return f"[{part.get('type', 'part') if isinstance(part, dict) else part.modality or part.type}]"


def _noted(annotation: Annotation) -> str:
    author = f" by {annotation.author}" if annotation.author else ""
    content = (as_text(each) for each in (annotation.name, annotation.value, annotation.text) if each is not None)
    return f"{annotation.kind}{author}: {' '.join(content)}".removesuffix(": ")


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(texts)


def _line(cells: Iterable[str]) -> bytes:
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue().encode()
