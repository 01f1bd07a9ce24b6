"""One step in full."""

from typing import Any

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import dollars, duration, local_time, number, plain
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import tell_warnings
from agent_debugger.cli.reading.payloads import are_messages, inline, parts_text, speaker, value_text

_SECTIONS = ("input", "output", "reasoning", "alternatives", "state", "state_patch", "caused_by", "reads", "changes")
_TOKENS = {"input": "in", "output": "out", "cache_read": "read from the cache", "cache_write": "written to it"}


def full_step(api: Api, step: Json) -> Json:
    return api.get(path("/api/steps/{}", step["id"]))


def show_step(out: Output, step: Json) -> None:
    out.paragraph(Toned(f"Step {step['index']}: {step['name']}", "bold"))
    out.facts(_facts(step))
    tell_warnings(out, step)
    if step["error"]:
        out.heading("Error")
        out.block(Toned(step["error"], "red"))
    for name in _SECTIONS:
        _section(out, name.replace("_", " ").capitalize(), step[name])
    _section(out, "Metadata", step["metadata"] or None)
    _section(out, "Events", (step["span"] or {}).get("events") or None)


def show_messages(out: Output, messages: list[Json]) -> None:
    for message in messages:
        ending = f", finished with {message['finish_reason']}" if message.get("finish_reason") else ""
        out.paragraph(Toned(speaker(message) + ending, "dim"), "  ")
        out.block(parts_text(message["parts"]), "    ")


def _facts(step: Json) -> list[tuple[str, str | None]]:
    counts = ((step[f"{name}_tokens"], words) for name, words in _TOKENS.items())
    tokens = ", ".join(f"{number(count)} {words}" for count, words in counts if count is not None)
    unknown = "unknown" if step["type"] == "llm_call" else None
    apparent = ", but its result reads like an error (a heuristic)" if step["apparent_error"] else ""
    return [
        ("Id", step["id"]),
        ("Type", step["type"] + (", known only from messages" if step["inferred"] else "")),
        ("Agent", step["agent"]),
        ("Status", step["status"] + apparent),
        ("Started", local_time(step["started_at"], "%Y-%m-%d %H:%M:%S %Z") if step["started_at"] else "unknown"),
        ("Took", "unknown" if step["duration_ms"] is None else duration(step["duration_ms"])),
        ("Tokens", tokens or unknown),
        ("Cost", unknown if step["cost_usd"] is None else dollars(step["cost_usd"])),
        ("Confidence", None if step["confidence"] is None else plain(step["confidence"])),
        ("Origin", step["origin"]),
        ("Its run", step["linked_run_id"]),
    ]


def _section(out: Output, title: str, value: Any) -> None:
    if value is None:
        return
    out.heading(title)
    if are_messages(value):
        show_messages(out, value)
    elif isinstance(value, dict) and are_messages(value.get("messages")):
        show_messages(out, value["messages"])
        for name, rest in value.items():
            if name != "messages" and rest not in (None, [], {}):
                out.paragraph(Toned(name, "dim"), "  ")
                out.block("\n".join(map(inline, rest if isinstance(rest, list) else [rest])), "    ")
    else:
        out.block(value_text(value))
