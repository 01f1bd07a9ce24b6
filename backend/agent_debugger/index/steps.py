"""Turns a run's layout into its steps."""

from agent_debugger.dialects.usage import NO_USAGE
from agent_debugger.index import gist
from agent_debugger.index.error_forms import reads_like_an_error
from agent_debugger.index.facts import Facts
from agent_debugger.index.layout import Layout
from agent_debugger.model.ids import cause_id, step_id
from agent_debugger.model.steps import Notice, PartAddress, Sources, SpanAddress, Step, StepRow, StepStatus, StepType
from agent_debugger.model.times import from_ns

_SKEW_NS = 50_000_000

MISSING_PARENT = Notice(
    "missing_parent",
    "A parent span has not arrived. It may still be open, have been filtered out, or have gone to another backend.",
)
_CYCLE = Notice("parent_cycle", "The parent ids of some spans form a cycle, which was cut at its earliest span.")
_SKEW = Notice(
    "clock_skew", "A span starts before the one that caused it, so clocks disagree. Steps follow the causes."
)
_INTERRUPTED = Notice("interrupted", "A step was interrupted, to wait for a person.")
_NO_RESULT = Notice("no_result", "The model asked for a tool call, but neither its span nor its result was recorded.")
_FROM_LOGS = Notice("span_missing", "A step is known only from log records; its span has not arrived.")


class StepBuilder:
    def __init__(self, run_id: str, layout: Layout, running: bool) -> None:
        self._run_id = run_id
        self._layout = layout
        self._running = running
        self._previous_calls = self._find_previous_calls()
        self._counted = self._find_counted_usage()

    def rows(self) -> list[StepRow]:
        layout = self._layout
        rows = []
        for span_id, begins in layout.begins.items():
            span = layout.spans[span_id]
            response_id = span.response_id if span_id in layout.real and not span.native else None
            row = StepRow(self._step(span), begins, layout.settles[span_id], self._sources(span), response_id)
            row.named_causes = [*row.sources.caused_by, *span.links]
            rows.append(row)
        return rows

    def _step(self, span: Facts) -> Step:
        step_type, plumbing = self._type(span)
        parent = self._layout.parent.get(span.id)
        counted = span.id in self._counted
        usage = span.usage if counted else NO_USAGE
        has_duration = span.start and span.end >= span.start and not span.pending
        return Step(
            id=step_id(self._run_id, span.id),
            run_id=self._run_id,
            parent_id=parent and step_id(self._run_id, parent),
            type=step_type,
            name=(span.span_name or span.name) if plumbing else span.name,
            agent=self._layout.agents.name_for(span),
            status=self._status(span),
            error=span.error,
            apparent_error=self._apparent_error(span) if step_type in ("tool_call", "tool_result") else None,
            started_at=from_ns(span.start),
            duration_ms=(span.end - span.start) / 1e6 if has_duration else None,
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            total_tokens=(usage.input or 0) + (usage.output or 0) if usage else None,
            cost_usd=span.cost_usd if counted else None,
            context_window=span.context_window if step_type == "llm_call" else None,
            linked_run_id=span.linked_run_id,
            gist=self._gist(span),
            size_bytes=span.size,
            plumbing=plumbing,
            inferred=span.inferred,
            origin=span.origin,
            warnings=span.warnings + self._warnings(span),
        )

    def _type(self, span: Facts) -> tuple[StepType, bool]:
        """The type, and whether the step is plumbing."""
        if span.id in self._layout.real:
            return "llm_call" if span.kind == "model" else "tool_call", False
        if span.kind == "tool_result":
            return "tool_result", False
        if span.id in self._layout.agents.sub_agents:
            return "sub_agent", False
        return "event", span.kind != "event"

    def _status(self, span: Facts) -> StepStatus:
        if span.error:
            return "error"
        return "running" if span.pending or (self._running and self._is_unanswered(span)) else "ok"

    def _apparent_error(self, span: Facts) -> str | None:
        link = self._layout.link_of.get(span.id)
        result = span.output_gist or (link.answer.gist if link and link.answer and not span.native else "")
        return result if not span.error and reads_like_an_error(result) else None

    def _is_unanswered(self, span: Facts) -> bool:
        return span.address is None and self._layout.link_of[span.id].answer is None

    def _gist(self, span: Facts) -> str:
        if span.kind == "model":
            return span.output_gist or gist.one_line(span.error)
        given, result = span.input_gist, (span.error and gist.one_line(span.error)) or span.output_gist
        if not span.native and (link := self._layout.link_of.get(span.id)):
            given = link.ask.gist if span.arguments_hash in (None, link.ask.arguments_hash) else given
            result = result or (link.answer.gist if link.answer else "")
        return gist.of_exchange(given, result)

    def _warnings(self, span: Facts) -> list[Notice]:
        layout, warnings = self._layout, []
        # While the run goes on, the messages may still come as log records.
        if span.capture_advice and span.id in layout.real and not self._running:
            warnings.append(Notice("content_not_captured", span.capture_advice))
        if span.interrupted and span.id in layout.real:
            warnings.append(_INTERRUPTED)
        if span.id in layout.tree.cut_from_cycle:
            warnings.append(_CYCLE)
        link, parent = layout.link_of.get(span.id), layout.parent.get(span.id)
        if (parent and _starts_before(span, layout.spans[parent])) or (link and _starts_before(span, link.asker)):
            warnings.append(_SKEW)
        if self._running:
            return warnings
        if span.id in layout.tree.orphans:
            warnings.append(MISSING_PARENT)
        if self._is_unanswered(span):
            warnings.append(_NO_RESULT)
        elif span.inferred and span.kind == "model" and len(layout.tree.spans) > len(layout.tree.tops):
            warnings.append(_FROM_LOGS)
        return warnings

    def _sources(self, span: Facts) -> Sources:
        sources = Sources(span.address, previous_call_id=self._previous_calls.get(span.id), scope=span.scope)
        if span.caused_by:
            sources.caused_by = [cause_id(self._run_id, each, span.native) for each in span.caused_by]
        if (call := self._layout.real.get(span.id)) and call.twins:
            sources.twins = [twin.address for twin in call.twins if twin.address]
        owner = self._layout.agents.owner.get(span.id)
        if span.kind == "model" and not span.has_tools and owner and owner.has_tools:
            sources.tools_in = owner.address
        if link := self._layout.link_of.get(span.id):
            sources.asked_by = step_id(self._run_id, link.asker.id)
            sources.asked_by_id = span.address is None or (bool(span.call_id) and span.call_id == link.ask.id)
        if link and not span.native:
            sources.asked_in = PartAddress(self._asked_where(link.asker), link.position)
            if link.reader and link.reader.address and link.answer and span is link.tools[-1]:
                sources.answered_in = PartAddress(link.reader.address, link.answer.position_from_end)
        return sources

    def _asked_where(self, asker: Facts) -> SpanAddress:
        """The call's tool calls may have been filled in from a twin."""
        spans = [self._layout.tree.spans[asker.id], *self._layout.real[asker.id].twins]
        if len(spans) == 1 and asker.address:
            return asker.address
        return next(span.address for span in spans if span.asks is asker.asks and span.address)

    def _find_previous_calls(self) -> dict[str, str]:
        """Invocations of one agent may run side by side, and its nodes may have prompts of their own."""
        layout, previous = self._layout, {}
        last: dict[tuple[str | None, ...], str] = {}
        for call in sorted((call.facts for call in layout.calls), key=lambda call: layout.begins[call.id]):
            if not call.has_context:
                continue
            agent, owner = layout.agents.name_for(call), layout.agents.owner.get(call.id)
            own, of_node, of_agent = (agent, call.node, owner.id if owner else None), (agent, call.node), (agent,)
            if earlier := last.get(own) or last.get(of_node) or last.get(of_agent):
                previous[call.id] = step_id(self._run_id, earlier)
            last[own] = last[of_node] = last[of_agent] = call.id
        return previous

    def _find_counted_usage(self) -> set[str]:
        """Real calls count. Any other span counts only when nothing below it does, since it repeats their totals."""
        layout = self._layout
        counted = {call.facts.id for call in layout.calls if call.facts.usage}
        twins = {twin.id for call in layout.calls for twin in call.twins}
        # An agent's totals are of its own model, and leave out what its tools embedded.
        embeddings = {call.facts.id for call in layout.calls if call.facts.embedding}
        covered = layout.tree.ancestors_of(list(counted - embeddings))
        below_a_call = layout.tree.nearest_above(lambda each: each.kind == "model" and bool(each.usage))
        for span in reversed(layout.tree.top_down):
            is_repeat = span.id in covered or span.id in twins or (span.id in below_a_call and span.kind == "other")
            if span.usage and not is_repeat:
                counted.add(span.id)
            is_total = span.id in covered or (span.id in counted and span.id not in embeddings)
            if is_total and span.id in layout.parent:
                covered.add(layout.parent[span.id])
        return counted


def _starts_before(span: Facts, cause: Facts) -> bool:
    return span.timed and cause.timed and span.start > 0 and cause.start > span.start + _SKEW_NS
