"""A pydantic-ai agent. Needs pydantic-ai-slim[openai] and agent-debugger-exporter."""

import os

from pydantic_ai import Agent

from agent_debugger_exporter import session, setup

setup(service_name="shop")
Agent.instrument_all()

support = Agent(
    f"openai-chat:{os.environ.get('OPENAI_MODEL', 'gpt-4o-mini')}",
    name="support",
    instructions="You handle refunds. Look the order up first.",
)


@support.tool_plain
def lookup_order(order_id: str) -> dict:
    """Gives an order's total and status."""
    return {"order_id": order_id, "total": 59.9, "status": "delivered"}


@support.tool_plain
def issue_refund(order_id: str, amount: float) -> dict:
    """Pays an amount back."""
    return {"refund_id": "R-77"}


with session("chat-1", user_id="customer-7"):
    print(support.run_sync("Please refund order A-1042.").output)
