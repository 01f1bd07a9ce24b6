"""Keeps every answer within MAX_ANSWER_BYTES, and says how to get the rest."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from agent_debugger.mcp.api import Json
from agent_debugger.mcp.quoting import BAR, size_of
from agent_debugger.model.errors import Invalid

MAX_ANSWER_BYTES = 10_000
# The rest is for a title and the last lines.
ROOM = MAX_ANSWER_BYTES - 1000
GOES_ON = "|+"

# A recorded line that is longer fills its page and goes on, rather than moving to the next.
_LONGEST_UNBROKEN = 2000
_MOST_PAGES_NAMED = 12


def again(**arguments: Any) -> str:
    return "the same call with " + ", ".join(f"{name}={json.dumps(value)}" for name, value in arguments.items())


def paged(title: str, lines: Iterable[str], page: int | None, find: str | None, **pinned: Any) -> str:
    """One page of a text. `pinned` are arguments that keep `latest` from moving between pages."""
    pages = _pages(lines)
    number, notes = page or 1, []
    if number > len(pages):
        raise Invalid(f"There is no page {number}: the last is {len(pages)}.")
    if find:
        found = [at for at in _pages_with(find, pages) if at >= number]
        if not found:
            raise Invalid(f"That text is not on pages {number} to {len(pages)}. Try fewer words, or another part.")
        number, more = found[0], len(found) - _MOST_PAGES_NAMED
        listed = ", ".join(map(str, found[:_MOST_PAGES_NAMED]))
        notes.append(f"The text is on page {listed}" + (f" and {more:,} more." if more > 0 else "."))
    if number < len(pages):
        pinned |= {"page": number + 1} | ({"find": ""} if find else {})
        notes.append(f"Page {number} of {len(pages)}. More: {again(**pinned)}")
    elif number > 1:
        notes.append(f"Page {number} of {number}, the last.")
    return "\n".join([title, *pages[number - 1], *notes])


def listed(
    fetch: Callable[[int], Json], describe: Callable[[Json], list[str]], limit: int, room: int = ROOM, **pinned: Any
) -> list[str]:
    """One of the API's own pages, asked for again with fewer items until it fits."""
    while size_of(lines := describe(page := fetch(limit))) > room and limit > 1:
        limit = max(1, limit * room // size_of(lines))
    if page["next_cursor"]:
        lines.append(f"More: {again(**pinned, cursor=page['next_cursor'])}")
    return lines


def _pages(lines: Iterable[str]) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    room = ROOM
    for line in lines:
        data, start, mark = line.encode(), 0, ""
        can_break = line.startswith(BAR) and len(data) > _LONGEST_UNBROKEN
        while len(mark) + len(data) - start >= room and (can_break or pages[-1]):
            if can_break and room > 100:
                piece = data[start : start + room - len(mark) - 1].decode(errors="ignore")
                pages[-1].append(mark + piece)
                start, mark = start + len(piece.encode()), GOES_ON
            pages.append([])
            room = ROOM
        pages[-1].append(mark + data[start:].decode())
        room -= len(mark) + len(data) - start + 1
    return pages


def _pages_with(text: str, pages: list[list[str]]) -> list[int]:
    """Where the text starts, in any case, also when its line goes on on the next page."""
    found = []
    for number, (page, following) in enumerate(zip(pages, [*pages[1:], [""]], strict=True), 1):
        rest = following[0].removeprefix(GOES_ON) if following[0].startswith(GOES_ON) else ""
        if text.lower() in ("\n".join(page) + rest[: len(text) - 1]).lower():
            found.append(number)
    return found
