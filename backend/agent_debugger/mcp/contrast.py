"""Two values, shown where they part."""

from typing import Any

from rapidfuzz.distance import Prefix

from agent_debugger.mcp.quoting import escaped, excerpt
from agent_debugger.model.json_values import as_text, dumps


def contrasted(a: Any, b: Any, size: int) -> tuple[str, str]:
    """A long start that they share is skipped. Scalars of two types are shown as JSON, so that 5 and "5" differ."""
    if a is None or b is None:
        return "nothing" if a is None else excerpt(a, size), "nothing" if b is None else excerpt(b, size)
    is_container = isinstance(a, dict | list) or isinstance(b, dict | list)
    texts = [as_text(each) if type(a) is type(b) or is_container else dumps(each).decode() for each in (a, b)]
    shared = texts[0][: Prefix.similarity(texts[0], texts[1])]
    is_long = len(escaped(shared[:size]).encode()) > size // 2
    skip = len(shared) - min(size // 6, len(shared) // 3) if is_long else 0
    return excerpt(texts[0], size, skip), excerpt(texts[1], size, skip)
