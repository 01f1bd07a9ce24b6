"""A value may be named by a field before it, as in `{"name": "password", "value": "…"}` or a form being filled."""

import re

# `name` with `text` is left out: that is a tool and its result.
_LABELLED = dict.fromkeys([b"name", b"key", b"label"], (b"value",))
_LABELLED_IN_A_FORM = dict.fromkeys([b"field", b"selector", b"element"], (b"value", b"text"))
HOLDERS = _LABELLED | _LABELLED_IN_A_FORM

# What may follow the name, as in `Password textbox` or `input[name="password"]`.
AFTER_THE_NAME = r"(?: (?:field|input|textbox|box))?\W{0,3}"
_ENDING = re.compile(rf"(?i){AFTER_THE_NAME}\Z".encode())
_LONGEST = 100


def names_given_by(key: bytes, label: bytes) -> dict[bytes, bytes]:
    """The name that `label` gives to later fields, by their own in lower case."""
    return dict.fromkeys(HOLDERS[key], _ENDING.sub(b"", label[-_LONGEST:], count=1))
