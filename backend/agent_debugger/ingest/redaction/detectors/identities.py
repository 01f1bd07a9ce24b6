"""Who used the agent, and on which machine. Only an anonymised export looks for these."""

import re
from collections.abc import Iterable

import re2

from agent_debugger.ingest.redaction.rules import Field, Pattern, Rules, Sighting

_SHORTEST = 4
# A user of such a name would take the roles and the types of every message along.
_COMMON = re.compile("user|assistant|system|developer|tool|model|human|agent|text|name|default|anonymous|unknown", re.I)
_FIELDS = [
    Field("user", r"user[._-]?(?:id|name|full_name|hash|account_id|account_uuid)"),
    Field("user", r"enduser\.id|trace\.user|process\.owner"),
    Field("host", r"host\.(?:name|id|ip|mac)|client\.address|client_ip"),
]


def rules_for_users(user_ids: Iterable[str]) -> Rules:
    """An id is also found in text, unless it is too short or too common to tell from a word."""
    telling = {each for each in user_ids if len(each) >= _SHORTEST and not _COMMON.fullmatch(each)}
    longest_first = "|".join(map(re2.escape, sorted(telling, key=len, reverse=True)))
    return Rules([Pattern("user", longest_first, _is_whole_word)] if telling else [], list(_FIELDS))


def _is_whole_word(seen: Sighting) -> bool:
    return not seen.before[-1:].isalnum() and not seen.after[:1].isalnum()
