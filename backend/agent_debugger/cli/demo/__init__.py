"""Small agents with a scripted model, traced by the real OpenTelemetry SDK: something to debug on day one."""

from agent_debugger.cli.demo.claims.arms import DemoArm, send_claim_checks
from agent_debugger.cli.demo.claims.review import leave_review
from agent_debugger.cli.demo.runs import DemoRun, send_demo_runs

__all__ = ["DemoArm", "DemoRun", "leave_review", "send_claim_checks", "send_demo_runs"]
