"""A cap on spending. Each call's likely cost is set aside before it is sent, so calls in flight count too."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from agent_debugger.debug.estimates import of_request, of_text
from agent_debugger.debug.model_client import message_of
from agent_debugger.dialects.shapes.bodies import usage_in
from agent_debugger.dialects.usage import Usage
from agent_debugger.dialects.values import count, first, text
from agent_debugger.index.prices import cost_usd
from agent_debugger.model.json_values import as_text
from agent_debugger.model.prices import Prices

# What is set aside for an answer, until a longer one has come.
USUAL_ANSWER_TOKENS = 250


class OverBudget(Exception):
    pass


def price(usage: Usage, prices: Prices, *models: str | None) -> float | None:
    return cost_usd(usage, models, None, time.time_ns(), prices)


class Budget:
    """`spent` is None until a call with a price is made. Calls of a model with no price are not capped."""

    def __init__(self, cap: float, prices: Prices, spent: float | None = None, is_estimated: bool = False) -> None:
        self.cap, self.prices = cap, prices
        self.spent, self.is_estimated = spent, is_estimated
        self._set_aside = 0.0
        self._longest_answer = USUAL_ANSWER_TOKENS
        # The most tokens that the provider has counted for one that we had estimated.
        self._tokens_per_estimate = 1.0
        self._answered_as: dict[str | None, str | None] = {}

    def expect_answers_of(self, tokens: int) -> None:
        self._longest_answer = max(self._longest_answer, tokens)

    @contextmanager
    def reserved(self, request: dict[str, Any]) -> Iterator["Bill"]:
        """Raises OverBudget. A bill that is neither settled nor waived counts at its estimate."""
        model, estimated_input = text(request.get("model")), of_request(request)
        limit = count(first(request, "max_completion_tokens", "max_tokens")) or self._longest_answer
        likely = Usage(round(estimated_input * self._tokens_per_estimate), min(limit, self._longest_answer))
        bill = Bill(likely, self._answered_as.get(model))
        cost = price(likely, self.prices, bill.model, model) or 0
        if (self.spent or 0) + self._set_aside + cost > self.cap:
            raise OverBudget(
                f"The next model call would pass the cap of ${self.cap:g}, with ${self.spent or 0:.4g} spent. "
                "Raise `max_cost_usd`."
            )
        self._set_aside += cost
        try:
            yield bill
        finally:
            self._set_aside -= cost
            if bill.usage:
                self._pay(bill, bill.usage, model, estimated_input)

    def _pay(self, bill: "Bill", usage: Usage, model: str | None, estimated_input: int) -> None:
        self._answered_as[model] = bill.model
        self.expect_answers_of(usage.output or 0)
        self._tokens_per_estimate = max(self._tokens_per_estimate, (usage.input or 0) / estimated_input)
        if (cost := price(usage, self.prices, bill.model, model)) is not None:
            self.spent = (self.spent or 0) + cost
            self.is_estimated |= bill.is_estimated


class Bill:
    def __init__(self, usage: Usage, model: str | None) -> None:
        self.usage, self.model, self.is_estimated = usage, model, True

    def waive(self) -> None:
        self.usage = Usage()

    def settle(self, completion: dict[str, Any]) -> None:
        self.model = text(completion.get("model"))
        if reported := usage_in(completion):
            self.usage, self.is_estimated = reported, False
        else:
            self.usage = Usage(self.usage.input, round(of_text(as_text(message_of(completion)))))
