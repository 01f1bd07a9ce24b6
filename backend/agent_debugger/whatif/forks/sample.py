"""The agent's loop, for one sample: ask the model, answer its tool calls, and repeat."""

import time
from collections.abc import Callable
from typing import Any

from anyio import to_thread
from msgspec import Struct

from agent_debugger.debug.model_client import ModelFailure, choice_of, message_of
from agent_debugger.debug.request.messages import Verbatim, Wire
from agent_debugger.dialects.shapes.bodies import usage_in
from agent_debugger.index.gist import cut
from agent_debugger.model.forks import Ending, Fork, PendingCall, Sample
from agent_debugger.model.messages import Message, ToolCall, ToolResponse
from agent_debugger.model.native import MAX_NAME_LENGTH
from agent_debugger.model.steps import UNKNOWN_MODEL, Notice, Origin
from agent_debugger.whatif.asking import Asker
from agent_debugger.whatif.forks import checks
from agent_debugger.whatif.forks.conversation import Conversation
from agent_debugger.whatif.forks.edits.tool_results import Output
from agent_debugger.whatif.forks.plan import Plan
from agent_debugger.whatif.forks.replies import reply_from, supplied_completion
from agent_debugger.whatif.forks.runs.writing import Cursor, RunWriter
from agent_debugger.whatif.forks.toolbox import pending_id
from agent_debugger.whatif.forks.webhook import NoResult
from agent_debugger.whatif.sameness import calls_in

_NOT_FORCED = Notice("not_forced", "The model did not call the forced tool. This endpoint may ignore `tool_choice`.")
_CUT_OFF = Notice("answer_cut_off", "A reply was cut off at the limit on tokens. Raise it in `edits.settings`.")


class State(Struct):
    """Enough to go on from a pause, after a restart too. `reply` is the one whose calls are being answered."""

    cursor: Cursor
    conduct: checks.Conduct
    request: Wire | None = None
    reply: Wire | None = None
    results: dict[str, Any] = {}
    pending: list[PendingCall] = []
    times_made: dict[str, int] = {}


class Loop:
    def __init__(
        self, plan: Plan, fork: Fork, sample: Sample, state: State, run: RunWriter, supplied: dict[str, Output]
    ) -> None:
        self._plan, self._fork, self._sample, self._state, self._run = plan, fork, sample, state, run
        self._supplied = supplied
        self._start = plan.starts[sample.arm]
        self._conversation = Conversation(self._start, state.request)

    async def carry_on(self, asker: Asker, warn: Callable[[Notice], None]) -> Ending | None:
        """None when it waits for tool results. Raises ModelFailure, OverBudget or Unavailable."""
        state, plan = self._state, self._plan
        while True:
            reply = reply_from(state.reply) if state.reply else await self._ask(asker, warn)
            if (answer := plan.toolbox.answer_in(reply)) is not None:
                state.conduct.answers.append(answer)
            if any(map(plan.toolbox.closes_the_run, calls_in(reply))):
                return "answered"
            if plan.blame and self._is_settled():
                return "settled"
            if not await self._answer_calls(reply):
                return self._at_a_call_without_result(reply)
            if not self._goes_on(reply):
                return "answered"
            if self._sample.model_calls >= plan.max_steps:
                return "step_limit"
            await to_thread.run_sync(self._run.flush)

    async def _ask(self, asker: Asker, warn: Callable[[Notice], None]) -> Verbatim:
        course = None if self._sample.model_calls else self._start.forced
        request = self._conversation.request
        if course and course.arguments is not None:
            completion = supplied_completion(course)
            self._record_call(request, "supplied", None, output=completion)
        else:
            completion = await self._ask_live(asker, self._start.with_forced_tool(request) if course else request)
        self._sample.model_calls += 1
        reply = reply_from(message_of(completion))
        self._state.conduct.calls += [(call.name, call.arguments) for call in calls_in(reply)]
        if course and all(call.name != course.name for call in calls_in(reply)):
            warn(_NOT_FORCED)
        if choice_of(completion).get("finish_reason") == "length":
            warn(_CUT_OFF)
        return reply

    async def _ask_live(self, asker: Asker, request: Wire) -> dict[str, Any]:
        try:
            answer = await asker.ask(request)
        except ModelFailure as failure:
            self._record_call(request, "live", None, error=str(failure))
            raise
        self._record_call(answer.request, "live", answer.seconds, output=answer.completion)
        self._sample.lacks_usage |= not usage_in(answer.completion)
        return answer.completion

    def _record_call(self, request: Wire, origin: Origin, seconds: float | None, **outcome: Any) -> None:
        name = str(request.get("model") or UNKNOWN_MODEL)[:MAX_NAME_LENGTH]
        self._run.add({"type": "llm_call", "name": name, "input": request} | outcome, origin, seconds)

    async def _answer_calls(self, reply: Verbatim) -> bool:
        """Says whether each has its result."""
        state = self._state
        # By their places, since redaction may have changed the arguments that a pending call's id was made from.
        unanswered = [call.id for call in calls_in(reply) if call.id not in state.results]
        waited = dict(zip(unanswered, state.pending, strict=False))
        state.pending = []
        for call in calls_in(reply):
            if call.id in state.results:
                continue
            earlier = waited.get(call.id)
            key, failure = (earlier.id, earlier.reason) if earlier else (pending_id(call), None)
            try:
                output = self._known_output(call, key) or await self._webhook_output(call, failure)
            except NoResult as reason:
                fields = {"id": key, "name": call.name, "arguments": call.arguments}
                state.pending.append(PendingCall(**fields, reason=str(reason), run_ids=[state.cursor.run_id]))
            else:
                state.results[call.id or ""] = output.content
                state.conduct.had_error |= bool(output.error)
        return not state.pending

    def _known_output(self, call: ToolCall, key: str) -> Output | None:
        times_made = self._state.times_made
        rule = next((rule for rule in reversed(self._start.rules) if rule.answers(call.name, call.arguments)), None)
        if supplied := rule.output if rule else self._supplied.get(key):
            return self._record_tool(call, supplied, "supplied", None)
        if (result := self._plan.toolbox.find(call, times_made.get(key, 0))) is None:
            return None
        times_made[key] = times_made.get(key, 0) + 1
        if not result.steps:
            return self._record_tool(call, Output(result.content, result.error), "recorded", None)
        self._run.add_recorded(self._plan.steps_of(result), result.asker)
        return Output(result.content, result.error)

    async def _webhook_output(self, call: ToolCall, earlier_failure: str | None) -> Output:
        if earlier_failure or not self._plan.webhook:
            raise NoResult(earlier_failure or "No recorded call has this name and these arguments.")
        body = {"name": call.name, "arguments": call.arguments, "tool_call_id": call.id}
        body |= {"fork_id": self._fork.id, "run_id": self._sample.run_id, "forked_from": self._fork.run_id}
        began = time.monotonic()
        output = await self._plan.webhook.call(body)
        return self._record_tool(call, output, "live", time.monotonic() - began)

    def _record_tool(self, call: ToolCall, output: Output, origin: Origin, seconds: float | None) -> Output:
        step = {"type": "tool_call", "name": cut(call.name, MAX_NAME_LENGTH), "input": call.arguments}
        self._run.add(step | {"output": output.content, "error": output.error}, origin, seconds)
        return output

    def _at_a_call_without_result(self, reply: Verbatim) -> Ending | None:
        """One of many samples does not wait for a result that could not change its verdict."""
        is_one_of_many = len(self._fork.samples) > 1
        if is_one_of_many and self._is_settled():
            return "settled"
        if self._sample.model_calls >= self._plan.max_steps:
            return "step_limit"
        if self._plan.blame:
            return "no_result"
        self._state.request, self._state.reply = self._conversation.request, reply.wire
        return None

    def _goes_on(self, reply: Verbatim) -> bool:
        state, user_turns = self._state, self._plan.user_turns
        results = [ToolResponse(call.id, state.results[call.id or ""]) for call in calls_in(reply)]
        state.request, state.reply, state.results = None, None, {}
        if self._conversation.follow(reply, results):
            return True
        if results:
            self._conversation.add(reply, [Message("tool", [result]) for result in results])
        elif 0 < len(state.conduct.answers) <= len(user_turns):
            self._conversation.add(reply, user_turns[len(state.conduct.answers) - 1])
        else:
            return False
        return True

    def _is_settled(self) -> bool:
        return self._plan.verdict(self._state.conduct, is_over=False) is not None
