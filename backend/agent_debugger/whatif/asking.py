"""Asks the model with care for money and for the provider: a budget, a time-out, and retries when it says so."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import anyio

from agent_debugger.debug.model_client import ModelClient, ModelFailure
from agent_debugger.whatif.budget import Budget

DEFAULT_TIMEOUT_SECONDS = 120.0
MAX_ANSWER_BYTES = 16 << 20
MAX_RETRIES = 4
MAX_WAIT_SECONDS = 300

_FIRST_WAIT_SECONDS = 0.25
_RETRIED = frozenset({408, 409, 425, 429, 500, 502, 503, 504, 529})


@dataclass
class Answer:
    """`request` is as it was last sent, and `seconds` is the time of that attempt alone."""

    request: dict[str, Any]
    completion: dict[str, Any]
    seconds: float


class Asker:
    """A pause that the provider asks for holds for all who share the asker. `slots` bounds the calls in flight."""

    def __init__(self, client: ModelClient, budget: Budget, slots: anyio.Semaphore, timeout_seconds: float) -> None:
        self._client = client
        self._budget = budget
        self._slots = slots
        self._timeout_seconds = timeout_seconds
        self._not_before = 0.0

    @property
    def retry_at(self) -> datetime | None:
        wait = self._not_before - time.monotonic()
        return datetime.now(UTC) + timedelta(seconds=wait) if wait > 0 else None

    async def ask(self, request: dict[str, Any]) -> Answer:
        """Raises ModelFailure or OverBudget."""
        retries = 0
        while True:
            try:
                return await self._attempt(request)
            except ModelFailure as failure:
                if renamed := _with_newer_name(request, failure):
                    request = renamed
                    continue
                self._plan_retry(failure, retries)
                retries += 1

    async def _attempt(self, request: dict[str, Any]) -> Answer:
        while True:
            await anyio.sleep(max(0, self._not_before - time.monotonic()))
            async with self._slots:
                if time.monotonic() >= self._not_before:
                    return await self._send(request)

    async def _send(self, request: dict[str, Any]) -> Answer:
        with self._budget.reserved(request) as bill:
            began = time.monotonic()
            try:
                completion = await self._client.complete(request, self._timeout_seconds, MAX_ANSWER_BYTES)
            except ModelFailure as failure:
                if failure.unreachable or failure.status:
                    bill.waive()
                raise
            bill.settle(completion)
        return Answer(request, completion, time.monotonic() - began)

    def _plan_retry(self, failure: ModelFailure, retries: int) -> None:
        """Raises the failure if there is to be none. An attempt that may have been billed is repeated only once."""
        may_be_billed = failure.unanswered and not failure.unreachable
        if not (failure.unanswered or failure.status in _RETRIED) or retries >= (1 if may_be_billed else MAX_RETRIES):
            raise failure
        wait = retry_after_seconds(failure.retry_after)
        if wait is None:
            wait = _FIRST_WAIT_SECONDS * 2**retries * random.uniform(1, 1.5)
        if wait > MAX_WAIT_SECONDS:
            message = f"{failure} It asks for a pause of over {MAX_WAIT_SECONDS} seconds, so try again later."
            raise ModelFailure(message, failure.status, failure.retry_after)
        self._not_before = max(self._not_before, time.monotonic() + wait)


def retry_after_seconds(header: str | None) -> float | None:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        if (seconds := float(header or "")) >= 0:
            return seconds
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header or "")
        return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
    return None


def _with_newer_name(request: dict[str, Any], failure: ModelFailure) -> dict[str, Any] | None:
    """Instrumentation records both limits as `max_tokens`, which OpenAI's reasoning models refuse."""
    if failure.status != 400 or "max_tokens" not in request or "max_completion_tokens" not in str(failure):
        return None
    return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in request.items()}
