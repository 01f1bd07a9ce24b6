"""A text may be named by a field before it, as in `{"name": "password", "value": "…"}` or a form being filled."""

import re
from collections.abc import Callable

from agent_debugger.ingest.redaction.rules import LONGEST_NAME

# The keys of a label, and of what it labels. `name` with `text` is left out: that is a tool and its result.
PAIRINGS = {("name", "key", "label"): ("value",), ("field", "selector", "element"): ("value", "text")}
PAIRED_KEYS = {key.encode() for keys, labelled in PAIRINGS.items() for key in keys + labelled}
# What may follow the name, as in `Password textbox` or `input[name="password"]`.
AFTER_THE_NAME = r"(?: (?:field|input|textbox|box))?\W{0,3}"

_LABELLED = {key.encode(): labelled for keys, labelled in PAIRINGS.items() for key in keys}
_ENDING = re.compile(rf"(?i){AFTER_THE_NAME}\Z".encode())
# A button, a measure or a score.
_HOLDS_NOTHING = re.compile(rb"(?i:(?:forgot|reset|change|show|hide) (?:your )?password|first.token)\Z|_pass\Z")


class Labels:
    """Those of one object, as its fields go by."""

    def __init__(self, is_sought: Callable[[bytes], object]) -> None:
        self._is_sought = is_sought
        self._names: dict[bytes, bytes] = {}

    def name_of(self, key: bytes, text: bytes) -> bytes:
        """The name that a field goes by. One that is a label names later ones."""
        if labelled := _LABELLED.get(key.lower()):
            name = _ENDING.sub(b"", text[-LONGEST_NAME:], count=1)
            if self._is_sought(name) and not _HOLDS_NOTHING.search(name):
                self._names |= {each.encode(): name for each in labelled}
        return self._names.get(key.lower(), key)
