"""`agent-debugger patterns`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import counted
from agent_debugger.cli.filters import filters_of, listing_command
from agent_debugger.cli.insights.measures import difference, interval
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import answer_in_json, tell_assumed, tell_if_more, tell_link, tell_warnings
from agent_debugger.cli.references import shortened
from agent_debugger.cli.session import Flags, session

_INDENT = "  "


def run_patterns(flags: Flags) -> None:
    with session(flags) as (api, out):
        where = filters_of(api, flags)
        query = where | {"kind": flags["kind"]}
        found, page = api.first("/api/patterns", "patterns", flags["limit"], query), with_query("/patterns", query)
        if out.as_json:
            answer_in_json(api, out, found, page)
            return
        tried = f"in {counted(found['runs'], 'run')}, of {found['tried']:,} tried"
        if found["patterns"]:
            out.paragraph(f"Patterns {tried}. Each is an association, which need not be a cause.")
        else:
            out.paragraph(f"No pattern is beyond chance {tried}.")
        tell_assumed(out, found["assumed_successes"])
        for pattern in found["patterns"]:
            _show_pattern(out, pattern)
            out.say(_INDENT + listing_command(where | pattern["filter"], flags))
        tell_if_more(out, found)
        tell_warnings(out, found)
        tell_link(api, out, page)


def _show_pattern(out: Output, pattern: Json) -> None:
    measure = pattern["measure"]
    out.heading(pattern["kind"].capitalize() + (f", {pattern['agent']}" if pattern["agent"] else ""))
    out.paragraph(pattern["description"], _INDENT)
    effect = difference(measure, pattern["effect"]) + (" points" if measure == "outcome" else "")
    figures = f"Effect {effect} ({interval(measure, pattern['effect_interval'])})"
    figures += f"; corrected p = {pattern['adjusted_p_value']:.2g}"
    out.paragraph(figures + (f"; in {counted(pattern['tasks'], 'task')}." if pattern["tasks"] else "."), _INDENT)
    for each in pattern["similar"]:
        out.paragraph(Toned(f"Accounts for: {each}", "dim"), _INDENT)
    ids = shortened(pattern["example_run_ids"], whole=out.width is None)
    out.paragraph("Examples: " + " ".join(ids[each] for each in pattern["example_run_ids"]), _INDENT)
