"""`agent-debugger demo`: sends the example runs to the server that is running, or starts one for them."""

from typing import TYPE_CHECKING

from agent_debugger.access.config import Config
from agent_debugger.cli.addresses import configured_address, named_address, token_of, url_of
from agent_debugger.cli.demo import DemoArm, DemoRun, leave_review, send_claim_checks, send_demo_runs
from agent_debugger.cli.serving import run_server
from agent_debugger.cli.trust import trust_in

if TYPE_CHECKING:
    from agent_debugger.api.backend import Backend
    from agent_debugger.api.listeners import Ports


def run_demo(config: Config) -> None:
    if url := named_address(config) or configured_address(config):
        _send(url, token_of(config)[1], config)
        return

    def send_to_own_server(backend: "Backend", ports: "Ports") -> None:
        _send(url_of(config, ports.dashboard or ports.api), backend.gate.token_for_ingest(), config)

    run_server(config, then=send_to_own_server)


def _send(url: str, token: str | None, config: Config) -> None:
    trust = trust_in(url, config)
    runs = send_demo_runs(url, token, trust)
    careful, decisive = send_claim_checks(url, token, trust)
    lines = ["Recorded two example agents. Their model is scripted: no model was called.", ""]
    lines += _about_the_trips(url, runs) + _about_the_claims(url, careful, decisive)
    if leave_review(url, token, careful, decisive, trust):
        lines += [f"  Read the review     {url}/review", ""]
    else:
        lines += ["  The example review was not saved. It needs AGENT_ADMIN_TOKEN, or an editor's AGENT_TOKEN.", ""]
    print("\n".join(lines), flush=True)


def _about_the_trips(url: str, runs: list[DemoRun]) -> list[str]:
    passed, failed = (next(run for run in runs if run.passed is wanted) for wanted in (True, False))
    return [
        f"A trip planner, in {len(runs)} runs:",
        *map(_result, runs),
        "",
        f"  Open a failed run  {url}/runs/{failed.run_id}",
        f"  See why it failed  {url}/diff?a={passed.run_id}&b={failed.run_id}",
        "  To try a fork or a blame on these runs with no real model, start `agent-debugger demo-model`.",
        "",
    ]


def _about_the_claims(url: str, careful: DemoArm, decisive: DemoArm) -> list[str]:
    return [
        "Four agents that check a draft's claims, in two sessions that differ in one prompt:",
        *map(_result, (decisive, careful)),
        "",
        f"  Replay the session  {url}/session?id={decisive.session_id}",
        f"  Play both arms      {url}/side-by-side?a={careful.check_run_id}&b={decisive.check_run_id}",
        f"  The made-up figure  {url}/entity?session={decisive.session_id}&id=correction-3",
    ]


def _result(played: DemoRun | DemoArm) -> str:
    return f"  {'passed' if played.passed else 'FAILED'}  {played.title}"
