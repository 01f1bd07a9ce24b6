"""Redacts one text. JSON stays JSON, at any depth within strings, and all that is not replaced keeps its spelling."""

import hmac
import json
import re
from collections.abc import Callable
from functools import cache

from agent_debugger.ingest.redaction.detectors.digits import digits_of
from agent_debugger.ingest.redaction.escapes import MAX_LAYERS, views_of
from agent_debugger.ingest.redaction.finder import PLACEHOLDER, Finder
from agent_debugger.ingest.redaction.labels import PAIRED_KEYS, Labels
from agent_debugger.ingest.redaction.rules import LONGEST_NAME

_OPENS_JSON = re.compile(rb'\s*[\[{"]')
_TOKEN = re.compile(rb'(?P<text>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|(?P<number>-?\d[\d.eE+-]*+)|[{}\]]', re.DOTALL)
_INTEGER = re.compile(rb"(-?\d+)(?:\.0)?")
_SCHEME = re.compile(rb"(?i)(?:(?:bearer|basic|token) +)?")
# A pattern for order numbers must not take what a run is counted and held together by.
_MEASURE = re.compile(rb"(?i)tokens|token_?count|usage|duration|_ms\Z|_at\Z|created\Z|timestamp")
_LINK = re.compile(rb"(?i)(?:run|trace|span|step|parent)[._]?id\Z|caused_by\Z")
_OWN_ID = re.compile(rb"[a-f\d]{32}(?:-[a-f\d]{16})?|[a-f\d]{16}")
_FEWEST_DIGITS = 4
# So that a number is the same value however it is spaced, and an address in any case.
_PLAIN_FORMS: dict[str, Callable[[bytes], bytes]] = {"email": bytes.lower, "phone": digits_of, "card": digits_of}


class Redactor:
    """For one piece of work on one thread. It remembers what it has seen, since each prompt repeats the last."""

    def __init__(self, finder: Finder, key: bytes) -> None:
        self._finder, self._key = finder, key
        self._done: dict[tuple[bytes, bytes], bytes] = {}
        self._tokens: dict[tuple[bytes, bytes], tuple[bytes, bytes]] = {}
        self._fields_named = cache(finder.fields_named)
        # The kind of each value that was replaced.
        self.found: dict[bytes, str] = {}

    def text(self, text: str, name: str = "") -> str:
        """`name` is that of the field that holds it."""
        raw = text.encode(errors="surrogatepass")
        redacted = self.raw(raw, name.encode(errors="replace"))
        return text if redacted == raw else _decoded(redacted)

    def raw(self, text: bytes, name: bytes = b"", depth: int = 0) -> bytes:
        if (done := self._done.get((name, text))) is None:
            done = self._done[name, text] = self._by_name(text, name) or self._by_looks(text, depth)
        return done

    def number(self, literal: bytes, name: bytes) -> bytes | None:
        """The text that replaces it, if any."""
        if not (integer := _INTEGER.fullmatch(literal)) or _MEASURE.search(name):
            return None
        digits = integer[1]
        redacted = self.raw(digits, name) if len(digits) >= _FEWEST_DIGITS else self._by_name(digits, name)
        return None if redacted == digits else redacted

    def labels(self) -> Labels:
        return Labels(self._fields_named)

    def _by_name(self, text: bytes, name: bytes) -> bytes | None:
        if not name:
            return None
        if _OWN_ID.fullmatch(text) and _LINK.search(name):
            return text
        for field in self._fields_named(name):
            value = _SCHEME.sub(b"", text, count=1)
            if field.accepts(value) and not PLACEHOLDER.fullmatch(value):
                return text.removesuffix(value) + self._placeholder(field.kind, value)
        return None

    def _by_looks(self, text: bytes, depth: int) -> bytes:
        if not self._finder.may_find(text):
            return text
        if depth < MAX_LAYERS and _is_json(text):
            return self._json(text, depth + 1)
        pieces, place = [], 0
        for earlier in PLACEHOLDER.finditer(text):
            pieces += [self._plain(text[place : earlier.start()]), earlier[0]]
            place = earlier.end()
        return b"".join([*pieces, self._plain(text[place:])])

    def _plain(self, text: bytes) -> bytes:
        pieces, place = [], 0
        for start, end, kind in self._finder.find(text):
            pieces += [text[place:start], self._placeholder(kind, text[start:end])]
            place = end
        return b"".join([*pieces, text[place:]])

    def _json(self, text: bytes, depth: int) -> bytes:
        key, open_objects = b"", [self.labels()]

        def replaced(token: re.Match[bytes]) -> bytes:
            nonlocal key
            name, given = key, token[0]
            if given == b"{":
                open_objects.append(self.labels())
            elif given == b"}":
                open_objects.pop()
            elif key.lower() in PAIRED_KEYS and token.lastgroup == "text":
                name = open_objects[-1].name_of(key, _value_of(given))
            if (done := self._tokens.get((name, given))) is None:
                done = self._tokens[name, given] = self._token(token, name, depth)
            written, key = done
            return written

        return _TOKEN.sub(replaced, text)

    def _token(self, token: re.Match[bytes], name: bytes, depth: int) -> tuple[bytes, bytes]:
        """Also gives the name for the next. One holds for the value after it, and for each item if that is a list."""
        if token["number"]:
            redacted = self.number(token["number"], name)
            return b'"%s"' % redacted if redacted else token[0], name
        if not (literal := token["text"]):
            return token[0], b""
        value, colon = _value_of(literal), token["colon"] or b""
        if (redacted := self.raw(value, b"" if colon else name, depth)) != value:
            literal = json.dumps(_decoded(redacted), ensure_ascii=literal.isascii()).encode(errors="backslashreplace")
        return literal + colon, value[-LONGEST_NAME:] if colon else name

    def _placeholder(self, kind: str, written: bytes) -> bytes:
        value = views_of(written)[-1].text
        self.found[value] = kind
        plain = _PLAIN_FORMS.get(kind, bytes)(value) or value
        digest = hmac.digest(self._key, plain, "sha256")
        return f"[{kind}:{'abcdef'[digest[-1] % 6]}{digest.hex()[:11]}]".encode()


def _is_json(text: bytes) -> bool:
    if not _OPENS_JSON.match(text):
        return False
    try:
        json.loads(text.decode(errors="surrogatepass"), strict=False, parse_int=len)
    except (ValueError, RecursionError):
        return False
    return True


def _value_of(literal: bytes) -> bytes:
    if b"\\" not in literal:
        return literal[1:-1]
    return str(json.loads(_decoded(literal), strict=False)).encode(errors="surrogatepass")


def _decoded(text: bytes) -> str:
    """A pattern of single bytes may have cut a character in two."""
    try:
        return text.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return text.decode(errors="replace")
