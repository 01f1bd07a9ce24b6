"""An error's message without its variable parts, so that errors of one kind are counted together."""

import re
from functools import lru_cache

from agent_debugger.index.gist import cut

_READ_LENGTH = 600
_FORM_LENGTH = 200

# The first that matches at a place wins. Numbers and ids are both `n`, since an id may happen to be all digits.
_PARTS = re.compile(
    r"""
      (?P<url>\b[a-z][a-z0-9+.-]{1,20}://[^\s"'<>)]+)
    | (?P<email>\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)
    | (?P<time>\b\d{4}-\d\d-\d\d(?:[T\ ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?)
    | (?P<kept>(?i:\b(?:http|status|code|errno|error)\b[\ :=]{1,3})[1-5]\d\d\b(?![.,]\d)
        | \b[45]\d\d(?=\ [A-Z][a-z])
        | ["'][a-z_]{1,30}["'](?=:\ ?["'{\[\dtfnTFN]))
    | (?P<quoted>(?<!\w)(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|“[^”\n]*”))
    | (?P<path>(?<![\w/])(?:~|\.{1,2}|[A-Za-z]:)?(?:[/\\][\w.@+-]+){2,}[/\\]?
        | (?<![\w./-])[\w.-]*(?:/[\w.-]+)+\.[A-Za-z]\w{0,6}\b)
    | (?P<n>(?<![A-Za-z0-9_-])[+$€£¥]?(?=[A-Za-z_-]*\d)[A-Za-z0-9_-]+(?:[.,:+]\d[A-Za-z0-9_-]*)* | \b[a-f]{8,}\b)
    """,
    re.VERBOSE,
)
_ERROR_RESULT = re.compile(
    r"""(?i:error|failed|fatal)\b ?[:!-]|[\w.]*(?:Error|Exception)[:(]|Traceback \(most|An error occurred"""
    r"""|\{"error":(?!null|false|0|""|\[\]|\{\})|\{"(?:success|ok)":false|\{"status":"(?:error|failed)"""
)
_TRACEBACK = "Traceback (most recent call last):"
_UNINDENTED = re.compile(r"\n(?=\S)")
_STACK_FRAME = re.compile(r"\n[ \t]+at ")
_LIST = re.compile(r"(<\w+>)(?:, ?\1)+")
# A quoted sentence, as in ValueError('no such order'), is the message itself.
_SENTENCE_WORDS = 3
_BEFORE_A_MESSAGE = ("(", "': ", '": ', '":')


def reads_like_an_error(result: str) -> bool:
    """Many tools return their errors. `result` is a gist, so its JSON has no spaces."""
    return bool(_ERROR_RESULT.match(result))


def form_of(error: str) -> str:
    return _form_of(_without_stack(error)[:_READ_LENGTH])


def _without_stack(error: str) -> str:
    """Python puts the message after the frames, and Java and JavaScript before them."""
    if _TRACEBACK in error:
        _, *message = _UNINDENTED.split(error.rpartition(_TRACEBACK)[2], maxsplit=1)
        return message[0] if message else error
    return _STACK_FRAME.split(error, maxsplit=1)[0] or error


@lru_cache(maxsize=1024)
def _form_of(error: str) -> str:
    form = _PARTS.sub(_placeholder, " ".join(error.split()))
    return cut(_LIST.sub(r"\1", form), _FORM_LENGTH)


def _placeholder(match: re.Match[str]) -> str:
    found, kind = match[0], match.lastgroup
    if kind == "kept":
        return found
    if kind != "quoted":
        return f"<{kind}>"
    inner = found[1:-1]
    is_message = len(inner.split()) >= _SENTENCE_WORDS and match.string.endswith(_BEFORE_A_MESSAGE, 0, match.start())
    return found[0] + (_PARTS.sub(_placeholder, inner) if is_message else "<text>") + found[-1]
