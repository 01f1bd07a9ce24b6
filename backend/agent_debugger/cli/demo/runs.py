"""The demo's runs: three tasks, each failed once and done once."""

import ssl
import time
import uuid
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field, replace

from opentelemetry.trace import format_trace_id

from agent_debugger.cli.demo import scripts
from agent_debugger.cli.demo.agent import Agent, GaveUp, Script
from agent_debugger.cli.demo.sending import send_spans
from agent_debugger.cli.demo.tools import Services, Tool
from agent_debugger.cli.demo.tracing import Attributes, Recorder

_MINUTE_NS = 60 * 10**9
_INSTRUCTIONS = (
    "You help people travel in Japan. Look things up with the tools and never guess a price, a time or the weather. "
    "Respect every need that the traveller states; within those, prefer the cheapest choice. "
    "If a tool fails, try it again. Answer briefly, in the traveller's language."
)


@dataclass(frozen=True)
class DemoRun:
    run_id: str
    title: str
    passed: bool


@dataclass(frozen=True)
class Task:
    key: str
    request: str
    script: Script
    expected: str

    def is_done_by(self, answer: str | None) -> bool:
        return answer is not None and self.expected in answer

    def labels(self, answer: str | None) -> Attributes:
        return {
            "agent_debugger.outcome": "success" if self.is_done_by(answer) else "failure",
            "agent_debugger.tags": ["demo", "scripted-model"],
            "agent_debugger.metadata.task": self.key,
            "agent_debugger.metadata.model": "scripted",
        }


@dataclass(frozen=True)
class Scenario:
    title: str
    task: Task
    services: Services = field(default_factory=Services)
    version: str = "1.4.0"
    history_limit: int | None = None


HOTEL = Task(
    key="book-step-free-hotel",
    request="Book me 2 nights in Kyoto from 12 April, under ¥20,000 a night. I use a wheelchair, so no stairs.",
    script=scripts.book_hotel,
    expected="step-free",
)
CLOTHES = Task(
    key="pack-for-sapporo",
    request="Завтра лечу в Саппоро. Что взять из одежды?",
    script=scripts.advise_on_clothes,
    expected="пальто",
)
TRAIN = Task(
    key="train-to-tokyo",
    request="Find a train from Kyoto to Tokyo after 9:00, and write what I should show at the ticket counter.",
    script=scripts.plan_train,
    expected="のぞみ214号",
)
SCENARIOS = [
    Scenario("Hotel: trimming the history loses the need for no stairs", HOTEL, version="1.5.0", history_limit=6),
    Scenario("Hotel: books a step-free room", HOTEL),
    Scenario("Packing: the forecast comes in Fahrenheit", CLOTHES, Services(fahrenheit=True)),
    Scenario("Packing: advises a warm coat", CLOTHES),
    Scenario("Train: the timetable stays down and the agent gives up", TRAIN, Services(timetable_outages=3)),
    Scenario("Train: survives a tool error, then asks a sub-agent", TRAIN, Services(timetable_outages=1)),
]


def send_demo_runs(endpoint: str, token: str | None, trust: ssl.SSLContext | None = None) -> list[DemoRun]:
    """Plays every scenario and sends it to the server whose base URL is `endpoint`, or raises `CannotStart`.

    The newest run comes first. The first that failed and the first that passed are the pair to diff.
    """
    now = time.time_ns()
    recorders = [Recorder(start_ns=now - (age + 1) * _MINUTE_NS) for age in range(len(SCENARIOS))]
    # An empty context keeps a span of the caller's from becoming the parent of every run.
    runs = [Context().run(_play, *pair) for pair in zip(SCENARIOS, recorders, strict=True)]
    send_spans([span for recorder in recorders for span in recorder.spans()], endpoint, token, trust)
    return runs


def _play(scenario: Scenario, recorder: Recorder) -> DemoRun:
    task, answer = scenario.task, None
    with suppress(GaveUp):
        answer = _trip_planner(scenario, recorder).run(task.request, task.labels)
    run_id = format_trace_id(recorder.spans()[0].context.trace_id)
    return DemoRun(run_id, scenario.title, task.is_done_by(answer))


def _trip_planner(scenario: Scenario, recorder: Recorder) -> Agent:
    translator = Agent(
        name="translator",
        version=scenario.version,
        instructions="Translate the text into polite Japanese. Give the translation alone.",
        model="gpt-4.1-mini",
        script=scripts.translate,
        recorder=recorder,
        conversation_id=f"demo-{uuid.uuid4().hex[:12]}",
    )

    def ask_translator(english: str) -> dict[str, str]:
        """Have the translator agent put English into Japanese."""
        return {"japanese": translator.run(english)}

    services = replace(scenario.services)  # A run uses its outages up.
    return Agent(
        name="scripted-trip-planner",
        version=scenario.version,
        instructions=_INSTRUCTIONS,
        model="gpt-4.1",
        script=scenario.task.script,
        recorder=recorder,
        conversation_id=translator.conversation_id,
        tools=[*services.tools(), Tool(ask_translator, milliseconds=3)],
        history_limit=scenario.history_limit,
    )
