"""The little that assembly needs to know about a span. Facts hold no payloads."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, field

from agent_debugger.dialects.capture import how_to_capture
from agent_debugger.dialects.reading import Kind, Reading, RunClaims
from agent_debugger.dialects.shapes.conversation import final_text, last_request
from agent_debugger.dialects.shapes.envelopes import argument_values
from agent_debugger.dialects.usage import NO_USAGE, Usage
from agent_debugger.dialects.values import text
from agent_debugger.index import gist
from agent_debugger.index.prices import context_window, cost_usd
from agent_debugger.index.short_values import short_arguments, short_settings
from agent_debugger.model.ids import run_id_for
from agent_debugger.model.json_values import as_text
from agent_debugger.model.messages import Message, ToolCall, ToolResponse
from agent_debugger.model.prices import Prices
from agent_debugger.model.spans import Span
from agent_debugger.model.steps import Notice, Origin, SpanAddress

MAX_NAME = 500
MAX_ERROR = 4000
MAX_REQUEST = 10_000
MAX_OUTPUT = 200_000


class Ask(Struct, frozen=True):
    """A tool call in a model's output."""

    id: str | None
    name: str
    arguments_hash: int | None
    gist: str


class Answer(Struct, frozen=True):
    """A tool result that ends a model's input."""

    id: str | None
    name: str | None
    position_from_end: int
    gist: str
    failed: bool


class Facts(Struct, kw_only=True):
    id: str
    address: SpanAddress | None = None
    parent_id: str | None = None
    kind: Kind
    name: str
    span_name: str = ""
    scope: str = ""
    agent: str | None = None
    node: str | None = None
    claims: RunClaims = field(default_factory=RunClaims)
    start: int = 0
    end: int = 0
    # Where the span goes among the others: its start or, when it is not `timed`, its arrival.
    placed_at: int = 0
    arrived_at: int = 0
    timed: bool = True
    native: bool = False
    origin: Origin | None = None
    from_logs: bool = False
    inferred: bool = False
    pending: bool = False
    interrupted: bool = False
    serves_remote_parent: bool = False
    error: str | None = None
    size: int = 0
    warnings: list[Notice] = []

    input_gist: str = ""
    output_gist: str = ""
    request: str | None = None
    answer: str | None = None
    # An agent's output as JSON, which is the run's only when nothing says it in words.
    structured_answer: str | None = None
    call_id: str | None = None
    arguments_hash: int | None = None
    linked_run_id: str | None = None
    # As they were sent: the ids in `caused_by`, and the steps that the span links to.
    caused_by: Sequence[str] = ()
    links: Sequence[str] = ()

    usage: Usage = NO_USAGE
    cost_usd: float | None = None
    context_window: int | None = None
    response_id: str | None = None
    embedding: bool = False
    has_context: bool = False
    context_key: tuple[int, int] | None = None
    has_tools: bool = False
    capture_advice: str | None = None
    prompt_hash: str | None = None
    asks: tuple[Ask, ...] = ()
    answers: tuple[Answer, ...] = ()

    # For the run's traits: a tool, an argument's name and its value; and a setting with its value.
    arguments: tuple[tuple[str, str, Any], ...] = ()
    settings: tuple[tuple[str, Any], ...] = ()
    confidence: float | None = None


def facts_of(span: Span, reading: Reading, address: SpanAddress, prices: Prices) -> Facts:
    facts = Facts(
        id=span.id,
        address=address,
        parent_id=span.parent_id,
        kind=reading.kind,
        name=gist.cut(reading.name or span.name or "unnamed", MAX_NAME),
        span_name=gist.cut(span.name, MAX_NAME),
        scope=span.scope,
        agent=reading.agent,
        node=reading.node,
        claims=reading.run,
        start=span.start,
        end=span.end,
        placed_at=span.start if reading.timed else reading.arrived_at,
        arrived_at=reading.arrived_at,
        timed=reading.timed,
        native=reading.native,
        origin=reading.origin,
        from_logs=span.from_logs,
        inferred=span.inferred,
        has_tools=bool(reading.tools or reading.continues),
        pending=reading.pending,
        interrupted=reading.interrupted,
        serves_remote_parent=span.serves_remote_parent,
        error=reading.error and gist.cut(reading.error, MAX_ERROR),
        size=span.size,
        warnings=reading.warnings,
        caused_by=reading.decision.get("caused_by", ()),
        confidence=reading.decision.get("confidence"),
        links=span.links,
        usage=reading.usage,
    )
    if reading.usage is not NO_USAGE:
        models = reading.response_model, reading.model
        facts.cost_usd = cost_usd(reading.usage, models, reading.provider, span.start, prices)
    if reading.kind == "model":
        _add_model_call(facts, span, reading)
    else:
        _add_exchange(facts, reading)
    return facts


def _add_model_call(facts: Facts, span: Span, reading: Reading) -> None:
    context = reading.context()
    calls = tool_calls(reading.replies)
    facts.response_id = reading.response_id
    facts.context_window = context_window((reading.response_model, reading.model), reading.provider)
    facts.has_context = bool(context or reading.turn or reading.continues)
    facts.embedding = reading.embedding or "embed" in facts.name.lower()
    # A native step has just what its sender chose to send.
    if not (facts.has_context or facts.pending or facts.embedding or facts.native):
        facts.capture_advice = how_to_capture(span, reading)
    facts.context_key = (len(context), context[-1].identity) if context else None
    facts.prompt_hash = prompt_hash(context[0].text) if context and context[0].is_instruction else None
    facts.request = _request(last_request(context))
    asks, arguments = [], []
    for call in calls:
        asks.append(Ask(call.id, call.name, _hash(call.arguments), gist.of_arguments(call.arguments)))
        arguments += short_arguments(call.name[:MAX_NAME], call.arguments)
    facts.asks, facts.arguments = tuple(asks), tuple(arguments)
    facts.output_gist = gist.of_replies(reading.replies, [f"{ask.name}({ask.gist})" for ask in asks])
    facts.answers = _answers(context)
    facts.settings = short_settings(reading.settings) if reading.settings else ()
    if not calls and (answer := final_text(reading.replies)):
        facts.answer = gist.cut(answer, MAX_OUTPUT)
    if facts.inferred and not reading.replies and not reading.usage:
        facts.pending = True


def _add_exchange(facts: Facts, reading: Reading) -> None:
    facts.call_id = reading.call_id
    if reading.native and reading.kind == "agent" and (linked := text(reading.metadata.get("run_id"))):
        facts.linked_run_id = run_id_for(linked)
    if reading.turn is not None:
        facts.answers = _answers(reading.messages)
    facts.arguments_hash = _hash(reading.input)
    if reading.kind == "tool":
        facts.arguments = tuple(short_arguments(facts.name, reading.input))
    facts.input_gist = gist.of_arguments(reading.input)
    facts.output_gist = gist.one_line(reading.output)
    if reading.kind not in ("agent", "workflow", "event"):
        return
    facts.request = _request(reading.request or last_request(reading.messages))
    if answer := reading.answer or final_text(reading.replies):
        facts.answer = gist.cut(answer, MAX_OUTPUT)
    elif reading.output is not None and reading.kind != "event" and not reading.node:
        facts.structured_answer = gist.cut(as_text(reading.output), MAX_OUTPUT)
    facts.input_gist = gist.one_line(facts.request) or facts.input_gist
    facts.output_gist = gist.one_line(answer) or facts.output_gist


def tool_calls(messages: list[Message]) -> list[ToolCall]:
    return [part for message in messages for part in message.parts if isinstance(part, ToolCall)]


def tool_results_from_end(messages: list[Message]) -> list[ToolResponse]:
    return [
        part for message in reversed(messages) for part in reversed(message.parts) if isinstance(part, ToolResponse)
    ]


def _answers(context: list[Message]) -> tuple[Answer, ...]:
    """Earlier results were already answers of earlier calls. A last turn of the model's own is a prefill."""
    turn = len(context) - 2
    while turn >= 0 and context[turn].role != "assistant":
        turn -= 1
    answers = [
        Answer(result.id, result.name, position, gist.one_line(result.response), bool(result.is_error))
        for position, result in enumerate(tool_results_from_end(context[max(turn + 1, 0) :]))
    ]
    return tuple(reversed(answers))


def _request(request: str | None) -> str | None:
    return _shared_line(request[: 2 * MAX_REQUEST]) if request else None


@lru_cache(maxsize=256)
def _shared_line(request: str) -> str:
    """Every call of a run has the same request, which is then kept once."""
    return gist.one_line(request, MAX_REQUEST)


@lru_cache(maxsize=16)
def prompt_hash(prompt: str) -> str:
    return hashlib.sha256(prompt.encode()).hexdigest()[:12]


def _hash(value: Any) -> int | None:
    return None if value is None else hash(tuple(argument_values(value)))
