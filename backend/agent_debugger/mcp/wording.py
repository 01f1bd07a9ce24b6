"""Runs, steps, messages and figures in a few words."""

from collections.abc import Iterable

from agent_debugger.mcp.api import Json
from agent_debugger.mcp.quoting import gist, named
from agent_debugger.model.json_values import as_text
from agent_debugger.model.steps import UNEXPLAINED_FAILURE, UNKNOWN_MODEL

STEP_TYPES = {"llm_call": "model", "tool_call": "tool", "tool_result": "result", "sub_agent": "agent", "event": "event"}

_MOST_WARNINGS = 3


def joined(*facts: object) -> str:
    """Those that are known."""
    return ", ".join(str(fact) for fact in facts if fact)


def counted(number: int | None, noun: str) -> str:
    return "" if number is None else f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return ""
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def moment(written: str | None) -> str:
    return f"{written[:19]}Z" if written else ""


def ending(status: str, outcome: str | None) -> str:
    return f"{status}, outcome {outcome}" if outcome else status


def run_title(run: Json) -> str:
    errors = run["error_count"] and counted(run["error_count"], "error")
    return f"{run['id']} {named(run['agent'])}: {joined(ending(run['status'], run['outcome']), errors)}"


def own_name(run: Json) -> str | None:
    """Unless it only repeats the agent's."""
    return None if run["name"] in (run["agent"], f"invoke_agent {run['agent']}") else run["name"]


def step_name(step_type: str, name: str) -> str:
    return STEP_TYPES[step_type] + ("" if name == UNKNOWN_MODEL else f" {named(name)}")


def step_title(step: Json) -> str:
    return f"#{step['index']} {step_name(step['type'], step['name'])}"


def error_of(step: Json) -> str | None:
    error: str | None = step["error"] or step["apparent_error"]
    return error or (UNEXPLAINED_FAILURE if step["status"] == "error" else None)


def step_line(step: Json, size: int = 160) -> str:
    words = [step_title(step)]
    if step["gist"]:
        words.append(gist(step["gist"], size))
    if error := error_of(step):
        words.append("ERROR" if step["status"] == "error" else "READS LIKE AN ERROR")
        if error not in words[-2]:
            words.append(gist(error, size))
    elif step["status"] == "running":
        words.append("NOT ENDED")
    return " ".join(words)


def warning_lines(warnings: list[Json], whole: str = "") -> list[str]:
    lines = [f"Warning: {gist(each['message'], 400)}" for each in warnings[:_MOST_WARNINGS]]
    if rest := warnings[_MOST_WARNINGS:]:
        lines.append(f"Other warnings: {gist(joined(*(each['code'] for each in rest)))}{whole and f'; see {whole}'}")
    return lines


def text_of(parts: Iterable[Json], whole: bool = False) -> str:
    """What a message says. Only `whole` has the ids of calls, and the content of inline media."""
    return "\n".join(_part_text(part, whole) for part in parts)


def _part_text(part: Json, whole: bool) -> str:
    call_id = f" {part['id']}" if whole and part.get("id") else ""
    match part:
        case {"type": "text", "content": str(content)}:
            return content
        case {"type": "reasoning", "content": str(content)}:
            return f"[reasoning] {content}"
        case {"type": "tool_call", "name": name, "arguments": arguments}:
            return f"[call{call_id}] {name}({as_text(arguments)})"
        case {"type": "tool_call_response", "response": response}:
            name = f" of {part['name']}" if part.get("name") else ""
            return f"[{'error' if part.get('is_error') else 'result'}{call_id}{name}] {as_text(response)}"
        case {"type": "blob", "content": str(content)} if not whole:
            return (
                f"[{part.get('mime_type') or part.get('modality') or 'media'}, {len(content):,} characters of base64]"
            )
    return as_text({key: value for key, value in part.items() if value is not None})
