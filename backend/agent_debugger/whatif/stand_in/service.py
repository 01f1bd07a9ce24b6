"""Lets any run on this server stand in for its model."""

import re
import threading
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import anyio

from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.model.errors import Conflict, NotFound
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.forks.plan import Outlets
from agent_debugger.whatif.recording.parts import Recording
from agent_debugger.whatif.recording.reading import Library
from agent_debugger.whatif.stand_in.casting import gaps_in, script_of
from agent_debugger.whatif.stand_in.differences import NoAnswer
from agent_debugger.whatif.stand_in.forms.wire import Written, written
from agent_debugger.whatif.stand_in.live import Live
from agent_debugger.whatif.stand_in.masks import Masks
from agent_debugger.whatif.stand_in.player import Player
from agent_debugger.whatif.stand_in.question import Form, Question
from agent_debugger.whatif.stand_in.script import Answer
from agent_debugger.whatif.stand_in.threads import Threads

_SEVERAL_ANSWERS = Notice(
    "several_answers",
    "Equal requests got different answers in this run. The endpoint gives the last; a test gives each in turn.",
)


@dataclass
class StandIn:
    """Whether a run can stand in for its model, and with how many answers."""

    available: bool
    reason: str | None = None
    calls: int = 0
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class Options:
    live: bool = False
    any_time: bool = False

    def with_those_in(self, path: str) -> "Options":
        """Such as `live,any-time/v1/`. Raises NotFound."""
        words = set(re.split("[,/]", path)) - {"", "v1"}
        if unknown := words - {"live", "any-time"}:
            raise NotFound(f"There is no option {min(unknown)[:80]!r}. Use /llm/live/v1, /llm/any-time/v1 or both.")
        return Options(self.live or "live" in words, self.any_time or "any-time" in words)


@dataclass
class _Players:
    by_any_time: dict[bool, Player] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class StandIns:
    def __init__(self, library: Library, outlets: Outlets, redaction: Redaction | None = None) -> None:
        self._library, self._outlets, self._redaction = library, outlets, redaction or Redaction()
        # A run's players go when the library lets go of its recording.
        self._players: WeakKeyDictionary[Recording, _Players] = WeakKeyDictionary()
        self._threads = Threads()
        self._live = Live()

    def recording(self, run_id: str) -> Recording:
        """Raises Conflict for a run that has no answer to give."""
        recording = self._library.with_calls(run_id)
        if not any(call.reply for call in recording.calls):
            raise Conflict(f"No model call of run {recording.run.id} has an answer: each failed, or none was recorded.")
        return recording

    def player(self, run_id: str, any_time: bool = False) -> Player:
        recording = self._library.with_calls(run_id)
        players = self._players.setdefault(recording, _Players())
        with players.lock:
            if any_time not in players.by_any_time:
                players.by_any_time[any_time] = Player(script_of(recording), Masks(any_time))
            return players.by_any_time[any_time]

    def describe(self, run_id: str) -> StandIn:
        try:
            recording = self.recording(run_id)
        except Conflict as refusal:
            return StandIn(False, str(refusal))
        warnings = list(gaps_in(recording))
        if any(len({take.reply for take in takes if take.reply}) > 1 for takes in self.player(run_id).index.repeated()):
            warnings.append(_SEVERAL_ANSWERS)
        return StandIn(True, None, sum(bool(call.reply) for call in recording.calls), warnings)

    async def answer(self, run_id: str, form: Form, content: bytes, options: Options) -> Written:
        """Raises a Refusal; when it goes live, also ModelFailure or OverBudget."""
        in_thread = anyio.to_thread.run_sync
        player = await in_thread(self.player, run_id, options.any_time)
        question = await in_thread(self._threads.read, content, form, player)
        try:
            answer = await in_thread(self._recorded_answer, player, question, content)
        except NoAnswer as refusal:
            if not options.live:
                raise NoAnswer(f"{refusal}\n{_advice(refusal, question)}", refusal.take, refusal.difference) from None
            answer = await self._live.answer(question, self._outlets.model(), self._outlets.prices)
        return await in_thread(self._written, question, answer, player)

    def _recorded_answer(self, player: Player, question: Question, content: bytes) -> Answer:
        """An agent sends the real values, where a redacted run has their placeholders."""
        try:
            return player.answer(question)
        except NoAnswer:
            redactor = self._redaction.redactor(self._redaction.choices)
            if not redactor or (redacted := redactor.raw(content)) == content:
                raise
        return player.answer(self._threads.read(redacted, question.form, player))

    def _written(self, question: Question, answer: Answer, player: Player) -> Written:
        self._threads.note(question, answer, player)
        return written(question, answer)


def _advice(refusal: NoAnswer, question: Question) -> str:
    if question.is_partial:
        return "It continues a response or conversation that is not known here. Send the whole conversation in `input`."
    if refusal.difference and refusal.difference.only_times:
        return "Only a date or time differs there. To ignore those, put /llm/any-time for /llm in the base URL."
    return "To go on with the configured model, put /llm/live for /llm in the base URL."
