"""Keeps the setting `redact`, its earlier values, and the key of the placeholders."""

from collections.abc import Mapping

from agent_debugger.ingest.redaction.choices import rules_for
from agent_debugger.model.json_values import as_text, loads

REDACTION_KEY = "redaction_key"

_CHOICES, _EARLIER = "redact", "redacted_before"
_MOST_EARLIER = 100


class RedactionSettings:
    """The choices are no secret, so that a lost encryption key does not switch redaction off."""

    def __init__(self, saved: Mapping[str, str]) -> None:
        self.choices: list[str] = loads(saved.get(_CHOICES, "[]"))
        self.earlier: list[list[str]] = loads(saved.get(_EARLIER, "[]"))
        self.key = bytes.fromhex(saved[REDACTION_KEY])

    def changes_for(self, choices: list[str]) -> dict[str, str | None]:
        """Raises Invalid."""
        rules_for(choices)
        earlier = [each for each in self.earlier if each != self.choices] + [self.choices] * bool(self.choices)
        return {_CHOICES: as_text(list(dict.fromkeys(choices))), _EARLIER: as_text(earlier[-_MOST_EARLIER:])}
