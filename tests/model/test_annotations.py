import pytest

from agent_debugger.model.annotations import read_annotation
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import dumps, loads

RUN = "a" * 32
NOTE = {"id": "mine", "kind": "note", "run_id": RUN, "text": "Look."}
NOTE |= {"created_at": "2026-01-01T13:00:00+01:00", "updated_at": "2026-01-01T12:00:00"}


def test_what_was_read_reads_again_unchanged():
    annotation = read_annotation(NOTE | {"from_a_later_release": 1})
    written = loads(dumps(annotation))
    assert written["created_at"] == written["updated_at"] == "2026-01-01T12:00:00Z"
    assert read_annotation(written) == annotation


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "idea"}, "kind"),
        ({"run_id": None}, "run_id"),
        ({"run_id": "nightly"}, "hex"),
        ({"session_id": "chat"}, "either"),
        ({"step_id": f"{'b' * 32}-{'1' * 16}"}, "step_id"),
        ({"kind": "score"}, "value"),
        ({"kind": "score", "value": float("nan")}, "finite"),
        ({"text": " "}, "text"),
        ({"created_at": "0001-01-01T00:00:00+23:59"}, "1970"),
    ],
)
def test_a_fault_is_named(change, cause):
    with pytest.raises(Invalid, match=cause):
        read_annotation(NOTE | change)
