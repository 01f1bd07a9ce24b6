"""`setup()` changes global state, so each case is a process."""

import textwrap

import pytest

from agent_debugger_exporter._settings import DEFAULT_URL, destination, server_token, server_url
from tests.exporter.delivery.agents import TOKEN, full_steps, statuses
from tests.exporter.delivery.proxy import is_pending

THEIRS = """
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
    provider, theirs = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(theirs))
"""
LONG_RUN = """
    with run(), step("long", **{f"key{number}": number for number in range(300)}):
        assert flush()
    print([span.name for span in theirs.get_finished_spans()])
"""


@pytest.mark.parametrize(
    "order",
    [
        "trace.set_tracer_provider(provider); tracer.start_span('early'); setup('shop'); setup()",
        "setup('shop'); tracer.start_span('early'); trace.set_tracer_provider(provider)",
    ],
)
def test_it_joins_a_provider_that_is_set_before_or_after(scripts, server, proxy, order):
    (run, theirs), errors = scripts.run(f"{THEIRS}\n    {order}{LONG_RUN}")
    assert (theirs, errors) == ("['long', 'run']", "")
    assert [span.name for span in proxy.spans() if not is_pending(span)] == ["long", "run"]
    assert full_steps(server, run, "tool_call")[0]["metadata"]["key299"] == 299
    assert (server.run(run)["service"], server.run(run)["warnings"]) == ("shop", [])


def test_it_honours_the_standard_variables_and_sends_logs(scripts, server, proxy):
    source = """
        from opentelemetry import logs
        setup()
        with run(), step("chat", **{"gen_ai.operation.name": "chat"}, **{f"key{n}": n for n in range(30)}):
            logs.get_logger("test").emit(event_name="gen_ai.user.message", body={"content": "hello"})
        print(os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"])
    """
    (run, capture), _ = scripts.run(
        source,
        AGENT_DEBUGGER_URL="",
        AGENT_INGEST_TOKEN="",
        OTEL_EXPORTER_OTLP_ENDPOINT=proxy.url,
        OTEL_EXPORTER_OTLP_HEADERS=f"Authorization=Bearer%20{TOKEN}",
        OTEL_SERVICE_NAME="shop",
        OTEL_RESOURCE_ATTRIBUTES="deployment.environment.name=staging",
        OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT="20",
    )
    found = server.run(run)
    assert (found["service"], found["environment"], capture) == ("shop", "staging", "SPAN_ONLY")
    assert "attributes_dropped" in [warning["code"] for warning in found["warnings"]]
    assert any(b"hello" in request.body for request in proxy.seen if request.path == "/v1/logs")


def test_disabled_or_misconfigured_it_does_nothing_and_later_calls_can_move_it(scripts, server, proxy, new_proxy):
    other = new_proxy()
    source = """
        os.environ["OTEL_SDK_DISABLED"] = "true"
        setup()
        del os.environ["OTEL_SDK_DISABLED"]
        setup(endpoint="ftp://127.0.0.1")
        print(type(trace.get_tracer_provider()).__name__)
        setup(capture_content=False)
        setup(endpoint=sys.argv[1])
        setup()
        with run(): pass
        print(os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"])
    """
    (provider, run, capture), errors = scripts.run(source, other.url)
    assert (provider, capture, statuses(server, run)) == ("ProxyTracerProvider", "NO_CONTENT", {"run": "ok"})
    assert (proxy.seen, "The endpoint must be a URL" in errors) == ([], True)


def test_another_vendors_endpoint_and_key_are_left_to_its_exporter(scripts, server, proxy, new_proxy):
    vendor = new_proxy()
    vendor.answer_all(404)
    source = f"""{THEIRS}
    from agent_debugger_exporter import _settings
    _settings.DEFAULT_URL = sys.argv[1]
    trace.set_tracer_provider(provider)
    setup(){LONG_RUN}"""
    variables = {"OTEL_EXPORTER_OTLP_ENDPOINT": vendor.url, "OTEL_EXPORTER_OTLP_HEADERS": "x-api-key=theirs"}
    (run, _), _ = scripts.run(source, proxy.url, AGENT_DEBUGGER_URL="", **variables)
    assert statuses(server, run) == {"run": "ok", "long": "ok"}
    assert [(seen.path, seen.headers.get("authorization")) for seen in vendor.seen] == [("/api/session", None)]
    assert not any("x-api-key" in seen.headers for seen in proxy.seen)


def test_the_entry_points_give_live_steps_and_logs_and_send_each_once(scripts, proxy):
    source = """
        from opentelemetry import logs
        from opentelemetry.sdk._configuration import _OTelSDKConfigurator
        _OTelSDKConfigurator().configure()
        with run() as root:
            root.set_attributes({f"key{number}": number for number in range(300)})
            assert flush() and not root.dropped_attributes
            setup()
            logs.get_logger("test").emit(body="said once")
    """
    _, errors = scripts.run(source, OTEL_TRACES_EXPORTER="agent_debugger", OTEL_LOGS_EXPORTER="agent_debugger")
    assert ([is_pending(span) for span in proxy.spans()], errors) == ([True, False], "")
    assert sum(request.body.count(b"said once") for request in proxy.seen) == 1


OTEL = {
    "OTEL_EXPORTER_OTLP_ENDPOINT": "https://far.example:4317/",
    "OTEL_EXPORTER_OTLP_HEADERS": "authorization=Bearer k",
}


@pytest.mark.parametrize(
    ("variables", "url", "token"),
    [
        ({}, DEFAULT_URL, None),
        ({"AGENT_PORT": "9000", "AGENT_INGEST_TOKEN": "t"}, "http://127.0.0.1:9000", "t"),
        ({"AGENT_HOST": "near.example"}, "http://near.example:4200", None),
        ({"AGENT_PORT": "tcp://10.0.0.1:80", "AGENT_DEBUGGER_URL": " "}, DEFAULT_URL, None),
        (OTEL | {"AGENT_ADMIN_TOKEN": "t"}, "https://far.example:4200", "k"),
        (OTEL | {"AGENT_DEBUGGER_URL": "near.example/v1/traces"}, "http://near.example", None),
    ],
)
def test_the_server_and_token_from_variables(monkeypatch, variables, url, token):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert (server_url(None), server_token(None, url)) == (url, token)


def test_a_login_in_the_url_becomes_a_header_and_a_bad_token_is_not_repeated():
    found = destination("https://ann:secret@near.example/debugger/", None)
    assert (found.url, dict(found.headers)) == (
        "https://near.example/debugger",
        {"authorization": "Basic YW5uOnNlY3JldA=="},
    )
    with pytest.raises(ValueError, match="printable") as raised:
        destination(None, "sec\nret")
    assert "sec" not in str(raised.value)


def test_exporters_that_come_after_it_get_their_records_and_are_shut_down(scripts, proxy):
    printed, errors = scripts.run("""
        from opentelemetry import logs
        from opentelemetry.sdk.logs import LoggerProvider, export
        from opentelemetry.sdk.trace.export import BatchSpanProcessor, ConsoleSpanExporter
        setup()
        logger = logs.get_logger("early")
        guest = ConsoleSpanExporter(formatter=lambda span: "guest saw " + span.name)
        trace.get_tracer_provider().add_span_processor(BatchSpanProcessor(guest))
        theirs = export.ConsoleLogRecordExporter(formatter=lambda record: "they saw the log\\n")
        provider = LoggerProvider()
        provider.add_log_record_processor(export.SimpleLogRecordProcessor(theirs))
        logs.set_logger_provider(provider)
        with step("tool"):
            logger.emit(body="said once")
    """)
    assert (printed, errors) == (["they saw the log", "guest saw tool"], "")
    assert sum(request.body.count(b"said once") for request in proxy.seen) == 1


def test_its_provider_may_be_set_again_and_leaves_the_agents_random_numbers_alone(scripts, proxy):
    (first, second), errors = scripts.run("""
        import random
        setup()
        trace.set_tracer_provider(trace.get_tracer_provider())
        for _ in range(2):
            random.seed(1)
            with run(): pass
            assert random.random() == random.Random(1).random()
    """)
    assert (first != second, errors) == (True, "")
    assert [span.trace_id.hex() for span in proxy.spans() if not is_pending(span)] == [first, second]


def test_it_records_with_an_sdk_whose_private_names_have_changed(scripts, server):
    source = """
        from opentelemetry import context, trace
        from opentelemetry.sdk import logs, trace as sdk
        import opentelemetry.sdk.logs.export, opentelemetry.sdk.trace.export
        del context._SUPPRESS_INSTRUMENTATION_KEY
        class Opaque(trace.TracerProvider):
            def __init__(self, inner):
                self.get_tracer, self.add_span_processor = inner.get_tracer, inner.add_span_processor
            get_tracer = None
        trace.set_tracer_provider(Opaque(sdk.TracerProvider()))
        from agent_debugger_exporter import agent, current_run_id, setup
        setup()
        print(agent(current_run_id)())
    """
    (run,), errors = scripts.run(None, "-c", textwrap.dedent(source))
    assert (server.run(run)["status"], "long chats may be cut" in errors) == ("completed", True)
