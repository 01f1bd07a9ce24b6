"""Reads the setting `redact`: the names of detectors, and the user's own patterns."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

import re2

from agent_debugger.ingest.redaction.detectors import DETECTORS
from agent_debugger.ingest.redaction.finder import options
from agent_debugger.ingest.redaction.rules import Pattern, Rules
from agent_debugger.model.errors import Invalid

MAX_CHOICES = 100
MAX_PATTERN_LENGTH = 2000
# RE2's instructions, in all. At worst each is tried on each byte.
MAX_PROGRAM_SIZE = 50_000

_KIND = re.compile(rb"[A-Za-z_]\w{0,31}")
_MEANT = {"credit_card": "card", "creditcard": "card", "phone_number": "phone", "api_key": "secrets", "keys": "secrets"}
_NOT_IN_RE2 = re.compile(r"\(\?<?[=!]|\(\?P=|\\[1-9]")


def rules_for(choices: Sequence[str]) -> Rules:
    """Raises Invalid."""
    if len(choices) > MAX_CHOICES:
        raise Invalid(f"`redact` may list {MAX_CHOICES} detectors and patterns. Join some with `|`.")
    rules, size = Rules(), 0
    for choice in dict.fromkeys(choices):
        if choice in DETECTORS:
            rules += DETECTORS[choice]
            continue
        _refuse_misspelt_detector(choice)
        if (size := size + _checked_size(choice)) > MAX_PROGRAM_SIZE:
            raise _refusal(choice, "makes the patterns too large to run quickly. Use smaller repeat counts")
        rules.patterns.append(Pattern("redacted", choice, is_built_in=False))
    return rules


def _refuse_misspelt_detector(choice: str) -> None:
    """As a pattern it would redact one word, and the user would think themselves safe."""
    word = re.sub("[ -]", "_", choice.strip().lower())
    if all(each.strip("_") in DETECTORS for each in word.split(",")) and "," in word:
        raise _refusal(choice, "names several detectors. List each by itself")
    if not word.isidentifier():
        return
    if meant := _MEANT.get(word.removesuffix("s")) or next(iter(get_close_matches(word, DETECTORS, cutoff=0.8)), None):
        raise _refusal(choice, f"is no detector. Did you mean `{meant}`? To redact this very word, write (?:{choice})")


def _checked_size(choice: str) -> int:
    if len(choice) > MAX_PATTERN_LENGTH:
        raise _refusal(choice, f"is longer than {MAX_PATTERN_LENGTH:,} characters. Split it")
    try:
        compiled = re2.compile(choice.encode(errors="replace"), options(4 << 20))
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")[:200]
        if _NOT_IN_RE2.search(choice):
            reason += ". RE2 has no lookaround or back-references; to replace only a part, name it: id=(?P<id>\\d+)"
        raise _refusal(choice, f"is neither a detector ({', '.join(DETECTORS)}) nor a pattern: {reason}") from None
    if not choice.strip() or compiled.search(b""):
        raise _refusal(choice, "matches where there is nothing. Use + for *, or leave it out")
    if not all(map(_KIND.fullmatch, compiled.groupindex)):
        raise _refusal(choice, "names a group oddly. A name starts with a letter, and has up to 32 ASCII characters")
    return int(compiled.programsize)


def _refusal(choice: str, reason: str) -> Invalid:
    return Invalid(f"In `redact`, `{choice[:80]}` {reason}.")
