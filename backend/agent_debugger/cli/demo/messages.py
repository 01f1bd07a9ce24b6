"""Messages in the shape that the GenAI conventions give them."""

import secrets
from typing import Any

Part = dict[str, Any]
Message = dict[str, Any]


def text(content: str) -> Part:
    return {"type": "text", "content": content}


def tool_call(name: str, **arguments: Any) -> Part:
    return {"type": "tool_call", "id": f"call_{secrets.token_hex(6)}", "name": name, "arguments": arguments}


def tool_response(call: Part, response: Any) -> Part:
    return {"type": "tool_call_response", "id": call["id"], "response": response}


def message(role: str, *parts: Part) -> Message:
    return {"role": role, "parts": list(parts)}


def tool_calls_of(reply: Message) -> list[Part]:
    return [part for part in reply["parts"] if part["type"] == "tool_call"]


def text_of(said: Message) -> str:
    return " ".join(part["content"] for part in said["parts"] if part["type"] == "text")


def latest_results(context: list[Message]) -> tuple[str | None, list[Any]]:
    """The tool that was used last, if any, and what each of its calls gave."""
    if context[-1]["role"] != "tool":
        return None, []
    return tool_calls_of(context[-2])[0]["name"], [part["response"] for part in context[-1]["parts"]]
