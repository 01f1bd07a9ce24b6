"""`agent-debugger export`."""

import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from agent_debugger.access.config import Config
from agent_debugger.api.tally import printable
from agent_debugger.cli.destinations import Wanted, destination
from agent_debugger.model.errors import CannotStart, Invalid
from agent_debugger.model.exports import ENDINGS, ExportFormat

_AMOUNT = re.compile(r"(\d+(?:\.\d+)?) *([smhdw]) *")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def run_export(config: Config, wanted: Wanted, output: Path | None) -> None:
    _check(wanted)
    if str(output) == "-" and wanted.format == "site" and sys.stdout.isatty():
        raise Invalid("A site is a zip, which a terminal cannot show. Name a file with --output.")
    with destination(config) as source, source.export(wanted) as (file_name, content):
        try:
            if str(output) == "-":
                sys.stdout.buffer.writelines(content)
                sys.stdout.buffer.flush()
                return
            path = _saved(content, output or Path(), file_name, ENDINGS[wanted.format])
        except OSError as error:
            raise CannotStart(printable(f"Could not write {output or file_name}: {error.strerror}.")) from error
    print(printable(f"Exported to {path}"))


def format_for(output: Path | None) -> ExportFormat:
    """The one whose ending the name has, or else json."""
    name = output.name.lower() if output else ""
    longest_first = sorted(ENDINGS, key=lambda format: -len(ENDINGS[format]))
    return next((format for format in longest_first if name.endswith(ENDINGS[format])), "json")


def moment(text: str | None, flag: str) -> datetime | None:
    """A duration counts back from now. A time with no zone is on this machine's clock."""
    if text is None:
        return None
    with suppress(ValueError, OverflowError, OSError):
        if amounts := _AMOUNT.findall(text) if not _AMOUNT.sub("", text) else []:
            return datetime.now(UTC) - timedelta(seconds=sum(float(n) * _SECONDS[unit] for n, unit in amounts))
        return datetime.fromisoformat(text).astimezone(UTC)
    raise Invalid(
        f"{flag} takes a duration such as 30m, 2h or 7d, or a time such as 2026-03-01T09:00, not {text[:40]!a}."
    )


def _check(wanted: Wanted) -> None:
    has_filter = any((wanted.session_id, wanted.since, wanted.until, wanted.agent))
    if not wanted.run_ids and not has_filter:
        raise Invalid("Say what to export: a run's id, two ids for a pair, --session ID, or --since 2h.")
    if wanted.run_ids and has_filter:
        raise Invalid("Give either the ids of runs, or --session, --since, --until and --agent.")
    if wanted.session_id and wanted.agent:
        raise Invalid("A session is exported with all its agents. Leave out --agent or --session.")


def _saved(content: Iterator[bytes], output: Path, file_name: str, ending: str) -> Path:
    """Only a file that the user named is replaced, and only by a whole one."""
    is_folder = output.is_dir()
    if not is_folder and output.exists() and not output.is_file():
        with output.open("wb") as pipe:
            pipe.writelines(content)
        return output
    partial = (output if is_folder else output.resolve().parent) / f".agent-debugger-{secrets.token_hex(4)}.part"
    try:
        with partial.open("xb") as file:
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
        path = _unused(output, file_name, ending) if is_folder else output
        partial.replace(path.resolve())
    finally:
        partial.unlink(missing_ok=True)
    return path


def _unused(folder: Path, file_name: str, ending: str) -> Path:
    stem = file_name.removesuffix(ending)
    names = (f"{stem}-{number}{ending}" if number > 1 else file_name for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
