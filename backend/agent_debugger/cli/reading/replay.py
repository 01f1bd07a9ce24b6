"""`agent-debugger replay`. It keeps its own time, so it needs no stream from a server."""

import time

from agent_debugger.cli.api import Api, Json
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned
from agent_debugger.cli.reading.breakpoints import Breakpoint
from agent_debugger.cli.reading.context import context_of, show_context
from agent_debugger.cli.reading.keys import NextKey, has_keys, keyboard
from agent_debugger.cli.reading.labels import run_page, tell_link
from agent_debugger.cli.reading.step import full_step, show_step
from agent_debugger.cli.reading.tail import tell_ending, tell_step
from agent_debugger.cli.reading.tree import steps_of, unfolded
from agent_debugger.cli.references import find_run_or_step
from agent_debugger.cli.session import Flags, session
from agent_debugger.model.errors import Invalid

# At speed 1 a step is shown for as long as it took, within these bounds, as in the dashboard.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.4, 2.0
_SLOWEST, _FASTEST = 0.01, 10_000
_KEYS = "space play/pause  n next  p back  d details  c context  +/- speed  q quit"


def run_replay(flags: Flags) -> None:
    breakpoints = [Breakpoint(each) for each in flags["breakpoints"] or ()]
    by_key = has_keys() and not flags["as_json"]
    if flags["step"] and not by_key:
        raise Invalid("--step needs a terminal, and does not go with --json.")
    with session(flags) as (api, out):
        run, start = find_run_or_step(api, flags["target"])
        steps = unfolded(steps_of(api, run), flags["plumbing"])
        for each in breakpoints:
            if not each.can_stop(steps):
                out.warn(f"No step that is played meets --break {each.given}.")
        speed = flags["speed"] or (1 if out.width and not out.as_json else None)
        player = _Player(api, out, steps, breakpoints, speed)
        first = sum(step["index"] < start["index"] for step in steps) if start else 0
        if by_key:
            with keyboard() as next_key:
                last = player.play_by_key(first, next_key, is_paused=flags["step"])
        else:
            last = player.play(first)
        if last is None:
            tell_ending(api, out, run)
        elif not out.as_json:
            tell_link(api, out, run_page(run["id"], last["id"]))


class _Player:
    """Playing gives the step that it stopped at, or None at the end."""

    def __init__(
        self, api: Api, out: Output, steps: list[Json], breakpoints: list[Breakpoint], speed: float | None
    ) -> None:
        self._api, self._out, self._steps, self._breakpoints, self._speed = api, out, steps, breakpoints, speed
        self._is_paused = False

    def play(self, position: int) -> Json | None:
        """With no keys to go on by, a breakpoint is the end."""
        for step in self._steps[position:]:
            tell_step(self._out, step)
            if met := self._breakpoint_at(step):
                if self._out.as_json:
                    self._out.event({"event": "breakpoint", "breakpoint": met, "step": full_step(self._api, step)})
                else:
                    self._out.say("", f"Stopped at the breakpoint {met}.", "")
                    show_step(self._out, full_step(self._api, step))
                return step
            time.sleep(self._seconds(step))
        return None

    def play_by_key(self, position: int, next_key: NextKey, is_paused: bool) -> Json | None:
        self._is_paused = is_paused
        self._out.paragraph(Toned(_KEYS, "dim"))
        while position < len(self._steps):
            step = self._steps[position]
            tell_step(self._out, step)
            if not self._is_paused and (met := self._breakpoint_at(step)):
                self._pause(f"Paused at the breakpoint {met}.")
            if (move := self._next_move(step, next_key)) is None:
                return step
            position = max(position + move, 0)
        return None

    def _next_move(self, step: Json, next_key: NextKey) -> int | None:
        """Forward, back, or None to quit."""
        while True:
            match key := next_key(None if self._is_paused else self._seconds(step)):
                case None:
                    return 1
                case "q":
                    return None
                case "n" | "p":
                    self._is_paused = True
                    return 1 if key == "n" else -1
                case " " if self._is_paused:
                    self._is_paused = False
                    return 1
                case " ":
                    self._pause("Paused.")
                case "+" | "-":
                    self._speed = min(max((self._speed or 1) * (2 if key == "+" else 0.5), _SLOWEST), _FASTEST)
                    self._out.say(Toned(f"Speed {self._speed:g}.", "dim"))
                case "d" | "c":
                    self._look(step, at_context=key == "c" and step["type"] == "llm_call")

    def _look(self, step: Json, at_context: bool) -> None:
        self._out.say("")
        if at_context:
            show_context(self._out, step, context_of(self._api, step), full=False)
        else:
            show_step(self._out, full_step(self._api, step))
        self._out.say("")
        self._pause(_KEYS)

    def _pause(self, message: str) -> None:
        self._is_paused = True
        self._out.paragraph(Toned(message, "dim"))

    def _breakpoint_at(self, step: Json) -> str | None:
        return next((each.given for each in self._breakpoints if each.stops_at(self._api, step)), None)

    def _seconds(self, step: Json) -> float:
        seconds: float = min(max((step["duration_ms"] or 0) / 1000, _SHORTEST_SECONDS), _LONGEST_SECONDS)
        return seconds / self._speed if self._speed else 0
