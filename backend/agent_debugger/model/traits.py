"""A trait is one thing that is true of a run, such as a tool that it called. It is written as a JSON array."""

from typing import Any, Literal

from agent_debugger.model.json_values import as_text, dumps, loads

# The simpler ones first: of two that hold for the same runs, the simpler is the one to name.
TraitKind = Literal[
    "tool",
    "agent",
    "version",
    "prompt_version",
    "model",
    "setting",
    "environment",
    "service",
    "tag",
    "metadata",
    "sub_agent",
    "step_error",
    "tool_error",
    "argument",
    "magnitude",
    "repeats",
    "both",
    "before",
    "then",
    "first",
    "last",
    "error",
]

# Each completes "Runs that ...".
_PHRASES: dict[str, str] = {
    "tool": "call {}",
    "agent": "are of the agent {}",
    "version": "are of version {}",
    "prompt_version": "have the prompt {}",
    "model": "use the model {}",
    "setting": "set {} to {}",
    "environment": "are in the environment {}",
    "service": "are of the service {}",
    "tag": "are tagged {}",
    "metadata": "have the metadata {} = {}",
    "sub_agent": "use the sub-agent {}",
    "step_error": "get from {} the error “{}”",
    "tool_error": "get an error from {}",
    "argument": "call {} with {} = {}",
    "magnitude": "call {} with {} {}",
    "repeats": "call {} three times or more",
    "both": "call both {} and {}",
    "before": "call {} before they first call {}",
    "then": "call {} and right after it {}",
    "first": "start with {}",
    "last": "end with {}",
    "error": "have the error “{}”",
}


def trait(kind: TraitKind, *parts: Any) -> str:
    return dumps([kind, *parts]).decode()


def parts_of(written: str) -> list[Any]:
    """The kind, and then what it is about."""
    parts: list[Any] = loads(written)
    return parts


def phrase_for(written: str) -> str:
    kind, *parts = parts_of(written)
    return _PHRASES[kind].format(*(as_text(part) or '""' for part in parts))


def phrase_against(written: str) -> str:
    """For the runs without it."""
    phrase = phrase_for(written)
    return phrase.replace("are", "are not", 1) if phrase.startswith("are ") else f"do not {phrase}"
