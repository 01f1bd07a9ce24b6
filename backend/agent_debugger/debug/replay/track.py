"""The steps that a replay goes through. Its methods read the store, so they block."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from agent_debugger.debug.payloads import Payloads
from agent_debugger.debug.timelines import Timeline, Timelines
from agent_debugger.index.search_text import produced
from agent_debugger.model.messages import readable
from agent_debugger.model.replay import Breakpoint
from agent_debugger.model.steps import Step, StepRow


class Track:
    def __init__(self, timelines: Timelines, timeline: Timeline, plumbing: bool) -> None:
        self._timelines = timelines
        self._recordings = timelines.recordings
        self._timeline = timeline
        self._plumbing = plumbing
        self._version: Any = None
        self.steps: list[Step] = []
        self.step_count = 0
        self.run_ids: set[str] = set()

    def refresh(self) -> None:
        """A run that is still going gains steps, and late ones shift the others."""
        timeline = self._timelines.refreshed(self._timeline)
        if (version := [(run.id, run.received_at, run.step_count) for run in timeline.runs]) != self._version:
            steps = self._timelines.steps(timeline)
            playable = [step for step in steps if self._plumbing or not step.plumbing]
            self.steps, self.step_count, self._version = playable or steps, len(steps), version
            self.run_ids |= {run.id for run in timeline.runs}

    def position_of(self, index: int) -> int:
        """Of the step with that index or, if it is skipped, of the next that is not."""
        return min(bisect_left(self.steps, index, key=lambda step: step.index), len(self.steps) - 1)

    def stops_at(self, step: Step, breakpoints: list[Breakpoint]) -> bool:
        return any(self._meets(step, each) for each in breakpoints)

    def _meets(self, step: Step, breakpoint: Breakpoint) -> bool:
        conditions = [(breakpoint.index, step.index), (breakpoint.type, step.type), (breakpoint.name, step.name)]
        if any(wanted is not None and wanted != actual for wanted, actual in conditions):
            return False
        if breakpoint.error and step.status != "error":
            return False
        wanted_text = (breakpoint.text or "").casefold()
        return not wanted_text or any(wanted_text in text.casefold() for text in self._texts(step))

    def _texts(self, step: Step) -> Iterator[str]:
        return breakpoint_texts(self._recordings.payloads(step.run_id), self._recordings.step_row(step.id))


def breakpoint_texts(payloads: Payloads, row: StepRow) -> Iterator[str]:
    """What the step did, and of a model's context only what came since its last turn."""
    reading = payloads.reading(row)
    yield row.step.name
    yield from produced(payloads.recorded(row.sources.own)[0], reading)
    for message in reversed(reading.context()):
        if message.role == "assistant":
            break
        yield from map(readable, message.parts)
