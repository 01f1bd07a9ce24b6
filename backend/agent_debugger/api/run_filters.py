"""The run filters in a query string. FastAPI spends 0.1 ms on each parameter, given or not, so they are read here."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from agent_debugger.insights.flags import Flagged
from agent_debugger.insights.grouping import filter_named
from agent_debugger.model.runs import METADATA, Outcome, RunFilter, RunStatus

_PLACE = "run-filters"

# `describe` puts the filters where a route has this parameter.
PlaceInTheDocument = Annotated[str | None, Query(alias=_PLACE)]


class GivenFilters(BaseModel, defer_build=True):
    agent: str | None = None
    status: RunStatus | None = None
    outcome: Outcome | None = None
    session_id: str | None = None
    user_id: str | None = None
    model: str | None = None
    tool: str | None = None
    version: str | None = None
    prompt_version: str | None = None
    tag: str | None = None
    service: str | None = None
    environment: str | None = None
    id_prefix: str | None = None
    forked_from: str | None = None
    fork_id: str | None = None
    forks: Annotated[bool | None, Field(description="Only the samples of forks, or none of them.")] = None
    since: datetime | None = None
    until: datetime | None = None
    problems: Annotated[bool, Field(description="Only runs that failed, missed their task or had an error.")] = False
    passed: Annotated[bool | None, Field(description="Runs that count as successes, or as failures.")] = None
    trait: Annotated[str | None, Field(description="As a pattern or an error group gives it.")] = None
    without_trait: str | None = None
    lacks: Annotated[list[str] | None, Field(description="The name of a filter that the run has no value for.")] = None
    flagged: Annotated[Flagged | None, Field(description="Runs that break a rule, are unusual, or either.")] = None
    rule: Annotated[str | None, Field(description="Runs that break the rule of this name.")] = None
    all: Annotated[bool, Field(description="Include traces with nothing of an agent in them.")] = False

    def as_filter(self, request: Request) -> RunFilter:
        """Without `flagged` and `rule`, which need the store. An empty value is unset."""
        set_fields = self.model_fields_set - {"flagged", "rule", "lacks"}
        where = RunFilter(**{name: value for name in set_fields if (value := getattr(self, name)) != ""})
        where.id_prefix = where.id_prefix and where.id_prefix.lower()
        where.lacks = [filter_named(name) for name in dict.fromkeys(self.lacks or ()) if name]
        parameters = request.query_params.items()
        where.metadata = {key.removeprefix(METADATA): value for key, value in parameters if key.startswith(METADATA)}
        return where


def given_in(request: Request) -> GivenFilters:
    parameters = request.query_params
    try:
        return GivenFilters.model_validate({**parameters, "lacks": parameters.getlist("lacks")})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


def describe(operations: list[dict[str, Any]]) -> None:
    """In an OpenAPI document."""
    app = FastAPI(telemetry={"auto_configure": False})

    @app.get("/")
    def example(_: Annotated[GivenFilters, Query()]) -> None: ...

    filters = app.openapi()["paths"]["/"]["get"]["parameters"]
    for operation in (each for each in operations if "parameters" in each):
        expanded = (filters if each["name"] == _PLACE else [each] for each in operation["parameters"])
        unique = {(each["in"], each["name"]): each for group in expanded for each in group}
        operation["parameters"] = list(unique.values())
