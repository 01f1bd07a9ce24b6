"""`agent-debugger export --format parquet`."""

import sys
from pathlib import Path

from agent_debugger.cli.api import Api, Json, without_none
from agent_debugger.cli.filters import filters_of, only
from agent_debugger.cli.references import find_run
from agent_debugger.cli.saving import save
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Invalid

_ENDING = ".parquet"


def run_parquet(flags: Flags, output: Path | None) -> None:
    if str(output) == "-" and sys.stdout.isatty():
        raise Invalid("A terminal cannot show Parquet. Name a file or a folder with --output.")
    if flags["name"]:
        raise Invalid("A Parquet file has no title. Name it with --output.")
    with session(flags) as (api, out):
        where = _selection(api, flags)
        for table in _tables(flags["table"], output):
            query = without_none(where | {"table": table, "anonymise": flags["anonymise"] or None})
            with api.stream("/api/parquet", query) as reply:
                if path := save(reply.iter_bytes(), output, table + _ENDING, _ENDING):
                    out.say(f"Exported the {table} to {path}")
        if not api.get("/api/runs", **where, limit=1)["runs"]:
            out.warn("No run matches, so there are no rows.")


def _selection(api: Api, flags: Flags) -> Json:
    """With none, every run."""
    where, runs = filters_of(api, flags), flags["runs"]
    if runs and (where or len(runs) > 1):
        raise Invalid("For Parquet, give one run, or --session, --since, --until and --agent, or nothing for all runs.")
    return only(find_run(api, runs[0])) if runs else where


def _tables(table: str | None, output: Path | None) -> list[str]:
    """Both go to a folder, which is made if need be. A file holds one."""
    if table:
        return [table]
    if output and not output.is_dir():
        if str(output) == "-" or output.suffix or output.exists():
            return ["steps" if "step" in output.name.lower() else "runs"]
        output.mkdir()
    return ["runs", "steps"]
