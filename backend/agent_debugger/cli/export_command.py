"""`agent-debugger export`."""

import sys
from pathlib import Path

from agent_debugger.access.config import Config
from agent_debugger.cli.api import connected
from agent_debugger.cli.destinations import Wanted, destination
from agent_debugger.cli.plain_text import printable
from agent_debugger.cli.references import find_run
from agent_debugger.cli.saving import save
from agent_debugger.model.errors import Invalid
from agent_debugger.model.exports import ENDINGS, ExportFormat


def run_export(config: Config, wanted: Wanted, output: Path | None) -> None:
    _check(wanted)
    if str(output) == "-" and wanted.format == "site" and sys.stdout.isatty():
        raise Invalid("A site is a zip, which a terminal cannot show. Name a file with --output.")
    if "latest" in wanted.run_ids:
        with connected(config) as api:
            wanted.run_ids = [find_run(api, each)["id"] if each == "latest" else each for each in wanted.run_ids]
    with destination(config) as source, source.export(wanted) as (file_name, content):
        if path := save(content, output, file_name, ENDINGS[wanted.format]):
            print(printable(f"Exported to {path}"))


def format_for(output: Path | None) -> ExportFormat:
    """The one whose ending the name has, or else json."""
    name = output.name.lower() if output else ""
    longest_first = sorted(ENDINGS, key=lambda format: -len(ENDINGS[format]))
    return next((format for format in longest_first if name.endswith(ENDINGS[format])), "json")


def _check(wanted: Wanted) -> None:
    has_filter = any((wanted.session_id, wanted.since, wanted.until, wanted.agent))
    if not wanted.run_ids and not has_filter:
        raise Invalid("Say what to export: a run's id, two ids for a pair, --session ID, or --since 2h.")
    if wanted.run_ids and has_filter:
        raise Invalid("Give either the ids of runs, or --session, --since, --until and --agent.")
    if wanted.session_id and wanted.agent:
        raise Invalid("A session is exported with all its agents. Leave out --agent or --session.")
