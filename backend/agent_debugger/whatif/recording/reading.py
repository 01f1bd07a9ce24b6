"""Reads a recording from the record, and keeps the recent ones."""

from agent_debugger.debug.kept import Kept
from agent_debugger.debug.payloads import Payloads
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.request.chat import model_of
from agent_debugger.dialects.capture import how_to_capture
from agent_debugger.dialects.reading import Reading
from agent_debugger.dialects.shapes.conversation import final_text, last_request
from agent_debugger.dialects.usage import Usage
from agent_debugger.dialects.values import first, text
from agent_debugger.model import ids
from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import Conflict
from agent_debugger.model.messages import Message
from agent_debugger.model.runs import Run
from agent_debugger.model.steps import StepRow
from agent_debugger.whatif.recording.history import History
from agent_debugger.whatif.recording.parts import Call, Recorded, Recording
from agent_debugger.whatif.recording.results import link_successors, results_of
from agent_debugger.whatif.recording.tools import fill_in_tools

_KEPT_BYTES = 96 << 20


class Library:
    def __init__(self, recordings: Recordings) -> None:
        self.recordings = recordings
        self._kept = Kept(self._read, _size, _KEPT_BYTES)

    def of(self, run_id: str) -> Recording:
        return self._kept.of(self.recordings.run(run_id))

    def with_calls(self, run_id: str) -> Recording:
        """Raises Conflict for a run that holds no model call's messages."""
        recording = self.of(run_id)
        if recording.calls:
            return recording
        without_content = next((each for each in recording.steps if each.step.type == "llm_call"), None)
        if without_content is None:
            raise Conflict(f"Run {recording.run.id} has no model call.")
        raise self._no_content(self.recordings.step_row(without_content.step.id))

    def call(self, step_id: str) -> tuple[Recording, Call]:
        """Raises Conflict for a step that cannot be sent again."""
        row = self.recordings.step_row(step_id)
        if row.step.type != "llm_call":
            raise Conflict(f"Only a model call can be run again; this step's type is {row.step.type}.")
        recording = self.of(row.step.run_id)
        if call := next((call for call in recording.calls if call.step.id == step_id), None):
            return recording, call
        raise self._no_content(row)

    def forget(self, run_id: str) -> None:
        self._kept.forget(run_id)

    def _no_content(self, row: StepRow) -> Conflict:
        span, reading = self.recordings.payloads(row.step.run_id).recorded(row.sources.own)
        if _is_embedding(row, reading):
            return Conflict("This call made embeddings, so it has no conversation to run again.")
        return Conflict(f"The model call has no content to run again. {how_to_capture(span, reading)}")

    def _read(self, run: Run, _: Recording | None) -> Recording:
        with as_written():
            steps = _steps(self.recordings.store.runs.step_rows(run.id), self.recordings.payloads(run.id))
        calls = [each for each in steps if isinstance(each, Call)]
        history = History()
        for call in calls:
            history.complete(call)
        fill_in_tools(calls)
        link_successors(calls)
        return Recording(run, steps, calls, results_of(steps, calls))


def _steps(rows: list[StepRow], payloads: Payloads) -> list[Recorded]:
    steps: list[Recorded] = []
    # For each step, plumbing included, the nearest one at or above it that is not plumbing.
    nearest: dict[str | None, Recorded | None] = {}
    for row in rows:
        parent = nearest[row.step.id] = nearest.get(row.step.parent_id)
        if row.step.plumbing:
            continue
        reading = payloads.reading(row)
        if row.step.type == "llm_call" and reading.context() and not _is_embedding(row, reading):
            previous = nearest.get(row.sources.previous_call_id)
            recorded: Recorded = _call(row, reading, previous if isinstance(previous, Call) else None)
        else:
            recorded = _exchange(row, reading)
        recorded.parent, recorded.decision = parent, dict(reading.decision)
        if causes := reading.decision.get("caused_by"):
            recorded.decision["caused_by"] = [ids.cause_id(row.step.run_id, each, reading.native) for each in causes]
        if parent:
            parent.children.append(recorded)
        nearest[row.step.id] = recorded
        steps.append(recorded)
    return steps


def _call(row: StepRow, reading: Reading, previous: Call | None) -> Call:
    step, context = row.step, reading.context()
    return Call(
        step=step,
        model=model_of(reading),
        context=context,
        reply=None if step.error else _reply(reading),
        tools=reading.tools,
        recorded_tools=reading.tools,
        settings=reading.settings,
        usage=Usage(step.input_tokens, step.output_tokens, step.cache_read_tokens, step.cache_write_tokens),
        provider=reading.provider,
        response_model=reading.response_model,
        response_id=reading.response_id,
        warnings=list(reading.warnings),
        previous=previous,
    )


def _reply(reading: Reading) -> Message | None:
    """Several messages are the pieces of one reply, unless several choices were asked for."""
    has_choices = any(reading.settings.get(name) not in (None, 1) for name in ("n", "choice.count"))
    replies = reading.replies[:1] if has_choices else reading.replies
    if not replies:
        return None
    return Message("assistant", [part for each in replies for part in each.parts], None, replies[-1].finish_reason)


def _exchange(row: StepRow, reading: Reading) -> Recorded:
    recorded = Recorded(step=row.step, input=reading.input, output=reading.output, asked_by=row.sources.asked_by)
    recorded.call_id = reading.call_id
    if reading.native:
        recorded.metadata = reading.metadata
        recorded.call_id = text(first(reading.metadata, "tool_call_id", "call_id", "tool_use_id"))
    elif row.step.type == "sub_agent":
        recorded.input = reading.request or last_request(reading.messages)
        recorded.output = reading.answer or final_text(reading.replies)
    return recorded


def _is_embedding(row: StepRow, reading: Reading) -> bool:
    return reading.embedding or "embed" in row.step.name.lower()


def _size(recording: Recording) -> int:
    """Calls share the messages that they repeat."""
    largest_call = max((call.step.size_bytes for call in recording.calls), default=0)
    others = sum(each.step.size_bytes + 2000 for each in recording.steps if not isinstance(each, Call))
    return 2 * largest_call + others + sum(2000 + 8 * len(call.context) for call in recording.calls)
