"""What a model call saw, and how that differs from the call before."""

from collections import Counter

from agent_debugger.cli.api import Api, Json, path
from agent_debugger.cli.figures import counted, number, percent
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Tone, Toned
from agent_debugger.cli.reading.labels import one_line, tell_warnings
from agent_debugger.cli.reading.payloads import parts_text, speaker, value_text
from agent_debugger.cli.reading.step import show_messages
from agent_debugger.cli.reading.text_changes import show_line_changes
from agent_debugger.model.errors import Invalid
from agent_debugger.model.json_values import as_text

_TONES: dict[str, Tone] = {"kept": "dim", "new": "green", "edited": "yellow"}


def context_of(api: Api, step: Json) -> Json:
    if step["type"] != "llm_call":
        raise Invalid(f"Step {step['index']} is no model call but of the type {step['type']}, so it has no context.")
    return api.get(path("/api/steps/{}/context", step["id"]))


def show_context(out: Output, step: Json, context: Json, full: bool) -> None:
    """On a terminal, messages that the call before had too are one line each, unless `full`."""
    out.paragraph(Toned(f"Context of step {step['index']}: {context['model'] or step['name']}", "bold"))
    tell_warnings(out, context)
    if not context["available"]:
        out.paragraph(context["reason"] or "It was not recorded.")
        return
    out.facts(_facts(context))
    if full and context["tools"]:
        out.heading("Tools")
        out.block(value_text(context["tools"]))
    if context["dropped"]:
        out.heading("Dropped since the call before")
        show_messages(out, context["dropped"])
    out.heading("Messages (their tokens are estimates)")
    for index, message in enumerate(context["messages"]):
        _show_message(out, index, message, folds=not full and out.width is not None)
    if context["output"]:
        out.heading("Answer")
        show_messages(out, context["output"])


def _facts(context: Json) -> list[tuple[str, str | None]]:
    tokens, window = context["input_tokens"], context["context_window"]
    size = "unknown" if tokens is None else f"{number(tokens)} tokens"
    if tokens is not None and window:
        size += f", {percent(tokens / window)} of {number(window)}"
    changes = Counter(message["change"] for message in context["messages"]) + Counter(dropped=len(context["dropped"]))
    changed = ", ".join(f"{count:,} {change}" for change, count in changes.items())
    return [
        ("Size", size),
        ("Messages", changed if context["previous_step_id"] else f"{len(context['messages']):,}; no call came before"),
        ("Cache", context["cache_break"] and Toned(context["cache_break"]["summary"], "yellow")),
        ("Settings", ", ".join(f"{name}={as_text(value)}" for name, value in context["settings"].items())),
        ("Tools", ", ".join(tool["name"] for tool in context["tools"])),
    ]


def _show_message(out: Output, index: int, message: Json, folds: bool) -> None:
    text, change = parts_text(message["parts"]), message["change"]
    title = f"{index:>3} {change:<6} {speaker(message)}, {counted(message['estimated_tokens'], 'token')}"
    if folds and change == "kept":
        out.line(Toned(f"{title}: {one_line(text)}", "dim"))
        return
    out.line(Toned(title, _TONES[change]))
    if message["previous_parts"] is None or not folds:
        out.block(text, "      ")
    if message["previous_parts"] is not None:
        out.say(Toned("    The edit:", "yellow"))
        show_line_changes(out, parts_text(message["previous_parts"]), text, "    ")
