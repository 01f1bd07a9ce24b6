"""What a model call saw."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from agent_debugger.mcp.api import Api, Json
from agent_debugger.mcp.contrast import contrasted
from agent_debugger.mcp.parameters import Index, OfStep
from agent_debugger.mcp.quoting import block, excerpt, gist, named, preview, some
from agent_debugger.mcp.wording import counted, joined, step_title, text_of, warning_lines
from agent_debugger.model.errors import Invalid

Part = Literal["outline", "messages", "dropped", "tools", "reply"]

_MOST_CHANGED, _MOST_DROPPED, _MOST_OTHERS = 6, 3, 8
_CHANGED_BYTES = 3000


class GetContext(OfStep):
    """Show what a model call saw: first what changed since the agent's previous call, then its reply and the other
    messages in brief. Given another kind of step, it shows the model call before that.
    """

    tool_name = "get_context"

    message: Index = Field(None, description="Only the message with this [number], uncut.")
    part: Part | None = Field(None, description="Only this: outline is a line for each message; the others are uncut.")

    def answer(self, api: Api) -> str:
        asked = self.step(api)
        call = asked if asked["type"] == "llm_call" else _call_before(api, asked)
        context = api.get(f"/api/steps/{call['id']}/context")
        title = f"Context of {step_title(call)} of run {call['run_id']}"
        if call is not asked:
            title += f" (the model call before #{asked['index']})"
        if not context["available"] and self.part not in ("tools", "reply"):
            return f"{title}\nNo messages were recorded: {gist(context['reason'] or '', 1500)}"
        pinned = self.pinned(call)
        if self.message is not None:
            lines = _one_message(context["messages"], self.message)
        elif part := self.part or (self.find and "messages"):
            lines, pinned["part"] = _part(context, part), part
        else:
            lines = _overview(context, call)
        return self.page_of(title, list(lines) or ["There is none."], **pinned)


def _call_before(api: Api, step: Json) -> Json:
    latest: dict[str | None, Json] = {}
    for earlier in api.steps(step["run_id"], batch=min(step["index"] + 1, 10_000)):
        if earlier["index"] >= step["index"]:
            break
        if earlier["type"] == "llm_call":
            latest[earlier["agent"]] = latest[None] = earlier
    if not latest:
        raise Invalid('That step is no model call, and none comes before it. list_steps(type="llm_call") lists them.')
    return latest.get(step["agent"], latest[None])


def _label(number: int, message: Json) -> str:
    speaker = named(message["role"]) + (f" {named(message['name'])}" if message["name"] else "")
    change = message.get("change", "dropped")
    return f"[{number}] {speaker}" + ("" if change == "kept" else f", {change}")


def _brief(number: int, message: Json, size: int = 110) -> str:
    return (
        f"{_label(number, message)} (~{message['estimated_tokens']:,} tokens) {gist(text_of(message['parts']), size)}"
    )


def _whole(label: str, parts: list[Json]) -> list[str]:
    return [f"{label}:", *block(text_of(parts, whole=True))]


def _one_message(messages: list[Json], number: int) -> Iterator[str]:
    if number >= len(messages):
        raise Invalid(f"The call has {counted(len(messages), 'message')}, counted from 0, so none is {number}.")
    yield from _whole(_label(number, messages[number]), messages[number]["parts"])
    if (earlier := messages[number]["previous_parts"]) is not None:
        yield from _whole("In the previous call it was", earlier)


def _part(context: Json, part: str) -> Iterator[str]:
    if part == "outline":
        yield from (_brief(number, message) for number, message in enumerate(context["messages"]))
    elif part == "tools":
        for value in filter(None, [*context["tools"], context["settings"] and {"settings": context["settings"]}]):
            yield from block({key: each for key, each in value.items() if each is not None})
    elif part == "reply":
        for message in context["output"]:
            yield from _whole(named(message["role"]), message["parts"])
    else:
        for number, message in enumerate(context[part]):
            yield from _whole(_label(number, message), message["parts"])


def _overview(context: Json, call: Json) -> Iterator[str]:
    messages = context["messages"]
    window = context["context_window"] and f"window {context['context_window']:,}"
    yield joined(counted(len(messages), "message"), counted(context["input_tokens"], "input token"), window)
    yield from warning_lines(context["warnings"])
    yield _what_changed(context, call)
    if broken := context["cache_break"]:
        where = f"at [{context['cache_break_index']}]" if broken["cause"] == "message" else gist(broken["summary"], 250)
        yield f"The prompt cache breaks, for about {counted(broken['estimated_tokens_lost'], 'token')}: {where}"
    yield from _dropped(context["dropped"])
    changed = _most_telling(messages)
    for number in changed:
        yield from _changed(number, messages[number], min(1200, _CHANGED_BYTES // len(changed)))
    yield from _reply(context["output"])
    yield from _others(messages, changed)
    tools = some([named(tool["name"]) for tool in context["tools"]], 15)
    settings = context["settings"] and f"settings {excerpt(context['settings'], 200)}"
    if tools or settings:
        yield f'\nTools: {tools or "none recorded"}{f"; {settings}" if settings else ""} (part="tools" gives all)'


def _what_changed(context: Json, call: Json) -> str:
    if not (previous := context["previous_step_id"]):
        return "\nThe agent's first call, so every message is new."
    counts = Counter(message["change"] for message in context["messages"]) + Counter(dropped=len(context["dropped"]))
    where = "" if previous.startswith(call["run_id"]) else f" (step_id {previous}, in the session's earlier run)"
    changes = joined(*(f"{counts[each]:,} {each}" for each in ("dropped", "edited", "new", "kept") if counts[each]))
    return f"\nSince the agent's previous call{where}: {changes}."


def _most_telling(messages: list[Json]) -> list[int]:
    """The first edits, and the last new messages."""
    edited = [at for at, message in enumerate(messages) if message["change"] == "edited"][: _MOST_CHANGED // 2]
    new = [at for at, message in enumerate(messages) if message["change"] == "new"]
    return edited + new[len(edited) - _MOST_CHANGED :]


def _dropped(messages: list[Json]) -> Iterator[str]:
    for message in messages[:_MOST_DROPPED]:
        yield f"Dropped: {named(message['role'])} {gist(text_of(message['parts']))}"
    if messages:
        yield f'(part="dropped" gives {"it" if len(messages) == 1 else f"all {len(messages):,}"} uncut)'


def _changed(number: int, message: Json, size: int) -> Iterator[str]:
    yield f"{_label(number, message)}:"
    text = text_of(message["parts"])
    if message["previous_parts"] is None:
        yield from preview(text, size, f"message={number}")
    else:
        before, after = contrasted(text_of(message["previous_parts"]), text, size // 2)
        yield from (f"  was {before}", f"  now {after}", f"(message={number} gives both uncut)")


def _reply(output: list[Json]) -> Iterator[str]:
    if not output:
        yield "\nNo reply was recorded."
        return
    reason = output[-1]["finish_reason"]
    yield f"\nIts reply{f' (finish reason {named(reason)})' if reason else ''}:"
    yield from preview("\n".join(text_of(message["parts"]) for message in output), 1000, 'part="reply"')


def _others(messages: list[Json], shown: list[int]) -> Iterator[str]:
    others = [at for at in range(len(messages)) if at not in shown]
    if len(others) > _MOST_OTHERS:
        yield f'\nThe first and last of {len(others):,} others (part="outline" lists all; message=N opens one):'
        others = others[:2] + others[2 - _MOST_OTHERS :]
    elif others:
        yield "\nThe other messages (message=N opens one):"
    yield from (_brief(at, messages[at]) for at in others)
