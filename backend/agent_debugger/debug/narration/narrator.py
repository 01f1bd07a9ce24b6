"""Narration by a model: asks for the sentences that are not saved yet, and checks every one as it is read."""

import hashlib
import time
from collections import defaultdict

from anyio import to_thread

from agent_debugger.debug.model_client import Endpoint, ModelClient, ModelFailure, choice_of, connect, message_of
from agent_debugger.debug.narration.actions import action_of
from agent_debugger.debug.narration.beats import Cue, template_beats
from agent_debugger.debug.narration.check import flaw_in
from agent_debugger.debug.narration.prompt import request_for, sentence_in
from agent_debugger.debug.story import Story
from agent_debugger.index.gist import cut
from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.model.json_values import dumps
from agent_debugger.model.narration import Beat, Narration
from agent_debugger.store.protocols import Store

# One request ends within the sum of these, before a client's or a proxy's usual 30 seconds.
ASKING_SECONDS = 5
ANSWER_SECONDS = 20
MAX_ASKED = 100
MAX_SENTENCE = 500
MAX_ANSWER_BYTES = 1 << 18
MAX_BABBLES = 3
MAX_FLAGS_IN_A_ROW = 20


class Narrator:
    """For one request."""

    def __init__(self, store: Store, endpoint: Endpoint, cues: list[Cue], redaction: Redaction | None = None) -> None:
        self._redaction = redaction or Redaction()
        self._store, self._endpoint, self._cues = store, endpoint, cues
        self._beats = template_beats(cues)
        self._keys = [self._key(cue) for cue in cues]
        self._saved = self._read_saved()
        self._next = 0
        self._show_saved()

    @property
    def narration(self) -> Narration:
        return Narration(self._beats, resume_at=self._first_unasked(0))

    async def ask(self, start: str | None) -> Narration:
        """Goes on from the step `start`, for a bounded time. A model that fails is a message, never an error."""
        self._next = next((place for place, beat in enumerate(self._beats) if beat.step_id == start), 0)
        try:
            async with connect(self._endpoint) as model:
                message = await self._ask_in_turn(model)
        except ModelFailure as failure:
            message = str(failure)
        resume_at = self._first_unasked(self._next)
        if not (message or resume_at) and {beat.verified for beat in self._beats if beat.model_text} == {False}:
            message = "None of the model's sentences passed the check."
        return Narration(self._beats, message, resume_at)

    async def _ask_in_turn(self, model: ModelClient) -> str | None:
        deadline, asked, babbles, flags = time.monotonic() + ASKING_SECONDS, 0, 0, 0
        message = None
        for position in range(self._next, len(self._cues)):
            if self._beats[position].model_text:
                continue
            if asked >= MAX_ASKED or (asked and time.monotonic() > deadline):
                break
            cue = self._cues[position]
            request = request_for(action_of(cue.story, cue.scene))
            completion = await model.complete(request, ANSWER_SECONDS, MAX_ANSWER_BYTES)
            sentence = sentence_in(message_of(completion))
            is_cut = choice_of(completion).get("finish_reason") == "length"
            asked, self._next = asked + 1, position + 1
            if 0 < len(sentence) <= MAX_SENTENCE and not is_cut:
                await to_thread.run_sync(self._keep, position, sentence)
            else:
                babbles += 1
                message = self._show_babble(self._beats[position], sentence)
            flags = flags + 1 if self._beats[position].flag else 0
            if babbles >= MAX_BABBLES:
                break
            if flags >= MAX_FLAGS_IN_A_ROW:
                return f"The model's last {flags} sentences all failed the check, so it was asked no further."
        return message

    def _show_babble(self, beat: Beat, sentence: str) -> str:
        """It is not saved, so that the step is asked about again."""
        if not sentence:
            return "The model answered with no text. One that thinks first may have used up its tokens."
        beat.model_text, beat.verified = cut(sentence, MAX_SENTENCE), False
        beat.flag = "It runs on past the length of a sentence."
        return "The model ran on instead of writing one sentence."

    def _keep(self, position: int, sentence: str) -> None:
        run_id, key = self._beats[position].run_id, self._keys[position]
        sentence = self._redaction.text(sentence)
        self._store.narrations.put(run_id, {key: sentence})
        if not self._store.journal.span_counts([run_id]):  # It was deleted while the model wrote.
            self._store.narrations.erase([run_id])
        self._saved[run_id][key] = sentence
        self._show_saved()

    def _show_saved(self) -> None:
        """Steps of a run that are alike share a sentence."""
        for cue, beat, key in zip(self._cues, self._beats, self._keys, strict=True):
            if beat.model_text is None and (sentence := self._saved[beat.run_id].get(key)):
                beat.model_text, beat.flag = sentence, _checked(cue, sentence)
                beat.verified = beat.flag is None
                beat.text = sentence if beat.verified else beat.template

    def _first_unasked(self, start: int) -> str | None:
        return next((beat.step_id for beat in self._beats[start:] if beat.model_text is None), None)

    def _key(self, cue: Cue) -> str:
        request = request_for(action_of(cue.story, cue.scene))
        return hashlib.sha256(dumps([self._endpoint.url, self._endpoint.name, request])).hexdigest()

    def _read_saved(self) -> dict[str, dict[str, str]]:
        keys = defaultdict(set)
        for beat, key in zip(self._beats, self._keys, strict=True):
            keys[beat.run_id].add(key)
        return {run_id: self._store.narrations.get(run_id, wanted) for run_id, wanted in keys.items()}


def _checked(cue: Cue, sentence: str) -> str | None:
    verdicts, key = cue.story.derived(_verdicts), (cue.scene.step.id, sentence)
    if key not in verdicts:
        verdicts[key] = flaw_in(sentence, action_of(cue.story, cue.scene), cue.story.run.tools)
    return verdicts[key]


def _verdicts(_: Story) -> dict[tuple[str, str], str | None]:
    return {}
