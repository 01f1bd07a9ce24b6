"""`agent-debugger restore`."""

import sys
from io import BufferedReader
from pathlib import Path

import msgspec

from agent_debugger.access.config import Config
from agent_debugger.access.keys import KeyFile
from agent_debugger.access.redaction_settings import REDACTION_KEY
from agent_debugger.access.restoration import Restored, restore
from agent_debugger.cli.figures import counted, local_time
from agent_debugger.cli.interrupts import stop_on_interrupt
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure
from agent_debugger.cli.session import Flags
from agent_debugger.model.errors import CannotStart, Invalid


def run_restore(flags: Flags, file: str, key_file: Path | None, replace: bool) -> None:
    stop_on_interrupt()
    config, out = configure(flags), Output(flags["as_json"])
    try:
        with _opened(file) as opened:
            restored = restore(config, opened, key_file, replace)
    except Invalid as error:
        raise CannotStart(f"Cannot restore {file}. {error} Nothing was changed.") from error
    _report(restored, config, out)
    out.result({"data_dir": str(config.data_dir), **msgspec.to_builtins(restored)})


def _opened(file: str) -> BufferedReader:
    try:
        return open(sys.stdin.fileno(), "rb", closefd=False) if file == "-" else Path(file).expanduser().open("rb")
    except IsADirectoryError:
        raise CannotStart(f"{file} is a folder. Give the file that `agent-debugger backup` wrote, unopened.") from None
    except OSError as error:
        raise CannotStart(f"Cannot read {file}: {error.strerror}.") from error


def _report(restored: Restored, config: Config, out: Output) -> None:
    manifest = restored.manifest
    taken = local_time(manifest.created_at.isoformat(), "%Y-%m-%d %H:%M")
    out.say(f"Restored {counted(manifest.runs, 'run')}, as of {taken}, into {config.data_dir}.")
    out.paragraph("Start `agent-debugger`. Lists and search fill as it rebuilds its index, newest runs first.")
    out.paragraph("Any runs that were erased since the backup are back: erase them again.")
    if restored.named_tokens:
        out.paragraph("So are tokens that were revoked since. `agent-debugger tokens` lists them.")
    if restored.locked:
        where = "AGENT_ENCRYPTION_KEY" if config.encryption_key else str(KeyFile(config.data_dir).path)
        out.warn(
            f"The backup's encryption key is not here, and these need it: {', '.join(restored.locked)}. "
            f"To keep them, put that key in {where} before any other command. Otherwise the next start drops them."
        )
    if REDACTION_KEY in restored.locked:
        out.warn(
            f"Without {REDACTION_KEY}, redacted values get new placeholders, and erasing a user or session "
            "by a redacted id misses the restored runs."
        )
