"""Rules as people save them, in JSON or TOML. The server judges each rule."""

import json
import re
import tomllib
from typing import Any

from agent_debugger.cli.api import Json
from agent_debugger.cli.given import Given
from agent_debugger.model.errors import Invalid

_OPENS_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_SHAPE = 'In JSON, write {"rules": [{...}]}; in TOML, a [[rules]] table for each.'


def read_rule_file(name: str, encoding: str | None) -> Json:
    """`-` is standard input. The content says which format it is, whatever the name."""
    source = "Standard input" if name == "-" else name
    text = Given(encoding).file(name, source)
    is_json = bool(_OPENS_JSON.match(text)) or name.lower().endswith(".json")
    try:
        book = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"{source} is not valid {'JSON' if is_json else 'TOML'}: {error}.") from None
    book = {"rules": book} if isinstance(book, list) else book
    if not isinstance(book, dict) or not isinstance(book.get("rules"), list):
        raise Invalid(f"{source} has no list named `rules`. {_SHAPE}")
    if stray := next((key for key in book if key != "rules"), None):
        raise Invalid(f"{source} has {stray[:40]!r} outside its rules, where it would do nothing. {_SHAPE}")
    try:
        json.dumps(book, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, TypeError, RecursionError):
        raise Invalid(f"{source} has a value that is neither valid text nor a finite number.") from None
    return book


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """The last would win in silence, and a limit would be lost."""
    fields: Json = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"an object has {name[:40]!r} twice")
        fields[name] = value
    return fields
