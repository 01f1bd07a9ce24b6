"""What a fork is likely to take."""

from itertools import islice

from agent_debugger.debug.estimates import estimate
from agent_debugger.dialects.usage import Usage
from agent_debugger.model.forks import Estimate
from agent_debugger.model.messages import Message, ToolDefinition
from agent_debugger.model.prices import Prices
from agent_debugger.whatif.budget import USUAL_ANSWER_TOKENS, price
from agent_debugger.whatif.forks.conversation import chain_from
from agent_debugger.whatif.forks.edits.start import Start
from agent_debugger.whatif.recording.parts import Call
from agent_debugger.whatif.sameness import calls_in


def estimate_of(starts: list[Start], samples: int, max_steps: int, max_cost_usd: float, prices: Prices) -> Estimate:
    """At the full price of every token, though a provider's cache may make samples cheaper."""
    chain = list(islice(chain_from(starts[0].call), max_steps))
    if len(chain) < max_steps and chain[-1].reply and calls_in(chain[-1].reply):
        chain.append(chain[-1])  # A fork goes on where the agent gave up.
    recorded = list(map(_usage, chain))
    usages, costs = [], []
    for start in starts:
        growth = _growth(start)
        for call, usage in zip(chain, recorded, strict=True):
            usages.append(Usage(max(1, (usage.input or 0) + growth), usage.output))
            costs.append(price(usages[-1], prices, start.model_for(call)))
    return Estimate(
        samples=samples * len(starts),
        model_calls=samples * len(usages),
        max_model_calls=samples * len(starts) * max_steps,
        input_tokens=samples * sum(usage.input or 0 for usage in usages),
        output_tokens=samples * sum(usage.output or 0 for usage in usages),
        cost_usd=None if None in costs else samples * sum(cost or 0 for cost in costs),
        max_cost_usd=max_cost_usd,
    )


def _usage(call: Call) -> Usage:
    answer = _tokens([call.reply], []) if call.reply else USUAL_ANSWER_TOKENS
    return Usage(call.usage.input or _tokens(call.context, call.tools), call.usage.output or answer)


def _growth(start: Start) -> int:
    """The tokens that the edits add to each call."""
    if not start.changes:
        return 0
    tools = start.call.tools if start.tools is None else start.tools
    return _tokens(start.context.messages(), tools) - _tokens(start.call.context, start.call.tools)


def _tokens(messages: list[Message], tools: list[ToolDefinition]) -> int:
    of_messages, of_tools = estimate(messages, tools, None)
    return sum(of_messages) + of_tools
