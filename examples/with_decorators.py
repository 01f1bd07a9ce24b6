"""A hand-written agent loop, recorded with the decorators. Needs openai and agent-debugger-exporter."""

import json
import os

from openai import OpenAI

from agent_debugger_exporter import agent, decide, model_call, session, set_outcome, setup, tool

setup(service_name="shop")

MODEL = os.environ.get("OPENAI_MODEL", "gpt-4o-mini")
openai = OpenAI()


@tool
def lookup_order(order_id: str) -> dict:
    decide(reads=[f"order:{order_id}"])
    return {"order_id": order_id, "total": 59.9, "status": "delivered"}


@tool
def issue_refund(order_id: str, amount: float) -> dict:
    if amount > 59.9:
        set_outcome("failure")
        raise ValueError("The amount exceeds the order's total.")
    decide(changes=[{"op": "upsert", "id": "refund:R-77", "label": f"{amount} for {order_id}"}])
    set_outcome("success")
    return {"refund_id": "R-77"}


def definition(name: str, **types: str) -> dict:
    properties = {argument: {"type": kind} for argument, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


TOOLS = {"lookup_order": lookup_order, "issue_refund": issue_refund}
DEFINITIONS = [
    definition("lookup_order", order_id="string"),
    definition("issue_refund", order_id="string", amount="number"),
]


@agent(name="support", version="1.0")
def support(question: str) -> str:
    messages = [
        {"role": "system", "content": "You handle refunds. Look the order up first."},
        {"role": "user", "content": question},
    ]
    for _ in range(10):
        with model_call(MODEL, messages=messages, tools=DEFINITIONS) as call:
            response = openai.chat.completions.create(model=MODEL, messages=messages, tools=DEFINITIONS)
            call.set_response(response)
        reply = response.choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages.append(reply)
        for asked in reply.tool_calls:
            try:
                result = TOOLS[asked.function.name](**json.loads(asked.function.arguments))
            except ValueError as error:
                result = {"error": str(error)}
            messages.append({"role": "tool", "tool_call_id": asked.id, "content": json.dumps(result)})
    raise RuntimeError("No answer after 10 turns.")


with session("chat-1", user_id="customer-7"):
    print(support("Please refund order A-1042."))
