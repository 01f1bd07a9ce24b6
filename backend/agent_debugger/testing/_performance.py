"""One playing of a script: which answers were given, and what went otherwise than recorded."""

import threading

from agent_debugger.model.errors import Invalid
from agent_debugger.whatif.stand_in.differences import NoAnswer
from agent_debugger.whatif.stand_in.excerpts import excerpt
from agent_debugger.whatif.stand_in.forms.wire import Written, written
from agent_debugger.whatif.stand_in.matching import lines_in
from agent_debugger.whatif.stand_in.player import Player
from agent_debugger.whatif.stand_in.question import Form
from agent_debugger.whatif.stand_in.script import Take
from agent_debugger.whatif.stand_in.threads import Threads

_NO_CALL = (
    "The agent made no model call that reached the recording. Its client must take its address from "
    "OPENAI_BASE_URL or ANTHROPIC_BASE_URL, and be made during the test: one that was made on an earlier import "
    "talks to the real provider."
)


class Performance:
    def __init__(self, player: Player) -> None:
        self.player = player
        self.used: set[Take] = set()
        # The first request that was refused; those after it are only its consequences.
        self.departure: str | None = None
        self._threads = Threads()
        self._lock = threading.Lock()

    def answer(self, form: Form, content: bytes) -> Written:
        """Raises NoAnswer or Invalid."""
        with self._lock:
            try:
                question = self._threads.read(content, form, self.player)
                answer = self.player.answer(question, self.used)
            except (NoAnswer, Invalid) as refusal:
                self.departure = self.departure or self._departure(refusal)
                raise
            if answer.take:
                self.used.add(answer.take)
            self._threads.note(question, answer, self.player)
            return written(question, answer)

    def shortfall(self) -> str | None:
        """The recorded calls that the agent did not make."""
        expected = [take for take in self.player.script.takes if take.reply]
        missed = next((take for take in expected if take not in self.used), None)
        if missed is None:
            return None
        if not self.used:
            return _NO_CALL
        ending = "".join(
            f"\n- recorded:  {excerpt(f'[{each.original.role}] {each.original.text}')}"
            for each in lines_in(self.player.index.turns[missed])[-2:]
        )
        return (
            f"The agent stopped after {len(self.used)} of the {len(expected)} recorded model calls. "
            f"It never made {missed}, whose messages end with:{ending}"
        )

    def _departure(self, refusal: NoAnswer | Invalid) -> str | None:
        """None where the call had no answer in the recorded run either."""
        if isinstance(refusal, NoAnswer) and not refusal.difference and not refusal.take.reply:
            return None
        expected = sum(bool(take.reply) for take in self.player.script.takes)
        if len(self.used) == expected:
            return f"The agent made more model calls than the {expected} that were recorded. {refusal}"
        only_times = isinstance(refusal, NoAnswer) and refusal.difference and refusal.difference.only_times
        advice = "\nOnly a date or time differs there. Pass any_time=True to ignore those." if only_times else ""
        return f"The agent left the recording at its model call {len(self.used) + 1}. {refusal}{advice}"
