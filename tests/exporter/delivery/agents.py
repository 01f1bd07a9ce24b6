"""Agents to record: in this process with a provider of their own, or as scripts."""

import os
import subprocess
import sys
import textwrap

from opentelemetry.sdk.trace import TracerProvider

from agent_debugger_exporter import AgentDebuggerSpanProcessor

TOKEN = "ingest-token-of-the-tests"

PRELUDE = """
import os, signal, sys, time
from opentelemetry import trace
from agent_debugger_exporter import *
from agent_debugger_exporter._delivery import timing
timing.EXIT = timing.IDENTIFY_AT_SETUP = 20  # A busy machine must not cut a test short.
tracer = trace.get_tracer("script")
def step(name, **attributes):
    operation = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
    return tracer.start_as_current_span(name, attributes=operation | attributes)
def run():
    span = tracer.start_span("run", attributes={"gen_ai.operation.name": "invoke_agent"})
    print(f"{span.get_span_context().trace_id:032x}", flush=True)
    return trace.use_span(span, end_on_exit=True)
"""


class Agent:
    def __init__(self, endpoint, spool_dir, token=TOKEN, **options):
        self.processor = AgentDebuggerSpanProcessor(endpoint=endpoint, token=token, spool_dir=spool_dir)
        self.provider = TracerProvider(shutdown_on_exit=False, **options)
        self.provider.add_span_processor(self.processor)
        self.tracer = self.provider.get_tracer("test")
        self.flush = self.provider.force_flush

    def root(self, **more):
        attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "planner"}
        return self.tracer.start_as_current_span("invoke_agent planner", attributes=attributes | more)

    def tool(self, name, **more):
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        return self.tracer.start_as_current_span(f"execute_tool {name}", attributes=attributes | more)

    def run(self, *results):
        """A run with a tool call for each result. Gives its id."""
        with self.root() as root:
            for number, result in enumerate(results):
                with self.tool(f"tool{number}", **{"gen_ai.tool.call.result": result}):
                    pass
        return run_id(root)


def run_id(span):
    return f"{span.get_span_context().trace_id:032x}"


def full_steps(server, run, type=None):
    return [step for step in server.get(f"/api/runs/{run}/steps?full=true")["steps"] if type in (None, step["type"])]


def outputs(server, run):
    return [step["output"] for step in full_steps(server, run, "tool_call")]


def statuses(server, run):
    """By step name. Empty while the server has no such run."""
    reply = server.send("GET", f"/api/runs/{run}/steps")
    return {step["name"]: step["status"] for step in reply.json().get("steps", [])}


class Scripts:
    def __init__(self, url, spool):
        self.variables = {"AGENT_DEBUGGER_URL": url, "AGENT_SPOOL_DIR": str(spool), "AGENT_INGEST_TOKEN": TOKEN}
        self.started = []

    def start(self, source, *arguments, **variables):
        """`source` is code, or None to run Python with `arguments`."""
        code = ["-c", PRELUDE + textwrap.dedent(source)] if source else []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = os.environ | self.variables | variables
        self.started.append(subprocess.Popen([sys.executable, *code, *arguments], env=env, **pipes))
        return self.started[-1]

    def run(self, source, *arguments, status=0, **variables):
        """Gives the lines that it printed, and its standard error."""
        process = self.start(source, *arguments, **variables)
        printed, errors = process.communicate(timeout=60)
        assert process.returncode == status, errors
        return printed.splitlines(), errors
