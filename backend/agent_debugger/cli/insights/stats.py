"""`agent-debugger stats`."""

from agent_debugger.cli.api import Json, with_query
from agent_debugger.cli.figures import counted, dollars, duration, number, percent, plain, points
from agent_debugger.cli.filters import filters_of, grouping_of
from agent_debugger.cli.layout import UNKNOWN
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.labels import answer_in_json, tell_assumed, tell_if_more, tell_link
from agent_debugger.cli.session import Flags, session

_SCORES = 5
_OPTIONAL = ("Confidence", "Cache hits", "Call p50", "p95", "Tool errors", "Tokens/run", "p50", "Cost/run")


def run_stats(flags: Flags) -> None:
    with session(flags) as (api, out):
        query = filters_of(api, flags) | grouping_of(flags)
        stats, page = api.first("/api/stats", "groups", flags["limit"], query), with_query("/stats", query)
        if out.as_json:
            answer_in_json(api, out, stats, page)
            return
        if not stats["total"]["runs"]:
            out.note("No run matches.")
            return
        if flags["by"]:
            _show_groups(out, stats, flags["by"])
            tell_if_more(out, stats)
        else:
            out.facts(_facts(stats["total"]))
        tell_assumed(out, stats["assumed_successes"])
        tell_link(api, out, page)


def success_text(group: Json) -> str:
    judged = group["successes"] + group["failures"]
    return f"{group['successes']:,} of {judged:,} passed ({percent(group['success_rate'])})" if judged else "none over"


def _facts(total: Json) -> list[tuple[str, str | None]]:
    def spread(name: str, in_all: str, each: str) -> str:
        known = total[name]["runs"]
        partly = f" (known for {counted(known, 'run')})" if known < total["runs"] else ""
        return f"{in_all}, {each} a run{partly}" if known else "unknown"

    success = success_text(total)
    if total["success_interval"]:
        success += f"; 95% interval {_interval(total)}" + ("; too few to judge" if total["too_small"] else "")
    times = ", ".join(f"{name} {duration(value)}" for name, value in total["latency_ms"].items() if value is not None)
    tokens = spread("tokens_per_run", number(total["total_tokens"]), _whole(total["tokens_per_run"]["mean"]))
    per_call = "" if total["tokens_per_step"] is None else f", {_whole(total['tokens_per_step'])} a call"
    failed = f", of which {total['tool_errors']:,} failed ({percent(total['tool_error_rate'])})"
    if apparent := total["apparent_tool_errors"]:
        failed += f" and {apparent:,} more read like errors"
    return [
        ("Runs", number(total["runs"]) + (f", of {counted(total['users'], 'user')}" if total["users"] else "")),
        ("Success", success),
        ("Cost", spread("cost_per_run", dollars(total["cost_usd"]), dollars(total["cost_per_run"]["mean"]))),
        ("Tokens", tokens + per_call),
        ("Cache hits", "unknown" if total["cache_hit_rate"] is None else percent(total["cache_hit_rate"])),
        ("Time", times or "unknown"),
        ("Steps", f"{number(total['steps_per_run']['mean'])} a run"),
        ("Model calls", number(total["llm_calls"])),
        ("Tool calls", number(total["tool_calls"]) + (failed if total["tool_calls"] else "")),
        ("Confidence", _mean(total["confidence"])),
        *(("Score", f"{name}: {_mean(each)}") for name, each in total["scores"].items()),
    ]


def _show_groups(out: Output, stats: Json, by: str) -> None:
    groups, total = stats["groups"], stats["total"]
    if by in ("day", "hour"):
        groups = sorted(groups, key=lambda group: group["key"] or "")
    scores = list(total["scores"])[: _SCORES if out.width else None]
    has_calls = any(group["calls"] for group in groups)
    rows = [{"Group": group["key"] or "(none)"} | _figures(group, scores, has_calls) for group in groups]
    rows.append({"Group": Toned("(all)", "bold")} | _figures(total, scores, has_calls))
    optional = [
        *(f"Score {name}" for name in reversed(scores)),
        *_OPTIONAL,
        "95% interval",
        "Call errors",
        "Calls",
        "Gap",
    ]
    out.table(list(rows[0]), (list(row.values()) for row in rows), wraps="Group", optional=optional)
    out.say("")
    if any(row["Gap"] for row in rows):
        out.paragraph("Gap is in points of success against all other runs, where it is beyond chance.")
    else:
        out.paragraph("None of these groups has a gap in success, against all other runs, that is beyond chance.")
    if any(group["too_small"] for group in groups):
        out.paragraph("A group with * is too small to judge.")
    if by in ("model", "tool", "tag"):
        out.paragraph("A run may be in several groups. But for the calls, figures are those of whole runs.")


def _figures(group: Json, scores: list[str], has_calls: bool) -> dict[str, str]:
    figures = {
        "Runs": number(group["runs"]),
        "Success": percent(group["success_rate"]) + ("*" if group["too_small"] else " "),
        "95% interval": _interval(group),
        "Gap": _gap(group["gap"]),
        "Cost/run": dollars(group["cost_per_run"]["mean"]),
        "Tokens/run": _whole(group["tokens_per_run"]["mean"]),
        "p50": duration(group["latency_ms"]["p50"]),
        "p95": duration(group["latency_ms"]["p95"]),
        "Tool errors": percent(group["tool_error_rate"]),
        "Cache hits": percent(group["cache_hit_rate"]),
        "Confidence": plain(group["confidence"]["mean"]),
    }
    if has_calls:
        calls = group["calls"]
        figures["Calls"] = number(calls["calls"]) if calls else ""
        figures["Call errors"] = number(calls["errors"]) if calls else ""
        figures["Call p50"] = duration(calls["latency_ms"]["p50"]) if calls else ""
    return figures | {f"Score {name}": plain(group["scores"].get(name, {}).get("mean")) for name in scores}


def _gap(gap: Json | None) -> str:
    if gap is None or gap["verdict"] not in ("higher", "lower"):
        return ""
    return Toned(points(gap["difference"]), "green" if gap["verdict"] == "higher" else "red")


def _interval(group: Json) -> str:
    return "{:.0%}-{:.0%}".format(*group["success_interval"]) if group["success_interval"] else UNKNOWN


def _mean(spread: Json) -> str | None:
    return f"{plain(spread['mean'])}, the mean of {counted(spread['runs'], 'run')}" if spread["runs"] else None


def _whole(value: float | None) -> str:
    return number(None if value is None else round(value))
