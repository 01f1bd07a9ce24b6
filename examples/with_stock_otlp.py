"""An agent that knows nothing of agent-debugger: OpenTelemetry's own exporter finds it by the standard variables.

    OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318 OTEL_SERVICE_NAME=shop python with_stock_otlp.py

Needs pydantic-ai-slim[openai], opentelemetry-sdk and opentelemetry-exporter-otlp-proto-http.
"""

import os

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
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


print(support.run_sync("Please refund order A-1042.", conversation_id="chat-1").output)
