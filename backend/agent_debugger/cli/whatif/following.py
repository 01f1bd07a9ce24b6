"""Stays with a fork that this command set going: shows its progress, asks for tool results, cancels on Ctrl-C."""

import time
from collections.abc import Callable, Sequence

from agent_debugger.cli.api import Api, Json, NoAnswer, path
from agent_debugger.cli.given import Given
from agent_debugger.cli.interrupts import interrupts_held
from agent_debugger.cli.output import Output
from agent_debugger.cli.session import Flags, command
from agent_debugger.cli.whatif.report import call_text, report, spending
from agent_debugger.cli.whatif.wording import in_flags
from agent_debugger.model.errors import Refusal

DONE, FAILED, WAITING, INTERRUPTED = 0, 1, 3, 130

_EXIT_CODES = {"done": DONE, "needs_tool_result": WAITING}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5
_AS_ERROR = "error:"


class Follower:
    def __init__(self, api: Api, out: Output, flags: Flags) -> None:
        self._api, self._out, self._flags = api, out, flags

    def follow(self, start: Callable[[], str], already_told: Sequence[Json] = ()) -> int:
        """`start` gives the fork's id. Gives the exit code."""
        fork_id = None
        try:
            with interrupts_held():  # Or it could be spending under an id that nobody has.
                fork_id = start()
            fork = self._until_over(fork_id)
            code = _EXIT_CODES.get(fork["status"], FAILED)
        except KeyboardInterrupt:
            if fork_id is None:
                raise
            fork, code = self._api.post(path("/api/forks/{}/cancel", fork_id), {}), INTERRUPTED
        except NoAnswer:
            if fork_id is None:
                raise
            showing = command(f"forks show {fork_id}", self._flags)
            raise NoAnswer(f"The server stopped answering. `{showing}` tells how far the fork got.") from None
        self._out.say("")
        report(self._api, self._out, self._flags, fork, already_told)
        if fork["status"] == "failed":
            raise Refusal(f"The fork failed. {fork['reason']}")
        return code

    def _until_over(self, fork_id: str) -> Json:
        while True:
            fork = self._while_running(fork_id)
            if not (fork["status"] == "needs_tool_result" and self._out.can_ask and self._answered(fork)):
                return fork

    def _while_running(self, fork_id: str) -> Json:
        route, pause = path("/api/forks/{}", fork_id), _FIRST_PAUSE
        fork = self._api.get(route)
        with self._out.progress(fork["progress"]["samples"]) as show:
            while fork["status"] == "running":
                progress = fork["progress"]
                note = "the model asked for a pause" if progress["retry_at"] else "Ctrl-C cancels"
                show(progress["finished"], f"{spending(progress)}; {note}")
                time.sleep(pause)
                fork, pause = self._api.get(route), min(2 * pause, _LONGEST_PAUSE)
        return fork

    def _answered(self, fork: Json) -> bool:
        """False if the user leaves it waiting."""
        call = fork["pending"][0]
        self._out.say("", f"The model called {call_text(call)}", in_flags(call["reason"]))
        if typed := self._out.ask(f"Its result (text, @FILE or `{_AS_ERROR} text`; nothing to answer later):"):
            field = "error" if typed.startswith(_AS_ERROR) else "result"
            try:
                text = Given(self._flags["encoding"]).text(typed.removeprefix(_AS_ERROR).strip(), "the prompt")
                self._api.post(path("/api/forks/{}/tool-results", fork["id"]), {"id": call["id"], field: text})
            except Refusal as refusal:  # Perhaps it was answered in the dashboard meanwhile.
                self._out.warn(in_flags(str(refusal)))
            return True
        return False
