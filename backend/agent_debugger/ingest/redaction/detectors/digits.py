"""What phone and card numbers have in common."""

import re

from agent_debugger.ingest.redaction.rules import Sighting

# A space or a dash, also as typeset.
GAP = r" \x{a0}\x{202f}\x{2010}-\x{2013}-"
# Between a label and its number, also in Markdown or XML.
IS = r"""(?:[ _-]?(?:number|num|no\.?))?(?: is)?["':=# *`>]{1,6}"""

_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_RUNS_ON = re.compile(rb"(?:[0-9A-Za-z]|\d[.:-]|\b[0-9a-f]{4,8}-)\Z")
_GOES_ON = re.compile(rb"[.:]\d|-[0-9a-f]{4}")


def digits_of(value: bytes) -> bytes:
    return value.translate(None, _NOT_DIGITS)


def stands_alone(seen: Sighting) -> bool:
    """Not as a part of a fraction, a time or a UUID."""
    return not _RUNS_ON.search(seen.before) and not _GOES_ON.match(seen.after)
