"""A whole run's steps in a given room: each one if they fit, else with repeats folded, else in stretches."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from agent_debugger.mcp.api import Json
from agent_debugger.mcp.quoting import gist, named, size_of, some
from agent_debugger.mcp.wording import counted, error_of, joined, step_line

_LONGEST_CYCLE = 6
_FEWEST_REPEATS = 3
# Whether repeats must say the same, and the size of a gist.
_DETAIL = ((True, 160), (True, 110), (True, 70), (False, 110), (False, 60))
_MOST_STRETCHES = 12


def outline(steps: list[Json], said: dict[int, str], room: int) -> list[str]:
    """`said` is what the user said in the midst of the run, by the index of the model call that first got it."""
    real = [step for step in steps if not step["plumbing"]] or steps
    asking = {step["index"] for step, following in pairwise(real) if _only_asks_for(step, following)}
    shown = []
    for step in real:
        if step["index"] in said:
            shown.append(step | {"type": "user", "gist": said[step["index"]]})
        if step["index"] not in asking:
            shown.append(step)
    if not shown:
        return ["No step is recorded."]
    left_out = joined(
        asking and f"{counted(len(asking), 'model call')} that asked for the next tool",
        len(steps) > len(real) and counted(len(steps) - len(real), "plumbing step"),
    )
    heading = f"Outline (list_steps also has {left_out}):" if left_out else "Outline:"
    for exactly, size in _DETAIL:
        lines, taken = [heading], size_of([heading])
        for line in _folded(shown, exactly, size):
            lines.append(line)
            if (taken := taken + size_of([line])) > room:
                break
        else:
            return lines
    count = _MOST_STRETCHES
    while size_of(lines := _stretches(real, count)) > room and count > 1:
        count -= 1
    return lines


def _only_asks_for(step: Json, following: Json) -> bool:
    if (step["type"], following["type"]) != ("llm_call", "tool_call") or error_of(step):
        return False
    return bool(step["gist"].startswith(f"{following['name']}("))


def _folded(steps: list[Json], exactly: bool, size: int) -> Iterator[str]:
    keys = [(step["type"], step["name"], bool(error_of(step)), exactly and step["gist"]) for step in steps]
    at = 0
    while at < len(steps):
        length, times = _cycle(keys, at)
        yield from (_line(step, size) for step in steps[at : at + length])
        if times > 1:
            what = "that step" if length == 1 else f"those {length} steps"
            how = "with the same gist" if exactly else "with any content"
            first, last = steps[at + length]["index"], steps[at + length * times - 1]["index"]
            yield f"#{first}-{last} {what} {times - 1:,} more times, {how}"
        at += length * times


def _line(step: Json, size: int) -> str:
    return f"user {gist(step['gist'], size)}" if step["type"] == "user" else step_line(step, size)


def _cycle(keys: Sequence[Hashable], start: int) -> tuple[int, int]:
    """The length and count of the repeats from `start` that cover most."""
    best = 1, 1
    for length in range(1, _LONGEST_CYCLE + 1):
        end = start + length
        while end < len(keys) and keys[end] == keys[end - length]:
            end += 1
        times = (end - start) // length
        if times >= _FEWEST_REPEATS and length * times > best[0] * best[1]:
            best = length, times
    return best


def _stretches(steps: list[Json], count: int) -> list[str]:
    lines = ["Outline, in stretches (list_steps with start=N gives each step):"]
    length = -(-len(steps) // count)
    for start in range(0, len(steps), length):
        stretch = steps[start : start + length]
        names = [f"{named(name)} ×{times}" for name, times in Counter(step["name"] for step in stretch).most_common()]
        failed = [f"#{step['index']}" for step in stretch if error_of(step)]
        errors = f"; errors at {some(failed, 3)}" if failed else ""
        lines.append(f"#{stretch[0]['index']}-{stretch[-1]['index']} {some(names, 4)}{errors}")
    return lines
