"""Checks of a running server, by its API."""

from urllib.parse import urlsplit

from agent_debugger import __version__
from agent_debugger.access.config import Config, is_loopback
from agent_debugger.cli.api import Api, Json, over_http
from agent_debugger.cli.doctor import machine, trial_span
from agent_debugger.cli.doctor.findings import Finding, Findings, guarded
from agent_debugger.cli.figures import counted
from agent_debugger.model.health import IndexCheck

_PORTS = {
    "api_port": "AGENT_PORT",
    "dashboard_port": "AGENT_DASHBOARD_PORT",
    "otlp_http_port": "AGENT_OTLP_HTTP_PORT",
    "otlp_grpc_port": "AGENT_OTLP_GRPC_PORT",
}
_SHOWN_LOSSES = 3
_REBUILD = (
    "Stop the server, and delete runs.duckdb and search/ from the data directory, "
    "or in ClickHouse drop runs, steps, scores and documents: they are rebuilt."
)


def running(url: str, config: Config, is_here: bool) -> Findings:
    """`is_here` says that it has this machine's data directory, and so the ports that it names are this machine's."""
    parts = urlsplit(url)
    if not is_here and parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        yield Finding("exposure", "warning", f"Tokens travel to {url} unencrypted. Give the server TLS.")
    with over_http(url, config) as api:
        info, health = api.get("/api/server"), api.get("/api/health/ingest")
        yield from _health(url, info, health)
        yield from _ports(info)
        if not is_here or config.store_url:
            yield machine.space(health["disk"]["free_bytes"], health["disk"]["total_bytes"], "the server's data")
        if not is_here:
            yield Finding("key", "skipped", "For the key, the record and the certificate, run this on the server.")
        yield from guarded("index", _index(api))
        yield from _spans(api, info, config, is_here)


def spans_of_trial(url: str, config: Config, grpc_port: int) -> Findings:
    with over_http(url, config) as api:
        yield from guarded("http", trial_span.round_trip("http", api, trial_span.over_http(api), "a scratch server"))
        send = trial_span.over_grpc(url, grpc_port, config)
        yield from guarded("grpc", trial_span.round_trip("grpc", api, send, "a scratch server"))


def agreement(check: IndexCheck) -> Finding:
    if check.left_over:
        return Finding("index", "failed", f"It has {counted(check.left_over, 'run')} that the record lacks. {_REBUILD}")
    if check.missing or check.is_search_empty:
        what = (
            f"It lacks {counted(check.missing, 'run')} of the record" if check.missing else "Search lacks recent runs"
        )
        return Finding("index", "failed", f"{what}. Run `agent-debugger reindex`.")
    waiting = f", of which {check.waiting:,} will be read next" if check.waiting else ""
    return Finding("index", "ok", f"It agrees with the record's {counted(check.recorded, 'run')}{waiting}.")


def _health(url: str, info: Json, health: Json) -> Findings:
    if health["problem"]:
        yield Finding("server", "failed", health["problem"])
    elif info["version"] != __version__:
        message = f"{url} runs {info['version']}, and this command is {__version__}. Restart it, or upgrade one."
        yield Finding("server", "warning", message)
    else:
        yield Finding("server", "ok", f"{url} is healthy.")
    for loss in [each for each in health["losses"] if each["kind"] == "refused"][:_SHOWN_LOSSES]:
        refused = f"{counted(loss['requests'], 'request')} over {loss['transport']}"
        yield Finding("senders", "warning", f"Refused {refused}: {loss['reason']}")


def _ports(info: Json) -> Findings:
    if taken := [variable for name, variable in _PORTS.items() if not info[name]]:
        remedy = f"Stop that program, or set {' and '.join(taken)}, and start the server again."
        yield Finding(
            "ports", "warning", f"Another program had a port at the start, and gets what is sent there. {remedy}"
        )
    else:
        yield Finding("ports", "ok", f"Listening on {', '.join(dict.fromkeys(str(info[name]) for name in _PORTS))}.")


def _index(api: Api) -> Findings:
    found = api.get("/api/health/index")
    yield agreement(IndexCheck(**{name: found[name] for name in IndexCheck.__dataclass_fields__}))


def _spans(api: Api, info: Json, config: Config, is_here: bool) -> Findings:
    """Behind a proxy or a container's mapping, a port that the server names may be another program's."""
    host_url = api.url.rpartition(":")[0]
    http_url = f"{host_url}:{info['otlp_http_port']}" if is_here and info["otlp_http_port"] else api.url
    with over_http(http_url, config) as otlp:
        yield from guarded("http", trial_span.round_trip("http", api, trial_span.over_http(otlp), http_url))
    is_named = "otlp_grpc_port" in config.model_fields_set
    if not info["otlp_grpc_port"]:
        yield Finding("grpc", "skipped", "The server has no port for it. Set AGENT_OTLP_GRPC_PORT to a free one.")
    elif is_here or is_named:
        port = info["otlp_grpc_port"] if is_here else config.otlp_grpc_port
        send = trial_span.over_grpc(api.url, port, config)
        yield from guarded("grpc", trial_span.round_trip("grpc", api, send, f"port {port}"))
    else:
        yield Finding("grpc", "skipped", "To test it from here, give its port with --otlp-grpc-port.")
