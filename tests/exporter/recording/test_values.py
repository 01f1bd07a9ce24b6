import json
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from pathlib import PurePosixPath
from unittest.mock import MagicMock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, SecretStr

from agent_debugger_exporter._recording import values
from agent_debugger_exporter._recording.messages import conversation
from agent_debugger_exporter._recording.values import encoded, plain


class Opaque:
    def __repr__(self):
        return "Opaque()"


class Hostile:
    def __repr__(self):
        raise RuntimeError


class Colour(Enum):
    RED = "red"


@dataclass
class Order:
    item: object
    key: str = field(default="secret", repr=False)


class Login(BaseModel, arbitrary_types_allowed=True):
    password: SecretStr
    client: Opaque


def cycle():
    inner = {"n": 1}
    inner["me"] = [inner]
    return inner


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([1, Opaque(), Hostile()], [1, "Opaque()", "<Hostile whose repr failed>"]),
        (Order(Opaque()), {"item": "Opaque()"}),
        (Login(password="x", client=Opaque()), {"password": "SecretStr('**********')", "client": "Opaque()"}),
        ({"b", 1, "a"}, ["a", "b", 1]),
        (b"\xff", r"b'\xff'"),
        (cycle(), {"n": 1, "me": ["<dict that contains itself>"]}),
        ([[1]] * 2, [[1], [1]]),
        ({1: "a", "1": "b", (2, None): "c"}, {"1": "a", "1 (2)": "b", "[2,null]": "c"}),
        ((float("nan"), float("-inf")), ["NaN", "-Infinity"]),
        ([Colour.RED, date(2026, 1, 2), PurePosixPath("a/b")], ["red", "2026-01-02", "a/b"]),
        ([Order, Login], [repr(Order), repr(Login)]),
    ],
)
def test_only_the_leaf_that_json_cannot_hold_is_replaced(value, expected):
    assert plain(value) == expected


def test_iterators_are_never_consumed():
    numbers, squares, anything = iter([1, 2]), (n * n for n in [1, 2]), MagicMock()
    assert plain([numbers, squares, anything]) == [repr(numbers), repr(squares), repr(anything)]
    assert (list(numbers), list(squares), anything.mock_calls) == ([1, 2], [1, 4], [])


def test_a_small_object_that_stands_for_an_endless_document_is_cut(monkeypatch):
    monkeypatch.setattr(values, "MAX_VALUES", 1000)
    doubled = []
    for _ in range(500):
        doubled = [doubled, doubled]
    text = encoded(plain(doubled))
    assert "nested too deeply" in text and "…" in text and len(text) < 50_000


LEAVES = st.none() | st.booleans() | st.integers() | st.text()
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
ODD_LEAVES = LEAVES | st.floats() | st.binary() | st.text(st.characters(categories=["Cs"])) | st.decimals(0, 9)
ANYTHING = st.recursive(
    ODD_LEAVES,
    lambda inner: st.lists(inner) | st.dictionaries(ODD_LEAVES, inner) | st.sets(ODD_LEAVES) | st.builds(Order, inner),
    max_leaves=8,
)


@given(JSON)
def test_json_stays_as_it_is(value):
    assert json.loads(encoded(plain(value))) == value


@given(ANYTHING)
def test_anything_becomes_strict_json_and_some_conversation(value):
    json.loads(encoded(plain(value)).encode(), parse_constant=pytest.fail)
    assert all(message.keys() >= {"role", "parts"} for message in conversation(plain(value)))
