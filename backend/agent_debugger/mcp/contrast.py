"""Two values, shown where they part."""

from os.path import commonprefix
from typing import Any

from agent_debugger.mcp.quoting import excerpt
from agent_debugger.model.json_values import as_text, dumps


def contrasted(a: Any, b: Any, size: int) -> tuple[str, str]:
    """A long start that they share is skipped. Values of two types are shown as JSON, so that 5 and "5" differ."""
    if a is None or b is None:
        return "nothing" if a is None else excerpt(a, size), "nothing" if b is None else excerpt(b, size)
    texts = [as_text(each) if type(a) is type(b) else dumps(each).decode() for each in (a, b)]
    shared = commonprefix(texts)
    skip = len(shared) - size // 8 if len(shared[:size].encode()) > size // 2 else 0
    return excerpt(texts[0], size, skip), excerpt(texts[1], size, skip)
