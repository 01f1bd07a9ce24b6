"""Email addresses."""

from agent_debugger.ingest.redaction.rules import Pattern, Rules, Sighting

# Not every letter: in a script without spaces, the sentence around an address would go with it.
_LETTER = r"\p{Latin}\p{Cyrillic}\p{Greek}\x{300}-\x{36f}"
_LOCAL = rf"(?:\b[oOdD]')?[{_LETTER}\d][{_LETTER}\d._+-]*"
_DOMAIN = rf"(?:[{_LETTER}\d-]+\.)+(?:xn--[a-z\d]+|[{_LETTER}]{{2,}})"
_FILES = (b".png", b".jpg", b".jpeg", b".gif", b".svg", b".webp")


def _is_address(seen: Sighting) -> bool:
    return not seen.value.startswith(b"git@") and not seen.value.lower().endswith(_FILES)


RULES = Rules([Pattern("email", f"{_LOCAL}@{_DOMAIN}", _is_address)])
