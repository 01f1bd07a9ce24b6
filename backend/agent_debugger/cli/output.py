"""All that a command shows. No text that passes through here keeps a control code, and none is read as markup."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from agent_debugger.cli.layout import GAP, UNKNOWN, Column, cut, table_lines, wrapped
from agent_debugger.cli.plain_text import Tone, Toned, painted, printable, tone_of

_LINE_END = re.compile("\r\n?|\n")


class Output:
    """With `as_json`, standard output gets only the result."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._stream = sys.stderr if as_json else sys.stdout
        self._has_colours = self._stream.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"

    @property
    def width(self) -> int | None:
        """None in a pipe or a file."""
        return shutil.get_terminal_size().columns if self._stream.isatty() else None

    @property
    def can_ask(self) -> bool:
        return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))

    def say(self, *lines: str) -> None:
        """Never broken, so that a link or a command can be copied."""
        for line in lines:
            self._write(_shown(line, self._stream), tone_of(line))

    def heading(self, text: str) -> None:
        self.say("")
        self.paragraph(Toned(text, "bold"))

    def line(self, text: str) -> None:
        """Cut to the terminal."""
        self._write(cut(_shown(text, self._stream), self.width), tone_of(text))

    def paragraph(self, text: str, opening: str = "") -> None:
        """Wrapped to the terminal. Later lines start below the end of `opening`."""
        opening, width = _shown(opening, self._stream), self.width
        for line in wrapped(_shown(text, self._stream), width and width - len(opening)):
            self._write((opening + line).rstrip(), tone_of(text))
            opening = " " * len(opening)

    def block(self, text: str, indent: str = "  ") -> None:
        """Text with its own lines. The indent keeps them from passing for ours."""
        for line in _LINE_END.split(text):
            self.paragraph(Toned(line.expandtabs(4), tone_of(text)), indent)

    def facts(self, facts: Iterable[tuple[str, str | None]]) -> None:
        """Labels with their values. One with no value is left out."""
        given = [(label, value) for label, value in facts if value]
        width = max((len(label) for label, _ in given), default=0)
        for label, value in given:
            self.paragraph(value, label.ljust(width) + GAP)

    def table(
        self,
        headings: Sequence[str],
        rows: Iterable[Sequence[object]],
        wraps: str | None = None,
        cuts: str | None = None,
        optional: Sequence[str] = (),
    ) -> None:
        """`wraps` or `cuts` names the column that gives way in a narrow terminal, where `optional` ones may go."""
        lines = [[Toned(each, "bold") for each in headings], *rows]
        columns = [
            Column([self._cell(line[at]) for line in lines], heading in (wraps, cuts), heading == wraps)
            for at, heading in enumerate(headings)
        ]
        for *cells, last in table_lines(columns, optional, self.width):
            shown = [self._painted(cell, cell.tone) for cell in cells]
            self._write(GAP.join([*shown, self._painted(last.rstrip(), last.tone)]).rstrip())

    def note(self, message: str) -> None:
        """Kept out of what a pipe gets."""
        print(_shown(message, sys.stderr), file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        width = shutil.get_terminal_size().columns if sys.stderr.isatty() else None
        for line in wrapped(printable(f"warning: {message}"), width):
            self.note(line)

    def result(self, value: Any) -> None:
        """In ASCII, so that every control code is escaped."""
        if self.as_json:
            print(json.dumps(value, indent=2), flush=True)

    def event(self, value: Any) -> None:
        """One of a stream of results, on a line of its own."""
        print(json.dumps(value), flush=True)

    def ask(self, question: str) -> str:
        """The line that was typed, which is empty at the end of input."""
        print(_shown(question, sys.stderr), end=" ", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip()

    def confirm(self, question: str) -> bool:
        return self.ask(f"{question} [y/N]").lower() in ("y", "yes")

    @contextmanager
    def progress(self, total: int) -> Iterator[Callable[[int, str], None]]:
        """Gives a function that takes how many are done, and a note. Only a terminal shows it."""
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

        columns = BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
        console = Console(stderr=True)
        hidden = not console.is_terminal
        with Progress(*columns, TimeElapsedColumn(), console=console, transient=True, disable=hidden) as bar:
            task = bar.add_task("", total=total)
            yield lambda done, note: bar.update(task, completed=done, description=_shown(note, sys.stderr))

    def _cell(self, value: object) -> Toned:
        return Toned(_shown(UNKNOWN if value is None else str(value), self._stream), tone_of(value))

    def _painted(self, text: str, tone: Tone | None) -> str:
        return painted(text, tone if self._has_colours else None)

    def _write(self, text: str, tone: Tone | None = None) -> None:
        line = self._painted(text, tone)
        print(_encodable(line, self._stream), file=self._stream, flush=True)


def _shown(text: str, stream: TextIO) -> str:
    return _encodable(printable(text), stream)


def _encodable(text: str, stream: TextIO) -> str:
    encoding = stream.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)
