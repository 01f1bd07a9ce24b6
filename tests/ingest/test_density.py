import json
from contextlib import nullcontext, suppress
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_debugger.ingest import density
from agent_debugger.ingest.density import TooManyObjects, check_brackets, check_messages
from agent_debugger.ingest.signals import TRACES
from tests.ingest.test_decoders import REQUESTS


def messages_in(message):
    fields = [value if field.is_repeated else [value] for field, value in message.ListFields() if field.message_type]
    return sum(1 + messages_in(each) for values in fields for each in values)


def check(body, most):
    with patch.object(density, "_most_objects", return_value=most):
        check_messages(TRACES.message, body)


@settings(max_examples=20)
@given(REQUESTS[TRACES])
def test_messages_are_counted_as_protobuf_finds_them(message):
    check(body := message.SerializeToString(), messages_in(message))
    with pytest.raises(TooManyObjects):
        check(body, messages_in(message) - 1)


@given(st.lists(st.sampled_from(b"\x00\x01\x02\x08\x09\x0a\x0b\x0c\x0d\x12\x7f\x80\xff")).map(bytes))
def test_counting_never_fails_on_bytes_that_are_malformed(body):
    with suppress(TooManyObjects):
        assert check(body, len(body) // 3) is None


@given(st.lists(st.text(',"\\a', max_size=5), min_size=9, max_size=12), st.integers(1, 9))
def test_values_are_counted_whatever_their_strings_hold(texts, piece_bytes):
    body = json.dumps(texts).encode()
    expected = pytest.raises(TooManyObjects) if len(texts) - 1 > 10 else nullcontext()
    with patch.multiple(density, _most_objects=lambda _: 5, _PIECE_BYTES=piece_bytes), expected:
        check_brackets(body)
