from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from agent_debugger.model.errors import BadCursor
from agent_debugger.model.times import from_ns
from agent_debugger.store.sql.cursors import cursor_at, read_cursor

IDS = st.binary(min_size=16, max_size=16).map(bytes.hex)


@given(st.datetimes(datetime(1971, 1, 1), datetime(2250, 1, 1), timezones=st.just(UTC)), IDS)
def test_a_cursor_gives_back_its_place(moment, id):
    ns, found = read_cursor(cursor_at(moment, id))
    assert (from_ns(ns), found) == (moment, id)


@given(st.integers(-1, 10**20).map(str) | st.text("09²٣-+_ \n", max_size=3), IDS | st.text(max_size=3))
def test_any_cursor_is_refused_or_fits_a_database(time, id):
    try:
        ns, found = read_cursor(f"{time}-{id}")
    except BadCursor:
        return
    assert 0 <= ns < 2**63 and ns == int(time) and len(bytes.fromhex(found)) == 16
