"""A flag's text or JSON: as it was typed, or from @FILE."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import BadJson, loads

MAX_FILE_BYTES = 32 << 20

_LINE_END = re.compile("\r\n?")


class Given:
    """`encoding` is for the files that are neither Unicode nor marked as such."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding

    def text(self, value: str, flag: str) -> str:
        """`@-` is standard input, and `@@` opens a text that itself starts with @."""
        if value.startswith("@@") or not value.startswith("@"):
            return value.removeprefix("@")
        return self.file(value[1:], f"{value[1:]}, given to {flag},", " Text that starts with @ is written with @@.")

    def file(self, name: str, source: str, advice: str = "") -> str:
        """`source` is what a message calls it, and `advice` is for when it cannot be read."""
        text = self._decoded(_read(name, source, advice), source)
        if "\0" in text:
            raise Invalid(f"{source} is not text. Save it as UTF-8.")
        return _LINE_END.sub("\n", text).rstrip("\n")

    def json(self, value: str, flag: str, kind: type[dict[str, Any] | list[Any]]) -> Any:
        try:
            parsed = parsed_json(self.text(value, flag))
        except BadJson as error:
            raise Invalid(f"{flag} takes JSON, or @FILE that holds it: {error}.") from None
        if not isinstance(parsed, kind):
            raise Invalid(f"{flag} takes a JSON {'object' if kind is dict else 'array'}.")
        return parsed

    def pair(self, value: str, flag: str, key_name: str) -> tuple[str, str]:
        key, equals, rest = value.partition("=")
        if not (key and equals):
            raise Invalid(f"{flag} takes {key_name}=TEXT or {key_name}=@FILE, not {value[:40]!r}.")
        return key, self.text(rest, flag)

    def _decoded(self, content: bytes, source: str) -> str:
        detected = json.detect_encoding(content)
        encoding = self._encoding if self._encoding and detected == "utf-8" else detected
        try:
            return content.decode(encoding)
        except LookupError:
            raise Invalid(f"--encoding takes a name such as cp1252 or shift_jis, not {encoding[:40]!r}.") from None
        except UnicodeError:
            advice = "Save it as UTF-8, or name its encoding, as in --encoding cp1252."
            raise Invalid(f"{source} is not {encoding.upper()} text. {advice}") from None


def parsed_json(text: str) -> Any:
    """Numbers keep their spelling. Raises BadJson."""
    with as_written():
        return loads(text)


def _read(name: str, source: str, advice: str) -> bytes:
    try:
        if name == "-":
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(name).expanduser().open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "there is no such home directory"
        raise Invalid(f"{source} cannot be read: {cause}.{advice}") from None
    if len(content) > MAX_FILE_BYTES:
        raise Invalid(f"{source} is over {MAX_FILE_BYTES >> 20} MiB.")
    return content
