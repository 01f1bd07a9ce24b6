"""All that a command shows. Whatever passes through here is plain text: it has no control codes and no markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from agent_debugger.api.tally import printable

UNKNOWN = "-"

# In a pipe, a row is never wrapped.
_UNBOUNDED_WIDTH = 10_000


class Output:
    """With `as_json`, standard output gets only the result."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._stream = sys.stderr if as_json else sys.stdout

    @property
    def can_ask(self) -> bool:
        return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))

    def say(self, *lines: str) -> None:
        for line in lines:
            print(_shown(line, self._stream), file=self._stream, flush=True)

    def note(self, message: str) -> None:
        """Kept out of what a pipe gets."""
        print(_shown(message, sys.stderr), file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        self.note(f"warning: {message}")

    def result(self, value: Any) -> None:
        if self.as_json:
            print(json.dumps(value, indent=2), flush=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]], wraps: str) -> None:
        """`wraps` is the heading of the column that gives way in a narrow terminal."""
        columns = (Column(each, no_wrap=each != wraps, overflow="fold") for each in headings)
        table = Table(*columns, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(Text(_shown(UNKNOWN if cell is None else str(cell), self._stream)) for cell in row))
        console = Console(file=self._stream, width=None if self._stream.isatty() else _UNBOUNDED_WIDTH)
        with console.capture() as drawn:
            console.print(table)
        print("\n".join(line.rstrip() for line in drawn.get().splitlines()), file=self._stream, flush=True)

    def ask(self, question: str) -> str:
        """The line that was typed, which is empty at the end of input."""
        print(_shown(question, sys.stderr), end=" ", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/N]").lower() in ("y", "yes")

    @contextmanager
    def progress(self, total: int) -> Iterator[Callable[[int, str], None]]:
        """Gives a function that takes how many are done, and a note. Only a terminal shows it."""
        columns = BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
        console = Console(stderr=True)
        hidden = not console.is_terminal
        with Progress(*columns, TimeElapsedColumn(), console=console, transient=True, disable=hidden) as bar:
            task = bar.add_task("", total=total)
            yield lambda done, note: bar.update(task, completed=done, description=_shown(note, sys.stderr))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return UNKNOWN
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return UNKNOWN
    return f"{milliseconds:.0f} ms" if milliseconds < 1000 else f"{milliseconds / 1000:,.1f} s"


def number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.1f}".removesuffix(".0")


def excerpt(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def _shown(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)
