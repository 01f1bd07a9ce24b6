"""Answers requests from a script."""

import hashlib
from collections.abc import Container, Iterator
from dataclasses import replace

from agent_debugger.model.messages import Message
from agent_debugger.whatif.stand_in.differences import NoAnswer, explain
from agent_debugger.whatif.stand_in.excerpts import excerpt
from agent_debugger.whatif.stand_in.masks import Masks, renamed
from agent_debugger.whatif.stand_in.matching import Index, Turn
from agent_debugger.whatif.stand_in.question import Question
from agent_debugger.whatif.stand_in.script import Answer, Reply, Script, Take


class Player:
    """Never changes, so threads may share it."""

    def __init__(self, script: Script, masks: Masks) -> None:
        self.script = script
        self.index = Index(script.takes, masks)
        self._by_token = {_token(take, {}): take for take in script.takes}

    def answer(self, question: Question, used: Container[Take] | None = None) -> Answer:
        """Raises NoAnswer.

        Equal requests get their answers in turn if the caller keeps track of those `used`. Otherwise they get the last,
        which is the one that the run went on with.
        """
        turns = self.index.read(question.messages)
        spent = unanswered = None
        for take, changes in self._matches(question, turns, last_first=used is None):
            if not take.reply:
                unanswered = unanswered or take
            elif take in (used or ()):
                spent = take
            else:
                return _answer(take, take.reply, changes, question.model)
        if unanswered and not (spent and spent.number > unanswered.number):
            why = f"failed: {excerpt(unanswered.error)}" if unanswered.error else "has no recorded answer."
            raise NoAnswer(f"This request is that of the recorded {unanswered}, which {why}", unanswered)
        if spent:
            raise NoAnswer(f"This request repeats {spent} more often than the recorded run did.", spent)
        raise explain(self.index, turns, used or ())

    def recall(self, token: str) -> tuple[list[Message], Answer] | None:
        """An answer that was given just as it was recorded, and the messages before it."""
        take = self._by_token.get(token)
        return (take.context, _answer(take, take.reply, {}, None)) if take and take.reply else None

    def _matches(
        self, question: Question, turns: list[Turn], last_first: bool
    ) -> Iterator[tuple[Take, dict[str, str]]]:
        tools = tuple(sorted(tool.name for tool in question.tools))
        for takes in self.index.candidates(turns):
            ordered = takes[::-1] if last_first else takes
            for take in sorted(ordered, key=lambda take: (take.model != question.model, take.tools != tools)):
                if (changes := self.index.renaming(take, turns)) is not None:
                    yield take, changes


def _answer(take: Take, reply: Reply, changes: dict[str, str], asked_model: str | None) -> Answer:
    calls = tuple(replace(call, arguments=renamed(call.arguments, changes)) for call in reply.tool_calls)
    return Answer(
        token=_token(take, changes),
        reply=Reply(renamed(reply.text, changes), renamed(reply.reasoning, changes), calls, reply.finish),
        model=take.model or asked_model or "recorded",
        usage=take.usage,
        created=take.created,
        take=take,
    )


def _token(take: Take, changes: dict[str, str]) -> str:
    return hashlib.sha256(repr((take.step_id, take.number, changes)).encode()).hexdigest()[:32]
