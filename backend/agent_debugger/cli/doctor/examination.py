"""Chooses the checks that suit what is running, and reports them."""

import tempfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from agent_debugger.access.config import Config
from agent_debugger.access.vault import require_shared_key
from agent_debugger.api.listeners import PURPOSES
from agent_debugger.cli.addresses import configured_address, is_in_use, left_address, named_address, url_of
from agent_debugger.cli.doctor import machine, server
from agent_debugger.cli.doctor.findings import Finding, Findings, guarded
from agent_debugger.cli.figures import counted
from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Tone, Toned
from agent_debugger.cli.serving import configure
from agent_debugger.cli.session import Flags
from agent_debugger.index.agreement import check_index
from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.embedded.snapshots import RECORD
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.opening import open_clickhouse

_TONES: dict[str, Tone] = {"skipped": "dim", "warning": "yellow", "failed": "red"}


def run_doctor(flags: Flags) -> bool:
    """Says whether no check failed."""
    out, findings = Output(flags["as_json"]), []
    for finding in guarded("set-up", _examine(flags)):
        findings.append(finding)
        out.paragraph(Toned(finding.message, _TONES.get(finding.status)), f"{finding.status:<9}{finding.check:<10}")
    failures, warnings = (sum(each.status == status for each in findings) for status in ("failed", "warning"))
    out.say("", f"{counted(failures, 'failure')}, {counted(warnings, 'warning')}.")
    out.result({"ok": not failures, "findings": list(map(asdict, findings))})
    return not failures


def _examine(flags: Flags) -> Findings:
    config = configure(flags)
    if url := named_address(config):
        yield from guarded("server", server.running(url, config, is_here=False))
    elif url := left_address(config):
        yield from guarded("server", server.running(url, config, is_here=True))
        yield from _files(config, is_served=True, has_tls=url.startswith("https:"))
    elif "data_dir" not in config.model_fields_set and (url := configured_address(config)):
        yield from guarded("server", server.running(url, config, is_here=False))
    else:
        yield from _stopped(config)


def _files(config: Config, is_served: bool, has_tls: bool) -> Findings:
    yield from guarded("disk", machine.disk(config))
    if not (address := config.store_address):
        record = list(guarded("record", machine.record(config)))
        yield from record
        if record[0].status == "ok":
            yield from guarded("key", machine.key(config, is_served))
    elif is_served:
        yield Finding("record", "ok", f"It is in {address}.")
    else:
        yield from guarded("record", _clickhouse(config, address))
    yield from guarded("tls", machine.certificate(config))
    yield from machine.exposure(config, has_tls)


def _clickhouse(config: Config, address: Address) -> Findings:
    with closing(open_clickhouse(address)) as store:
        yield Finding("record", "ok", f"{address} answers, and has its tables.")
        used, free = store.disk_space()
        yield machine.space(free, used, "ClickHouse")
        yield from guarded("key", _shared_key(config, store.settings.read()))
        yield server.agreement(check_index(store))


def _shared_key(config: Config, stored: dict[str, str]) -> Findings:
    require_shared_key(config)
    yield from machine.key(config, False, stored)


def _stopped(config: Config) -> Findings:
    is_held = any(config.data_dir.glob("lock")) and is_in_use(config)
    if is_held:
        remedy = "If a server is starting or a command is at work, wait. Otherwise stop that process."
        yield Finding("server", "failed", f"A process has {config.data_dir}, and does not answer. {remedy}")
    else:
        yield Finding("server", "ok", "None is running, so this checks that one can start.")
        yield from machine.free_ports(config)
    files = list(_files(config, is_served=False, has_tls=bool(config.tls_cert)))
    yield from files
    failed = {each.check for each in files if each.status == "failed"}
    if not (is_held or config.store_url or failed & {"disk", "record"}) and (config.data_dir / RECORD).exists():
        yield from guarded("index", _index(config))
    yield from guarded("http", _trial(config, with_tls="tls" not in failed))


def _index(config: Config) -> Findings:
    with closing(EmbeddedStore(config.data_dir)) as store:
        yield server.agreement(check_index(store))


def _trial(config: Config, with_tls: bool) -> Findings:
    """On a server of its own, so that the data directory sees nothing of it."""
    from agent_debugger.access.gate import new_token
    from agent_debugger.api.server import serving_meanwhile

    tls = {"tls_cert": config.tls_cert, "tls_key": config.tls_key} if with_tls and config.tls_cert else {}
    with tempfile.TemporaryDirectory() as folder:
        settings = {"data_dir": Path(folder), "admin_token": new_token(), **dict.fromkeys(PURPOSES, 0)}
        scratch = Config.model_validate(settings | tls)
        with serving_meanwhile(scratch) as ports:
            yield from server.spans_of_trial(url_of(scratch, ports.api), scratch, ports.otlp_grpc or 0)
