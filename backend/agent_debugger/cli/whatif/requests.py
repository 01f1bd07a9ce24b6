"""Turns flags into the body of a fork or a blame. Flags win over --body."""

from typing import Any

from agent_debugger.cli.api import Api, Json, without_none
from agent_debugger.cli.given import Given, parsed_json
from agent_debugger.cli.references import find_run
from agent_debugger.cli.session import Flags
from agent_debugger.model.errors import Invalid
from agent_debugger.model.ids import split_step_id
from agent_debugger.model.json_values import BadJson


class Request:
    def __init__(self, flags: Flags) -> None:
        self._flags, self._given = flags, Given(flags["encoding"])
        self._body = self._json("body", dict) or {}
        self.messages = self._messages() if "message" in flags else []

    def blame(self, api: Api, **runs: str | None) -> Json:
        return self._trial(api) | without_none({"max_differences": self._flags["max_differences"], **runs})

    def fork(self, api: Api, run: Json, draft: Json) -> Json:
        """`draft` is the call as it was recorded."""
        body = _merged(self._trial(api), {"edits": self._edits(run, draft), "control": self._flags["control"]})
        can_be_measured = body.get("edits") and body.get("check") and body.get("samples") not in (None, 1)
        return {"control": bool(can_be_measured)} | body

    def _trial(self, api: Api) -> Json:
        flags = self._flags
        check = {
            "tool": flags["expect_tool"],
            "arguments": self._json("expect_arguments", dict),
            "tool_absent": flags["expect_no_tool"],
            "no_error": flags["expect_no_error"] or None,
            "text_present": self._text("expect_text"),
            "text_absent": self._text("expect_no_text"),
        }
        fields = {
            **{name: flags[name] for name in ("samples", "max_steps", "concurrency")},
            "check": without_none(check) or None,
            "model": flags["model_for_all"],
            "max_cost_usd": flags["max_cost"],
            "timeout_seconds": flags["timeout"],
            "results_from": [find_run(api, each)["id"] for each in flags["results_from"] or ()] or None,
            "webhook": False if flags["no_webhook"] else None,
            "replay_user": flags["replay_user"] or None,
        }
        return _merged(self._body, fields)

    def _edits(self, run: Json, draft: Json) -> Json | None:
        edits = {
            **{name: self._flags[name] for name in ("model", "temperature", "alternative")},
            "system": self._system(draft),
            "messages": self.messages or None,
            "tool_results": self._tool_results([*run["tools"], *(tool["name"] for tool in draft["tools"])]) or None,
            "settings": {name: _json_or_text(value) for name, value in self._pairs("setting", "NAME")} or None,
            "tools": self._json("tools", list),
            "force_tool": self._forced_call(),
        }
        return without_none(edits) or None

    def _system(self, draft: Json) -> str | None:
        prompt, addition = self._text("system"), self._text("append_system")
        if addition is None:
            return prompt
        return "\n\n".join(filter(None, [*(_instructions(draft) if prompt is None else [prompt]), addition]))

    def _messages(self) -> list[Json]:
        edits: list[Json] = [{"index": at, "remove": True} for at in self._flags["remove_message"] or ()]
        for name, fields in (("message", {}), ("insert_message", {"insert": True})):
            for index, text in self._pairs(name, "INDEX"):
                if not (index.removeprefix("-").isdecimal() and len(index) < 10):
                    raise Invalid(f"{_flag(name)} takes INDEX=TEXT, with a number. --dry-run lists the messages.")
                edits.append({"index": int(index), "content": text} | fields)
        return edits

    def _tool_results(self, tools: list[str]) -> list[Json]:
        return [
            {"name" if key in tools else "step_id" if split_step_id(key) else "tool_call_id": key, field: text}
            for field in ("result", "error")
            for key, text in self._pairs(f"tool_{field}", "TOOL")
        ]

    def _forced_call(self) -> Json | None:
        name, arguments = self._flags["force_tool"], self._json("force_arguments", dict)
        if name is None and arguments is not None:
            raise Invalid("--force-arguments are those of a tool. Name it with --force-tool.")
        return None if name is None else {"name": name, "arguments": arguments}

    def _text(self, name: str) -> str | None:
        return None if (value := self._flags[name]) is None else self._given.text(value, _flag(name))

    def _json(self, name: str, kind: type[Json | list[Any]]) -> Any:
        return None if (value := self._flags[name]) is None else self._given.json(value, _flag(name), kind)

    def _pairs(self, name: str, key_name: str) -> list[tuple[str, str]]:
        return [self._given.pair(each, _flag(name), key_name) for each in self._flags[name] or ()]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _merged(body: Json, fields: Json) -> Json:
    """`edits` and `check` are merged field by field."""
    merged = dict(body)
    for name, value in without_none(fields).items():
        merged[name] = body[name] | value if isinstance(value, dict) and isinstance(body.get(name), dict) else value
    return merged


def _instructions(draft: Json) -> list[str]:
    texts = []
    for message in draft["messages"]:
        if message["role"] not in ("system", "developer"):
            break
        texts.append("\n".join(part["content"] for part in message["parts"] if part.get("type") == "text"))
    return texts


def _json_or_text(text: str) -> Any:
    try:
        return parsed_json(text)
    except BadJson:
        return text
