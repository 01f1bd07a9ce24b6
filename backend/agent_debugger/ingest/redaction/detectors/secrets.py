"""Keys, tokens and passwords: by their issuer's prefix, or by what they are called."""

import base64
import binascii
import re

from agent_debugger.ingest.redaction.labels import PAIRINGS
from agent_debugger.ingest.redaction.rules import Field, Pattern, Rules, Sighting

_PREFIXES = (
    r"sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeoprs]-|xapp-|AIza|GOCSPX-|ya29\.|hf_|gsk_"
    r"|xai-|pplx-|r8_|nvapi-|lsv2_|tvly-|pcsk_|npm_|pypi-Ag|do[opr]_v1_|shp(?:at|ca|pa|ss)_|hv[sb]\.|adb_"
)
_PASSWORDS = r"passw(?:or)?d|passphrase|passcode|_pwd|_pass"
_KEYS = (
    r"secret|token|credentials?|amz-signature|authorization"
    r"|(?:api|access|account|secret|private|encryption|signing|subscription|license|auth|master)[ _.-]?key"
)
_GETS = r"""(?:["'`]|\*\*)?[ \t]*(?::(?:\*\* )?|=>?)[ \t]*"""
_QUOTES = "\"'`"
_BARE = r"""[^\s"'`,;&<>()\[\]{}\\]+"""
_OTHER_FIELD = r"""[,\s]+["']?\w+["']?(?:=|: ?)["'][\w .-]*["']"""
_PEM = "[A-Z ]*PRIVATE KEY(?: BLOCK)?-----"

# What stands where a secret would, in code, a template or a form.
_NO_VALUE = re.compile(
    rb"(?i)[*x.\s-]*|\$\{.*\}|\$[A-Z_]+|<.*>|\{.*\}|\[.*\]|%s|none|null|true|false|undefined|str|string|required|optional"
    rb"|yes|no|ok|[01]|passed|failed|[|>][+-]?"
)
_MEASURE = re.compile(rb"[\d.eE+-]+|\d{4}-\d\d-\d\d[T ].*")
_CODE = re.compile(rb"(?i)[a-z_]+(?:\.[a-z_]+)+|(?=.*?(?:passw(?:or)?d|secret|token|key))[a-z_]+|=.*")
# Unlike a variable or a type: `mysecretpassword`, `MySecretPassword`.
_PHRASE = re.compile(
    rb"(?!(?i:passw(?:or)?d|secret(?:str|string|bytes)?|token|key)\Z)(?:[A-Z]?[a-z]+|(?:[A-Z][a-z]+)+)"
)
_SETS_THE_ENVIRONMENT = re.compile(rb"(?:_PASS(?:W(?:OR)?D)?(?:=|: )|  value: )\Z")
# It holds a place in a list, and opens nothing. Outside a URL, a `pageToken` may be the key to a Facebook page.
_CURSOR = re.compile(rb"(?i)(?:\b(?:next(?:_?page)?|pagination|continuation)|[?&]page)_?token\W*\Z")
_ENDS_THE_VALUE = re.compile(rb"""[ \t]*(?:[\r\n,;&"']|\Z)""")


def _looks_random(value: bytes) -> bool:
    return bool(re.search(rb"\d", value) or len(re.findall(rb"[a-z][A-Z]", value)) > 3 or value.isupper())


def _is_password(value: bytes) -> bool:
    return not _NO_VALUE.fullmatch(value)


def _is_no_folder(value: bytes) -> bool:
    """`pwd` also names the working directory."""
    return _is_password(value) and not re.match(rb"[/~]|[A-Za-z]:(?:[\\/]|\Z)", value)


def _is_key(value: bytes) -> bool:
    """A model's tokens and the time to its first go by the same names."""
    if len(value) < 8 or len(value.split()) > 1 or not value.isascii() or _MEASURE.fullmatch(value):
        return False
    return _is_password(value) and (_looks_random(value) or (len(value) >= 16 and not _CODE.fullmatch(value)))


def _is_bare_password(seen: Sighting) -> bool:
    if not _is_password(seen.value) or (_is_code(seen) and not _is_password_in_words(seen)):
        return False
    return not seen.value.isalpha() or seen.before.endswith(b"=") or bool(_ENDS_THE_VALUE.match(seen.after))


def _is_password_in_words(seen: Sighting) -> bool:
    if _is_expression(seen) or seen.after.startswith(b")"):
        return False
    is_set = _SETS_THE_ENVIRONMENT.search(seen.before) and re.fullmatch(rb"[a-z_]+", seen.value)
    return bool(is_set or _PHRASE.fullmatch(seen.value))


def _is_code(seen: Sighting) -> bool:
    return _is_expression(seen) or bool(_CODE.fullmatch(seen.value))


def _is_expression(seen: Sighting) -> bool:
    return seen.after.startswith((b"(", b"[", b"{")) or seen.value == b"b"


def _is_named_key(seen: Sighting) -> bool:
    return _is_key(seen.value) and not _is_cursor(seen.before)


def _is_cursor(name: bytes) -> bool:
    return bool(_CURSOR.search(name))


def _is_issued(seen: Sighting) -> bool:
    """Unlike `hf_hub_download_url_v2`, it has a long word, or many digits."""
    words = re.split(rb"[_.-]", seen.value)
    is_long = any(len(word) >= 20 or (len(word) >= 12 and _looks_random(word)) for word in words)
    return is_long or len(re.findall(rb"\d", seen.value)) >= 6


def _is_login(seen: Sighting) -> bool:
    try:
        login = base64.b64decode(seen.value + b"==").decode()
    except (binascii.Error, UnicodeDecodeError):
        return False
    return ":" in login and login.isprintable()


def _named(names: str) -> str:
    """The name itself, or the key that a label gives it to: `name: DB_PASSWORD, value`."""
    forms = [names]
    for keys, labelled in PAIRINGS.items():
        label = rf"""\b(?:{"|".join(keys)}){_GETS}["']?[\w./#-]*(?:{names})["']?"""
        forms.append(rf"""{label}(?:{_OTHER_FIELD}){{0,3}}?[,\s]+["']?(?:{"|".join(labelled)})""")
    return f"(?:{'|'.join(forms)})"


def _assigned(names: str) -> str:
    return f"(?i){_named(names)}{_GETS}"


def _quoted(names: str, quote: str) -> str:
    opening = rf"(?:b|SecretStr\()?{quote}(?:(?:bearer|basic|token) )?"
    return rf"{_assigned(names)}{opening}(?P<secret>[^{quote}\r\n]+){quote}"


RULES = Rules(
    [
        Pattern("secret", rf"\b(?:{_PREFIXES})[\w-]{{14,}}", _is_issued),
        Pattern("secret", r"\b(?:A[KS]IA[A-Z\d]{16}|dapi[a-f\d]{32})\b|\bSG\.[\w-]{16,}\.[\w-]{16,}"),
        Pattern("secret", r"\beyJ[\w-]{8,}\.[\w-]{3,}\.[\w-]*"),
        # One that was cut off has no end.
        Pattern("secret", rf"-----BEGIN {_PEM}(?:(?:[\w\s+/=:,.]|-\w)*-----END {_PEM}|(?:\s*[\w+/=]{{16,}})+)"),
        Pattern("secret", r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"),
        Pattern("secret", r"""://[^\s:/"']*:(?P<secret>[^\s/"']+)@""", lambda seen: _is_password(seen.value)),
        Pattern("secret", r"(?i)\bbearer +(?P<secret>[\w.~+/-]*[\w=]=*)", lambda seen: _is_key(seen.value)),
        Pattern("secret", r"(?i)\bbasic (?P<secret>[A-Za-z\d+/]{8,}=*)", _is_login),
        Pattern("secret", r"""(?i)\bcookie["']?: *["']?(?P<secret>[\w.-]+=[^\r\n"']+)"""),
        Pattern("secret", rf"[?&](?:key|sig)=(?P<secret>{_BARE})", lambda seen: len(seen.value) >= 20),
        *(Pattern("secret", _quoted(_PASSWORDS, quote), lambda seen: _is_password(seen.value)) for quote in _QUOTES),
        *(Pattern("secret", _quoted(_KEYS, quote), _is_named_key) for quote in _QUOTES),
        Pattern("secret", rf"(?i)(?:{_PASSWORDS})>(?P<secret>[^<>\r\n]+)</", lambda seen: _is_password(seen.value)),
        Pattern("secret", rf"(?i)(?:{_KEYS})>(?P<secret>[^<>\s]+)</", _is_named_key),
        Pattern("secret", rf"(?i); ?pwd=(?P<secret>{_BARE})", lambda seen: _is_no_folder(seen.value)),
        Pattern(
            "secret",
            r"""[A-Z]_KEY(?:_BASE)?=["']?(?P<secret>[\w+/-]{20,}=*)""",
            lambda seen: _is_key(seen.value) and _is_issued(seen) and not _is_code(seen),
        ),
        Pattern(
            "secret",
            rf"""\bcurl(?: +[^\s]+)*? +(?:-u|--user) ["']?[\w.@-]+:(?P<secret>{_BARE})""",
            lambda seen: _is_password(seen.value),
        ),
        # One that ends its line may have any punctuation in it.
        Pattern(
            "secret",
            rf"""(?m)(?:(?i:{_named(_PASSWORDS)}): +|PASSWORD=)(?P<secret>[^\s"'`]*[^\s"'`.,;)\]}}])\r?$""",
            lambda seen: _is_password(seen.value) and bool(re.search(rb"\d", seen.value)),
        ),
        Pattern("secret", rf"{_assigned(_PASSWORDS)}[|>][+-]?\r?\n +(?P<secret>\S[^\r\n]*)"),  # A block in YAML.
        Pattern("secret", rf"{_assigned(_PASSWORDS)}(?P<secret>{_BARE})", _is_bare_password),
        Pattern(
            "secret",
            rf"(?i)(?:{_assigned(_KEYS)}|(?:{_KEYS}) is )(?:token )?(?P<secret>{_BARE})",
            lambda seen: _is_named_key(seen) and not _is_code(seen),
        ),
        Pattern(
            "secret",
            rf"""(?i)(?:{_PASSWORDS}) (?:is:? )?["']?(?P<secret>[^\s"']*[^\s"'.,;])""",
            lambda seen: len(seen.value) >= 6 and bool(re.search(rb"\d", seen.value)),
        ),
    ],
    [
        Field("secret", _PASSWORDS, _is_password),
        Field("secret", "passwords", _is_password),
        Field("secret", r"\bpwd", _is_no_folder),
        Field("secret", f"{_KEYS}|api[ _.-]?keys", _is_key, _is_cursor),
        Field("secret", "cookies?", lambda value: b"=" in value),
    ],
)
