"""`agent-debugger import` and `reindex`."""

import sys
import time
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from agent_debugger.access.config import Config
from agent_debugger.cli.destinations import Destination, destination
from agent_debugger.cli.figures import counted
from agent_debugger.cli.plain_text import printable
from agent_debugger.ingest.files.importer import MAX_FILE_UNPACKED_BYTES, import_file
from agent_debugger.ingest.files.reader import Batch, Imported
from agent_debugger.model.errors import Invalid, TooLarge

_SHOWN_PROBLEMS = 20


def run_import(config: Config, paths: list[Path]) -> bool:
    """Says whether every file gave something. One that fails does not stop the others."""
    run_ids: dict[str, None] = {}
    failures = 0
    with destination(config) as target, _progress() as progress:
        for path in paths:
            try:
                imported = _import(path, target, progress)
            except (Invalid, TooLarge, OSError) as error:
                failures += 1
                print(printable(f"error: {path}: {getattr(error, 'strerror', None) or error}"), file=sys.stderr)
            else:
                run_ids |= dict.fromkeys(imported.run_ids)
                _report(path, imported)
        link = target.link_to(next(iter(run_ids))) if run_ids else None
        if run_ids and not link:
            _wait_until_indexed(target, progress)
    if run_ids:
        print(f"Imported {counted(len(run_ids), 'run')} into {target.name}.")
        print(f"Open the first: {link}" if link else "Start `agent-debugger` to see them.")
    return not failures


def run_reindex(config: Config) -> None:
    with destination(config) as target, _progress() as progress:
        target.reindex()
        _wait_until_indexed(target, progress)
    print(f"Every run of {target.name} was read again from its record.")


def _import(path: Path, target: Destination, progress: Progress) -> Imported:
    task = progress.add_task(printable(path.name), total=1)

    def record(batch: Batch) -> str:
        refused = target.record(batch)
        progress.update(task, completed=batch.share_read)
        return refused

    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        return import_file(content, MAX_FILE_UNPACKED_BYTES, record, target.annotate)
    except TooLarge:
        raise TooLarge(f"It is over {MAX_FILE_UNPACKED_BYTES >> 30} GiB once unpacked. Split it.") from None
    finally:
        progress.remove_task(task)


def _report(path: Path, imported: Imported) -> None:
    skipped = f", {counted(imported.problem_count, 'part')} skipped" if imported.problem_count else ""
    print(printable(f"{path}: {counted(len(imported.run_ids), 'run')}{skipped}"))
    for problem in imported.problems[:_SHOWN_PROBLEMS]:
        print(printable(f"warning: {path}: {problem}"), file=sys.stderr)


def _wait_until_indexed(target: Destination, progress: Progress) -> None:
    left = total = target.pending()
    task = progress.add_task("Indexing", total=total)
    while left:
        time.sleep(0.2)
        left = target.pending()
        progress.update(task, completed=total - left)


def _progress() -> Progress:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
