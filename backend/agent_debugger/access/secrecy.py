"""Takes secrets out of text that is bound for a log: those that this process holds, and what is written like one."""

import re
import threading
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[hidden]"

# A shorter one is hidden only as a whole word, or a key such as `x` would leave nothing to read.
_DISTINCTIVE_LENGTH = 8
_NAMES = "token|api[-_]?key|secret|password|passwd|signature|agent_debugger_session"
# In each, the first group stays.
_SHAPES = re.compile(
    "|".join(
        [
            r"()adb_[0-9a-f]{12}_[0-9a-f]+",
            r"(://)[^/\s'\"]{1,2000}(?=@)",
            r"(\bbearer(?: |%20|\+))(?!(?-i:TOKEN)\b)[^\s'\"&]+",
            r"(authorization\W{1,8}b?\W?basic )[^\s'\"&]+",
            rf"((?:{_NAMES}|[?&](?:key|sig|code))=)(?!(?-i:value)\b)[^\s'\"&;]+",
            rf"((?:{_NAMES})['\"][:,] ?b?['\"])[^'\"]+",
        ]
    ),
    re.IGNORECASE,
)

_lock = threading.Lock()
_held: dict[str, re.Pattern[str]] = {}


def keep_secret(*values: str | None) -> None:
    """For as long as the process lives, since a secret that was replaced may still be good elsewhere."""
    with _lock:
        for value in values:
            if value and value not in _held:
                _held[value] = _pattern_of(value)


def keep_login_secret(url: str | None) -> None:
    if login := re.search("://(?:[^/:]*:)?([^/]*)@", url or ""):
        keep_secret(login[1], unquote(login[1]))


def without_secrets(text: str) -> str:
    with _lock:
        longest_first = [_held[value] for value in sorted(_held, key=len, reverse=True)]
    for pattern in longest_first:
        text = pattern.sub(HIDDEN, text)
    return _SHAPES.sub(lambda found: found[found.lastindex or 0] + HIDDEN, text)


def _pattern_of(value: str) -> re.Pattern[str]:
    spellings = {value, repr(value)[1:-1], quote(value), quote(value, safe=""), quote_plus(value)}
    either = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.compile(either if len(value) >= _DISTINCTIVE_LENGTH else rf"(?<!\w)(?:{either})(?!\w)")
