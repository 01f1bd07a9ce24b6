"""Agent loops around the official clients, in each form. They import nothing of ours, as a user's would not."""

import json

SYSTEM = "You are the support agent of Kestrel Outfitters. Check the order before you refund."
QUESTION = "Order A-1042 arrived torn. Please refund it. Grüße, 東京"


def lookup_order(order_id: str) -> dict:
    """Look up an order by its id."""
    return {"order_id": order_id, "total": 59.9, "status": "delivered"}


def issue_refund(order_id: str, amount: float) -> dict:
    """Refund an amount on an order."""
    if amount > 59.9:
        raise ValueError(f"amount {float(amount)} exceeds order total 59.9")
    return {"refund_id": "R-77", "ok": True}


def run_tool(name, arguments):
    try:
        return json.dumps({"lookup_order": lookup_order, "issue_refund": issue_refund}[name](**arguments))
    except ValueError as error:
        return f"Error: {error}"


def chat(client, stream=False, system=SYSTEM, question=QUESTION, tool=run_tool):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    while True:
        if stream:
            with client.chat.completions.stream(model="m", messages=messages) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(model="m", messages=messages).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in reversed(message.tool_calls):
            result = tool(call.function.name, json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def responses(client, stream=False, system=SYSTEM, question=QUESTION, tool=run_tool, stored=False):
    asked = {"model": "m", "instructions": system, "reasoning": {"summary": "auto"}}
    items = [{"role": "user", "content": question}]
    while True:
        if stream:
            with client.responses.stream(input=items, **asked) as events:
                reply = events.get_final_response()
        else:
            reply = client.responses.create(input=items, **asked)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return reply.output_text
        if stored:
            asked["previous_response_id"] = reply.id
        items = [] if stored else items + reply.output
        for call in reversed(calls):
            result = tool(call.name, json.loads(call.arguments))
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})


def stored_responses(client, **options):
    return responses(client, stored=True, **options)


def messages(client, stream=False, system=SYSTEM, question=QUESTION, tool=run_tool):
    asked = {"model": "m", "max_tokens": 2048, "thinking": {"type": "enabled", "budget_tokens": 1024}}
    asked["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
    history = [{"role": "user", "content": question}]
    while True:
        if stream:
            with client.messages.stream(messages=history, **asked) as events:
                reply = events.get_final_message()
        else:
            reply = client.messages.create(messages=history, **asked)
        if reply.stop_reason != "tool_use":
            return reply.content[-1].text
        calls = [block for block in reversed(reply.content) if block.type == "tool_use"]
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": tool(c.name, c.input)} for c in calls]
        history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


LOOPS = [chat, responses, stored_responses, messages]


def client_for(loop, url, key="none", **options):
    """`url` ends before /v1. The client refuses an answer that does not fit its own types."""
    import anthropic
    import openai

    options |= {"api_key": key, "_strict_response_validation": True}
    if loop is messages:
        return anthropic.Anthropic(base_url=url, **options)
    return openai.OpenAI(base_url=f"{url}/v1", **options)
