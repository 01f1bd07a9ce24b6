"""A review of the arm that went wrong, as a team would leave it."""

import ssl
from typing import Any

import requests

from agent_debugger.cli.demo.claims.arms import DemoArm
from agent_debugger.cli.demo.sending import direct_session


def leave_review(
    endpoint: str, token: str | None, careful: DemoArm, decisive: DemoArm, trust: ssl.SSLContext | None = None
) -> bool:
    """Whether it was taken. A token that may only send runs cannot write one, which does not spoil the demo."""
    url = endpoint.rstrip("/") + "/api/annotations"
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with direct_session(trust) as session:
            replies = (
                session.post(url, json=each | {"author": "demo"}, headers=headers, timeout=30, allow_redirects=False)
                for each in _annotations(careful, decisive)
            )
            return all(reply.status_code == requests.codes.ok for reply in replies)
    except requests.RequestException:
        return False


def _annotations(careful: DemoArm, decisive: DemoArm) -> list[dict[str, Any]]:
    ruling = {"run_id": decisive.check_run_id, "step_id": decisive.ruling_step_id}
    thread_id = f"{decisive.session_id}-thread"
    question = "Where does €3.85 million come from? The minutes say that the cost is not yet known."
    answer = "From nowhere: lineage flags it. The judge's prompt demands a verdict, and the careful arm's does not."
    return [
        {"kind": "bookmark", "text": "The made-up figure enters here.", **ruling},
        {"kind": "comment", "id": thread_id, "text": question, **ruling},
        {"kind": "comment", "reply_to": thread_id, "text": answer},
        {"kind": "score", "session_id": decisive.session_id, "name": "grounded", "value": 0},
        {"kind": "score", "session_id": careful.session_id, "name": "grounded", "value": 1},
    ]
