from datetime import UTC, datetime, timedelta

import pytest

from agent_debugger.model.audit import AuditEntry, AuditFilter
from agent_debugger.model.errors import Invalid

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
ENTRIES = [
    AuditEntry(id="0" * 32, at=NOON, actor="qa", action="view", target="run 1", status=200),
    AuditEntry(id="1" * 32, at=NOON, actor="qa", action="search", target="runs", detail="q=100% Köln", status=200),
    AuditEntry(id="2" * 32, at=NOON + timedelta(hours=1), actor=None, action="sign_in", target="server", status=401),
]


def test_entries_are_kept_once_and_paged_newest_first(reopen):
    reopen().audit.append(ENTRIES + ENTRIES[:1])
    audit = reopen().audit
    first = audit.page(AuditFilter(), 2)
    last = audit.page(AuditFilter(), 2, first.next_cursor)
    assert (first.entries + last.entries, last.next_cursor) == (ENTRIES[::-1], None)
    with pytest.raises(Invalid):
        audit.page(AuditFilter(), 2, "nonsense")


def test_entries_are_filtered_and_removed(store):
    store.audit.append(ENTRIES)

    def found(**where):
        return [ENTRIES.index(each) for each in store.audit.page(AuditFilter(**where), 10).entries]

    assert (found(actor="qa"), found(action="view"), found(refused=True)) == ([1, 0], [0], [2])
    assert (found(q="0% köln"), found(q="r_n"), found(since=NOON + timedelta(minutes=1))) == ([1], [], [2])
    assert (store.audit.remove_before(NOON + timedelta(minutes=1)), found()) == (2, [2])
