"""`agent-debugger rules`."""

from agent_debugger.cli.api import Json, without_none
from agent_debugger.cli.figures import counted
from agent_debugger.cli.insights.rule_files import read_rule_file
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import tell_link
from agent_debugger.cli.session import Flags, session


def run_rules(flags: Flags) -> None:
    given = None if flags["file"] is None else read_rule_file(flags["file"], flags["encoding"])
    with session(flags) as (api, out):
        book = api.get("/api/rules") if given is None else api.send("PUT", "/api/rules", json=given).json()
        rules = [without_none(rule) for rule in book["rules"]]
        if out.as_json:
            out.result({"rules": rules})
            return
        if given is not None:
            out.say(f"Saved {counted(len(rules), 'rule')}, in place of any before.")
        elif not rules:
            out.note("There are no rules. `agent-debugger rules --set FILE` saves some.")
        for rule in rules:
            out.paragraph(Toned(rule["name"], "bold"))
            out.paragraph(_demands(rule), "  ")
        tell_link(api, out, "/rules")


def _demands(rule: Json) -> str:
    parts = {name: value for name, value in rule.items() if name != "name"}
    return ", ".join(f"{name}={value if isinstance(value, str) else f'{value:.15g}'}" for name, value in parts.items())
