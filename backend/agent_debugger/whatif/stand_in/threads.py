"""OpenAI's Responses lets a request name earlier answers rather than repeat them."""

import threading

from cachetools import TTLCache

from agent_debugger.dialects.values import text
from agent_debugger.model.json_values import dumps
from agent_debugger.model.messages import Message
from agent_debugger.whatif.recording.history import continuation
from agent_debugger.whatif.stand_in.forms.responses import output_of, token_in
from agent_debugger.whatif.stand_in.player import Player
from agent_debugger.whatif.stand_in.question import Form, Question, Wire, body_of, question_of
from agent_debugger.whatif.stand_in.script import Answer

KEPT_SECONDS = 3600

_KEPT_BYTES = 64 << 20

Exchange = tuple[list[Message], Answer]


class Threads:
    """A recorded answer is found by its id alone. Only live answers, and those with renamed ids, need to be kept."""

    def __init__(self) -> None:
        self._kept: TTLCache[tuple[str, str], Exchange] = TTLCache(_KEPT_BYTES, KEPT_SECONDS, getsizeof=_size)
        self._lock = threading.Lock()

    def read(self, content: bytes, form: Form, player: Player) -> Question:
        """With its whole conversation. Raises Invalid."""
        body = body_of(content, form)
        if form != "responses":
            return question_of(body, form)
        question = question_of(body | {"input": [self._item(each, player) for each in body["input"]]}, form)
        previous = text(body.get("previous_response_id"))
        if earlier := previous and self._recall(previous, player):
            context, answer = earlier
            question.messages = continuation(context, answer.reply.as_message(), question.messages)
        else:
            question.is_partial = bool(previous or body.get("conversation"))
        return question

    def note(self, question: Question, answer: Answer, player: Player) -> None:
        if question.form == "responses" and not player.recall(answer.token):
            with self._lock:
                self._kept[player.script.run_id, answer.token] = question.messages, answer

    def _recall(self, given_id: str, player: Player) -> Exchange | None:
        token = token_in(given_id)
        with self._lock:
            return player.recall(token) or self._kept.get((player.script.run_id, token))

    def _item(self, item: Wire, player: Player) -> Wire:
        is_reference = item.get("type") == "item_reference" or item.keys() == {"id"}
        if is_reference and (earlier := self._recall(str(item.get("id")), player)):
            return next((each for each in output_of(earlier[1]) if each["id"] == item["id"]), item)
        return item


def _size(exchange: Exchange) -> int:
    return min(_KEPT_BYTES, 1000 + len(dumps([exchange[0], exchange[1].reply])))
