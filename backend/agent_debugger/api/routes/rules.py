"""The team's rules, and checking runs against them."""

from typing import Annotated, Any

from fastapi import Depends, Response

from agent_debugger.api.answers import answer, takes
from agent_debugger.api.dependencies import Counted, TheBackend
from agent_debugger.api.router import Router
from agent_debugger.api.uploads import small_json
from agent_debugger.api.visits import needs
from agent_debugger.insights.rules import check, read_rules
from agent_debugger.model.rules import CheckReport, RuleBook

router = Router(prefix="/api", tags=["Rules"])

Body = Annotated[Any, Depends(small_json)]


@router.get("/rules", response_model=RuleBook)
@needs("read")
async def get_rules(backend: TheBackend) -> Response:
    return answer(RuleBook(backend.flagger.rules))


@router.put("/rules", response_model=RuleBook, openapi_extra=takes(RuleBook))
@needs("admin", "change", "rules")
def replace_rules(body: Body, backend: TheBackend) -> Response:
    backend.flagger.replace_rules(body)
    backend.sharing.wait_for_others()
    return answer(RuleBook(backend.flagger.rules))


@router.get("/check", response_model=CheckReport)
@needs("read", "view", "runs")
def check_runs(backend: TheBackend, where: Counted) -> Response:
    """Against the saved rules. It sees every acknowledged run."""
    backend.follower.catch_up_with_all()
    return answer(check(backend.store, where, backend.flagger.rules))


@router.post("/check", response_model=CheckReport, openapi_extra=takes(RuleBook))
@needs("read", "view", "runs")
def try_rules(body: Body, backend: TheBackend, where: Counted) -> Response:
    """Against these rules, which are not saved."""
    rules = read_rules(body)
    backend.follower.catch_up_with_all()
    return answer(check(backend.store, where, rules))
