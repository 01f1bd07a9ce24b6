"""Fits printable text and tables to a terminal. With no width, as in a pipe, nothing is cut, wrapped or left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from agent_debugger.cli.plain_text import Toned, tone_of

UNKNOWN = "-"
GAP = "  "

_FIGURE = re.compile(r"[-+<$\d,.%/* ]{0,20}( m?s)?")
_NARROWEST = 8
# In a pipe, a longer cell pushes its own row along and leaves the others as they are.
_WIDEST_PADDING = 60


@dataclass(eq=False)
class Column:
    """Its heading is its first cell. It is `flexible` if it takes the room that the others leave."""

    cells: list[Toned]
    flexible: bool = False
    wraps: bool = False

    def __post_init__(self) -> None:
        self.width = self.natural_width = max(map(cell_len, self.cells))
        self.is_of_figures = not self.flexible and all(map(_FIGURE.fullmatch, self.cells[1:]))

    @property
    def says_something(self) -> bool:
        return any(cell not in ("", UNKNOWN) for cell in self.cells[1:])


def cut(text: str, width: int | None) -> str:
    if width is None or cell_len(text) <= width:
        return text
    return set_cell_size(text, max(width - 1, 0)) + "…"


def wrapped(text: str, width: int | None) -> list[str]:
    if width is None or cell_len(text) <= width:
        return [text]
    from rich.console import Console
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(), max(width, _NARROWEST), overflow="fold")]


def table_lines(columns: list[Column], optional: Sequence[str], width: int | None) -> Iterator[list[Toned]]:
    """Each line as its padded cells. `optional` are the headings that may be left out, the least needed first."""
    if width is None:
        for column in columns:
            column.width = min(column.width, _WIDEST_PADDING)
    else:
        columns = _fitted(columns, optional, width)
    for row in zip(*(column.cells for column in columns), strict=True):
        pieces = [_pieces(cell, column, width is not None) for cell, column in zip(row, columns, strict=True)]
        for line in zip_longest(*pieces, fillvalue=""):
            yield [Toned(_padded(line[at], column), tone_of(row[at])) for at, column in enumerate(columns)]


def _fitted(columns: list[Column], optional: Sequence[str], width: int) -> list[Column]:
    flexible = next(column for column in columns if column.flexible)
    for column in columns:
        column.width = min(column.width, max(width // (3 if column.flexible else 4), _NARROWEST))
    kept = [column for column in columns if column.cells[0] not in optional]

    def spare() -> int:
        return width - sum(column.width for column in kept) - len(GAP) * (len(kept) - 1)

    candidates = [column for heading in reversed(optional) for column in columns if column.cells[0] == heading]
    for column in sorted(candidates, key=lambda column: not column.says_something):
        reserved = 0 if column.says_something else min(flexible.natural_width, width // 2) - flexible.width
        if spare() - reserved >= column.width + len(GAP):
            kept.append(column)
    while spare() < 0 and (widest := max(kept, key=lambda column: column.width)).width > _NARROWEST:
        widest.width -= 1
    for column in (flexible, *kept):
        column.width = min(column.natural_width, column.width + max(spare(), 0))
    return [column for column in columns if column in kept]


def _pieces(cell: str, column: Column, is_bounded: bool) -> list[str]:
    width = column.width if is_bounded else None
    return wrapped(cell, width) if column.wraps else [cut(cell, width)]


def _padded(text: str, column: Column) -> str:
    padding = " " * (column.width - cell_len(text))
    return padding + text if column.is_of_figures else text + padding
