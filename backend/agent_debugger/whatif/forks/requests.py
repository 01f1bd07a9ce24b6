"""Reads a request's body. People guess at its shape, so other spellings count where their meaning is plain."""

from typing import Any

from msgspec import Struct

from agent_debugger.ingest.bodies import checked
from agent_debugger.model.as_written import with_plain_numbers
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import BlameRequest, Check, Edits, ForkRequest, SuppliedResult, ToolResultEdit

_RESULT = {"output": "result", "content": "result"}
_OTHER_NAMES: dict[type[Struct], dict[str, str]] = {
    BlameRequest: {"failing_run_id": "failing", "passing_run_id": "passing"},
    Edits: {"system_prompt": "system"},
    ToolResultEdit: _RESULT | {"id": "tool_call_id", "call_id": "tool_call_id", "tool": "name"},
    SuppliedResult: _RESULT | {"tool_call_id": "id", "call_id": "id"},
    Check: {
        **dict.fromkeys(["tool_called", "tool_call", "tool_name", "name"], "tool"),
        **dict.fromkeys(["contains", "text_contains", "text"], "text_present"),
        **{"args": "arguments", "tool_not_called": "tool_absent", "not_contains": "text_absent"},
    },
}
_SETTINGS = ("max_tokens", "max_completion_tokens", "top_p", "seed", "stop", "reasoning_effort", "tool_choice")


def fork_request(body: Any) -> ForkRequest:
    fields = _trial(body, ForkRequest)
    match fields:
        case {"control": int(controls), "samples": int(samples)} if controls == samples:
            fields["control"] = True
    if isinstance(fields, dict) and isinstance(fields.get("edits"), dict):
        fields["edits"] = _edits(fields["edits"])
    return checked(fields, ForkRequest)


def blame_request(body: Any) -> BlameRequest:
    return checked(_trial(body, BlameRequest), BlameRequest)


def supplied_result(body: Any) -> SuppliedResult:
    return checked(_named(body, SuppliedResult, "The body"), SuppliedResult)


def _trial(body: Any, shape: type[Struct]) -> Any:
    fields = _named(with_plain_numbers(body), shape, "The body")
    if isinstance(fields, dict) and "check" in fields:
        fields["check"] = _check(fields["check"])
    return fields


def _edits(given: dict[str, Any]) -> Any:
    edits = {name: value for name, value in given.items() if name not in _SETTINGS}
    settings = {name: value for name, value in given.items() if name in _SETTINGS}
    if settings and isinstance(others := edits.get("settings") or {}, dict):
        edits["settings"] = others | settings
    if isinstance(results := edits.get("tool_results"), list):
        edits["tool_results"] = [_named(each, ToolResultEdit, "An entry of `edits.tool_results`") for each in results]
    return _named(with_plain_numbers(edits), Edits, "`edits`")


def _check(given: Any) -> Any:
    if given in ("no_error", {"type": "no_error"}):
        return {"no_error": True}
    match given:
        case {"type": str(kind), **rest}:
            subject = next((name for name in ("tool", "name", "text", "value") if name in rest), kind)
            given = {kind: rest.pop(subject, None)} | rest
    match check := _named(given, Check, "`check`"):
        case {"tool": {"name": _} as call, **rest}:
            return _named(call | rest, Check, "`check`")
    return check


def _named(given: Any, shape: type[Struct], what: str) -> Any:
    """With the shape's own names for the fields. What is no object is left for `checked` to refuse."""
    if not isinstance(given, dict):
        return given
    fields = {}
    for name, value in given.items():
        own = _OTHER_NAMES.get(shape, {}).get(name, name)
        if own not in shape.__struct_fields__:
            raise Invalid(f"{what} has the unknown field `{name[:80]}`. Use: {', '.join(shape.__struct_fields__)}.")
        if own in fields:
            raise Invalid(f"{what} gives `{own}` twice, under two names.")
        fields[own] = value
    return fields
