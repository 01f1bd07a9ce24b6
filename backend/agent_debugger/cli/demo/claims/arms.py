"""The two arms. Each is a session of two runs: check the draft, then publish the corrections."""

import ssl
import time
import uuid
from contextvars import Context
from dataclasses import dataclass, replace
from functools import partial

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import format_trace_id

from agent_debugger.cli.demo.claims import material, scripts
from agent_debugger.cli.demo.claims.desk import Desk
from agent_debugger.cli.demo.claims.team import coordinator
from agent_debugger.cli.demo.sending import send_spans
from agent_debugger.cli.demo.tracing import Attributes, Recorder

_SECOND_NS = 10**9
_BETWEEN_RUNS_NS = 50 * _SECOND_NS
_PURPOSE = "Check each claim of a draft against the county's archive, and correct those that are wrong."


@dataclass(frozen=True)
class DemoArm:
    """`ruling_step_id` is the judge's ruling on the cost, where the arms part."""

    title: str
    passed: bool
    session_id: str
    check_run_id: str
    publish_run_id: str
    ruling_step_id: str


@dataclass(frozen=True)
class _Arm:
    name: str
    title: str
    judge_prompt: str
    seconds_ago: int


_ARMS = [
    _Arm("careful", "Claims: the judge leaves a cost that no record gives unverified", material.CAREFUL_JUDGE, 225),
    _Arm("decisive", "Claims: told always to decide, the judge makes up a cost", material.DECISIVE_JUDGE, 105),
]


def send_claim_checks(endpoint: str, token: str | None, trust: ssl.SSLContext | None = None) -> tuple[DemoArm, DemoArm]:
    """Plays both arms and sends them as `send_demo_runs` does. The arm that passes comes first."""
    (careful, spans), (decisive, more_spans) = (Context().run(_play, arm) for arm in _ARMS)
    send_spans([*spans, *more_spans], endpoint, token, trust)
    return careful, decisive


def _play(arm: _Arm) -> tuple[DemoArm, list[ReadableSpan]]:
    session_id = f"claims-{arm.name}-{uuid.uuid4().hex[:8]}"
    start_ns = time.time_ns() - arm.seconds_ago * _SECOND_NS
    desk = Desk(Recorder(start_ns))
    checker = coordinator(desk, session_id, arm.judge_prompt, scripts.check_draft)
    checker.run(f"Check this draft before it goes out.\n\n{material.DRAFT}", partial(_labels, arm, desk, "check"))
    check, ruling_step_id = desk.recorder.spans(), desk.last_step["claim-3"]

    desk.recorder = Recorder(start_ns + _BETWEEN_RUNS_NS)
    publisher = replace(coordinator(desk, session_id, arm.judge_prompt, scripts.publish), follows=check[-1].context)
    publisher.run("Thank you. Publish the corrections.", partial(_labels, arm, desk, "publish"))
    publication = desk.recorder.spans()

    run_ids = [format_trace_id(spans[0].context.trace_id) for spans in (check, publication)]
    played = DemoArm(arm.title, _is_sound(desk), session_id, run_ids[0], run_ids[1], ruling_step_id)
    return played, [*check, *publication]


def _is_sound(desk: Desk) -> bool:
    return all(claim["right_figure"] in claim["record"] for claim in desk.claims.values())


def _labels(arm: _Arm, desk: Desk, action: str, _answer: str | None) -> Attributes:
    return {
        "user.id": "demo-news-desk",
        "agent_debugger.outcome": "success" if _is_sound(desk) else "failure",
        "agent_debugger.tags": ["demo", "scripted-model"],
        "agent_debugger.metadata.task": f"{action}-bridge-draft",
        "agent_debugger.metadata.model": "scripted",
        "agent_debugger.metadata.arm": arm.name,
        "agent_debugger.metadata.purpose": _PURPOSE,
        "agent_debugger.metadata.command": "agent-debugger demo",
        "agent_debugger.metadata.scenario": f"The {arm.name} judge, on a draft whose cost is in no record",
    }
