"""A LangGraph agent. Needs langchain, langchain-openai and agent-debugger-exporter."""

import os

from langchain.agents import create_agent
from langchain_core.tracers.langchain import wait_for_all_tracers

from agent_debugger_exporter import setup

setup(service_name="shop")
# LangChain's own tracer then makes OpenTelemetry spans, and uploads nothing to LangSmith.
os.environ.update(LANGSMITH_TRACING="true", LANGSMITH_TRACING_MODE="otel")


def lookup_order(order_id: str) -> dict:
    """Gives an order's total and status."""
    return {"order_id": order_id, "total": 59.9, "status": "delivered"}


def issue_refund(order_id: str, amount: float) -> dict:
    """Pays an amount back."""
    return {"refund_id": "R-77"}


support = create_agent(
    f"openai:{os.environ.get('OPENAI_MODEL', 'gpt-4o-mini')}",
    tools=[lookup_order, issue_refund],
    system_prompt="You handle refunds. Look the order up first.",
    name="support",
)

try:
    question = {"role": "user", "content": "Please refund order A-1042."}
    state = support.invoke({"messages": [question]}, {"configurable": {"thread_id": "chat-1"}})
    print(state["messages"][-1].text)
finally:
    wait_for_all_tracers()  # LangChain makes its spans on a thread of its own.
