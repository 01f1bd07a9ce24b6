"""Bodies as people guess them."""

import pytest

from agent_debugger.model.errors import Invalid
from agent_debugger.whatif.forks.requests import fork_request, supplied_result

PAYS = {"tool": "pay", "arguments": {"name": "x"}}


@pytest.mark.parametrize(
    ("guessed", "meant"),
    [
        ({"check": {"type": "tool_called", "name": "pay", "args": {"name": "x"}}}, {"check": PAYS}),
        ({"check": {"tool_called": {"name": "pay", "arguments": {"name": "x"}}}}, {"check": PAYS}),
        ({"check": {"type": "text_absent", "text": "Sorry"}}, {"check": {"text_absent": "Sorry"}}),
        ({"check": {"contains": "Paid"}}, {"check": {"text_present": "Paid"}}),
        ({"check": "no_error"}, {"check": {"no_error": True}}),
        ({"samples": 5, "control": 5}, {"samples": 5, "control": True}),
        ({"edits": {"system_prompt": "Go.", "seed": 1}}, {"edits": {"system": "Go.", "settings": {"seed": 1}}}),
        (
            {"edits": {"tool_results": [{"id": "c", "content": "ok"}]}},
            {"edits": {"tool_results": [{"tool_call_id": "c", "result": "ok"}]}},
        ),
    ],
)
def test_a_plain_guess_means_the_same(guessed, meant):
    assert fork_request(guessed) == fork_request(meant)


def test_a_supplied_result_may_be_spelled_as_a_tool_message():
    assert supplied_result({"tool_call_id": "c", "content": "ok"}) == supplied_result({"id": "c", "result": "ok"})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"check": {"regex": "a"}}, "`regex`. Use: tool, arguments"),
        ({"check": {"type": "judge", "text": "a"}}, "`judge`"),
        ({"check": {"tool": "a", "tool_called": "b"}}, "twice"),
        ({"edits": {"prompt": "a"}}, "`prompt`. Use: system"),
        ({"samples": 5, "control": 3}, "control"),
    ],
)
def test_any_other_is_refused_with_what_to_write(body, cause):
    with pytest.raises(Invalid, match=cause):
        fork_request(body)
