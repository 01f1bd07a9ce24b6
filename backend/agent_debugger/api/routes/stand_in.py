"""A recording in its model's place, and as a regression test."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response

from agent_debugger.api.answers import JSON_TYPE, answer
from agent_debugger.api.dependencies import TheBackend
from agent_debugger.api.problems import problem
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import LARGE_BODY_BYTES, body_within
from agent_debugger.api.visits import needs
from agent_debugger.debug.model_client import ModelFailure
from agent_debugger.whatif.budget import OverBudget
from agent_debugger.whatif.stand_in.differences import NoAnswer
from agent_debugger.whatif.stand_in.forms.wire import models_of, split_path
from agent_debugger.whatif.stand_in.question import Form
from agent_debugger.whatif.stand_in.regression import RegressionTest, regression_test
from agent_debugger.whatif.stand_in.service import Options, StandIn

router = Router(prefix="/api", tags=["What if"])
model_router = Router(prefix="/api/runs/{run_id}/llm", tags=["What if"])


def _takes_providers_body(conversation: str) -> dict[str, Any]:
    """The provider documents the other fields."""
    properties = {"model": {"type": "string"}, conversation: {}, "stream": {"type": "boolean"}}
    return {"requestBody": {"content": {JSON_TYPE: {"schema": {"type": "object", "properties": properties}}}}}


async def _options(
    live: Annotated[bool, Query(description="Ask the configured model if it differs. Also /llm/live/v1.")] = False,
    any_time: Annotated[bool, Query(description="Ignore dates and times. Also /llm/any-time/v1.")] = False,
) -> Options:
    return Options(live, any_time)


TheOptions = Annotated[Options, Depends(_options)]


@router.get("/runs/{run_id}/llm", response_model=StandIn)
@needs("read", "view")
def get_stand_in(run_id: str, backend: TheBackend) -> Response:
    return answer(backend.stand_ins.describe(run_id))


@router.get("/runs/{run_id}/test", response_model=RegressionTest)
@needs("read", "export")
def make_test(
    run_id: str,
    backend: TheBackend,
    agent: Annotated[str | None, Query(description="module:function")] = None,
    command: str | None = None,
    name: str | None = None,
) -> Response:
    """The recording, and a pytest file that replays it against the agent."""
    return answer(regression_test(backend.stand_ins.recording(run_id), agent, command, name))


@model_router.post("/v1/chat/completions", openapi_extra=_takes_providers_body("messages"))
@needs("read", "view", as_api_key=True)
async def answer_chat_completion(run_id: str, request: Request, options: TheOptions, backend: TheBackend) -> Response:
    """As OpenAI's Chat Completions. A request that differs gets a 409 with the `difference`."""
    return await _answered(run_id, "chat/completions", request, options, backend)


@model_router.post("/v1/responses", openapi_extra=_takes_providers_body("input"))
@needs("read", "view", as_api_key=True)
async def answer_response(run_id: str, request: Request, options: TheOptions, backend: TheBackend) -> Response:
    """As OpenAI's Responses."""
    return await _answered(run_id, "responses", request, options, backend)


@model_router.post("/v1/messages", openapi_extra=_takes_providers_body("messages"))
@needs("read", "view", as_api_key=True)
async def answer_message(run_id: str, request: Request, options: TheOptions, backend: TheBackend) -> Response:
    """As Anthropic's Messages."""
    return await _answered(run_id, "messages", request, options, backend)


@model_router.post("/{start}{rest:path}", include_in_schema=False)
@needs("read", "view", as_api_key=True)
async def answer_with_options(
    run_id: str, start: str, rest: str, request: Request, options: TheOptions, backend: TheBackend
) -> Response:
    """A base URL is all that most frameworks let one set. It may have its /v1 twice, or not at all."""
    before, form = split_path(start + rest)
    return await _answered(run_id, form, request, options.with_those_in(before), backend)


@model_router.get("/{_:path}/models", include_in_schema=False)
@needs("read", "view", as_api_key=True)
def list_models(run_id: str, backend: TheBackend) -> Response:
    return answer(models_of(backend.stand_ins.player(run_id).script))


async def _answered(run_id: str, form: Form, request: Request, options: Options, backend: TheBackend) -> Response:
    if options.live:  # It may cost money.
        request.state.visit.caller.require("edit")
    try:
        given = await backend.stand_ins.answer(run_id, form, await body_within(request, LARGE_BODY_BYTES), options)
    except NoAnswer as refusal:
        return problem(request, 409, str(refusal), step_id=refusal.take.step_id, difference=refusal.difference)
    except OverBudget as refusal:
        return problem(request, 429, str(refusal))
    except ModelFailure as failure:
        return problem(request, 502, str(failure))
    return Response(given.content, headers=given.headers, media_type=given.media_type)
