"""Passes a request that the recording cannot answer to the configured model, within an hourly allowance."""

import secrets
import time

import anyio

from agent_debugger.debug.model_client import Endpoint, choice_of, connect, message_of
from agent_debugger.debug.request import chat_request
from agent_debugger.debug.request.gemini import answer_format
from agent_debugger.debug.request.messages import known
from agent_debugger.dialects.shapes.bodies import usage_in
from agent_debugger.dialects.values import mapping, text
from agent_debugger.model.context import ModelRequest
from agent_debugger.model.errors import Conflict
from agent_debugger.model.fork_requests import DEFAULT_MAX_COST_USD, MAX_CONCURRENCY
from agent_debugger.model.prices import Prices
from agent_debugger.whatif.asking import DEFAULT_TIMEOUT_SECONDS, Asker
from agent_debugger.whatif.budget import Budget, OverBudget
from agent_debugger.whatif.forks.replies import reply_from
from agent_debugger.whatif.stand_in.casting import reply_of
from agent_debugger.whatif.stand_in.question import Question, Wire
from agent_debugger.whatif.stand_in.script import Answer

MAX_COST_USD = DEFAULT_MAX_COST_USD
# The only bound for a model without a price.
MAX_CALLS = 1000

_PERIOD_SECONDS = 3600
_NOT_SENT = ("stream", "stream_options", "n")


class Live:
    """One for the whole server, used from its event loop alone."""

    def __init__(self) -> None:
        self._slots = anyio.Semaphore(MAX_CONCURRENCY)
        self._budget: Budget | None = None
        self._calls = 0
        self._renewed_at = 0.0

    async def answer(self, question: Question, endpoint: Endpoint, prices: Prices) -> Answer:
        """Raises ModelFailure or OverBudget; Conflict if the conversation is not all here."""
        if question.is_partial:
            raise Conflict(
                "This request continues a response or conversation that is not known here, so it cannot go live. "
                "Send the whole conversation in `input`."
            )
        budget = self._allowance(prices)
        request = await anyio.to_thread.run_sync(_request, question)
        try:
            async with connect(endpoint) as client:
                answered = await Asker(client, budget, self._slots, DEFAULT_TIMEOUT_SECONDS).ask(request.body)
        except OverBudget:
            raise self._spent(f"${MAX_COST_USD:g}") from None
        return _answer(answered.completion, request, endpoint)

    def _allowance(self, prices: Prices) -> Budget:
        if self._budget is None or time.monotonic() > self._renewed_at + _PERIOD_SECONDS:
            self._budget, self._calls, self._renewed_at = Budget(MAX_COST_USD, prices), 0, time.monotonic()
        if self._calls >= MAX_CALLS:
            raise self._spent(f"{MAX_CALLS:,} calls")
        self._calls += 1
        self._budget.prices = prices
        return self._budget

    def _spent(self, limit: str) -> OverBudget:
        minutes = int(self._renewed_at + _PERIOD_SECONDS - time.monotonic()) // 60 + 1
        return OverBudget(f"This live call would pass the limit of {limit} an hour, which renews in {minutes} min.")


def _request(question: Question) -> ModelRequest:
    if question.form == "chat/completions":
        request = ModelRequest({name: value for name, value in question.body.items() if name not in _NOT_SENT}, [])
    else:
        settings = question.settings | _anthropic_format(question.body)
        request = chat_request(question.model, question.messages, question.tools, settings)
    return ModelRequest(known(request.body), request.warnings)


def _anthropic_format(body: Wire) -> Wire:
    schema = mapping(mapping(body.get("output_config")).get("format") or body.get("output_format")).get("schema")
    return {"response_format": answer_format(schema)} if schema else {}


def _answer(completion: Wire, request: ModelRequest, endpoint: Endpoint) -> Answer:
    message, token = reply_from(message_of(completion)), secrets.token_hex(16)
    return Answer(
        token=token,
        reply=reply_of(message, text(choice_of(completion).get("finish_reason")), token),
        model=text(completion.get("model")) or text(request.body.get("model")) or endpoint.name or "live",
        usage=usage_in(completion),
        created=int(time.time()),
        warnings=tuple(each.message for each in request.warnings),
        chat_message=message.wire,
    )
