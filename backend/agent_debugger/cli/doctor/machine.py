"""Checks of this machine's ports and files. None of them changes what is stored, or connects to anything."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from agent_debugger.access.config import OPEN_BEHIND_PROXY, Config, variable_of
from agent_debugger.access.keys import KeyFile, key_in, known_keys
from agent_debugger.access.tls import load_identity
from agent_debugger.access.vault import AWAITS_KEY, fitting_key, needs_key, why_no_key_fits
from agent_debugger.api.listeners import PURPOSES, try_port
from agent_debugger.cli.doctor.findings import Finding, Findings
from agent_debugger.cli.figures import size
from agent_debugger.model.errors import CannotStart
from agent_debugger.store.embedded.snapshots import RECORD, damage_in, settings_in

_FULL_BYTES, _LOW_BYTES = 64 << 20, 1 << 30
_SHORTEST_GOOD_TOKEN = 16


def free_ports(config: Config) -> Findings:
    bound, taken = set(), set()
    with ExitStack() as held:
        for field, purpose in PURPOSES.items():
            port = getattr(config, field)
            if port in bound and field != "otlp_grpc_port":  # The HTTP listeners may share one.
                continue
            try:
                listener = try_port(config, field)
            except CannotStart as error:
                taken.add(field)
                yield Finding("ports", "failed", str(error))
                continue
            if listener:
                bound.add(held.enter_context(listener).getsockname()[1])
                continue
            taken.add(field)
            is_fatal = field == "dashboard_port" and "port" in taken
            message = f"Port {port}, for {purpose}, is in use. Stop what uses it, or set {variable_of(field)}."
            yield Finding("ports", "failed" if is_fatal else "warning", message)
    if not taken:
        yield Finding("ports", "ok", f"Free on {config.host}: {', '.join(map(str, sorted(bound)))}.")


def disk(config: Config) -> Findings:
    directory = config.data_dir
    nearest = next(each for each in (directory, *directory.parents) if each.exists())
    unwritable = [each for each in (nearest, directory / RECORD) if each.exists() and not os.access(each, os.W_OK)]
    if not nearest.is_dir():
        yield Finding("disk", "failed", f"{nearest} is a file. Set AGENT_DATA_DIR to a directory.")
    elif unwritable:
        yield Finding("disk", "failed", f"Cannot write to {unwritable[0]}. Run as its owner, or fix its permissions.")
    else:
        yield space(shutil.disk_usage(nearest).free, _bytes_of_record(config), str(directory))
    if _is_shared(directory / RECORD) and _is_shared(directory):
        yield Finding("disk", "warning", f"Other users can read the recordings. Run: chmod 700 {directory}")


def space(free: int, used: int, where: str) -> Finding:
    if free >= max(_LOW_BYTES, used):
        return Finding("disk", "ok", f"{size(free)} is free for {where}.")
    message = f"Only {size(free)} is free for {where}. Free some space, or set a limit in Settings, under Retention."
    return Finding("disk", "failed" if free < _FULL_BYTES else "warning", message)


def record(config: Config) -> Findings:
    path = config.data_dir / RECORD
    if not path.exists():
        yield Finding("record", "ok", "There is none yet; the first start makes it.")
    elif damage := damage_in(path):
        remedy = "Keep a copy of it, then run `agent-debugger restore FILE --replace`."
        yield Finding("record", "failed", f"{path} is damaged ({damage}). {remedy}")
    else:
        yield Finding("record", "ok", f"{path} is sound ({size(_bytes_of_record(config))}).")


def key(config: Config, is_served: bool, stored: dict[str, str] | None = None) -> Findings:
    """Without `stored` settings, those of the data directory count."""
    if stored is None:
        stored = settings_in(config.data_dir) if (config.data_dir / RECORD).exists() else {}
    path = KeyFile(config.data_dir).path
    source = "AGENT_ENCRYPTION_KEY" if config.encryption_key else str(path)
    fitting = fitting_key(stored, known_keys(config))
    if not needs_key(stored):
        yield Finding("key", "ok", "Nothing is encrypted yet.")
    elif fitting and config.encryption_key and fitting != config.encryption_key:
        yield Finding("key", "warning", "The key was rotated. Set AGENT_ENCRYPTION_KEY to AGENT_NEW_ENCRYPTION_KEY.")
    elif fitting and not config.encryption_key and fitting != key_in(path):
        yield Finding("key", "warning", f"A rotation was cut off. The next start finishes it; copy {path} after that.")
    elif fitting:
        yield Finding("key", "ok", f"{source} opens the saved secrets.")
    elif AWAITS_KEY in stored:
        message = f"The next start drops the restored secrets. To keep them, put the backup's key in {source}."
        yield Finding("key", "warning", message)
    elif is_served:
        message = "Unless the server has its own AGENT_ENCRYPTION_KEY, it will not start again."
        yield Finding("key", "warning", f"{message} {why_no_key_fits(config)}")
    else:
        yield Finding("key", "failed", why_no_key_fits(config))
    yield from _private("key", path)


def certificate(config: Config) -> Findings:
    if not (identity := load_identity(config)):
        return
    identity.context(None)
    if problem := identity.date_problem:
        yield Finding(
            "tls",
            "warning" if identity.is_valid_now else "failed",
            f"{problem} Replace it, and start the server again.",
        )
    elif not identity.names:
        yield Finding(
            "tls", "failed", "The certificate has no subjectAltName, so clients refuse it. Make one that has."
        )
    else:
        yield Finding("tls", "ok", f"For {', '.join(identity.names)}, until {identity.expires_at:%Y-%m-%d}.")
    yield from _private("tls", config.tls_key or config.tls_cert)


def exposure(config: Config, has_tls: bool) -> Findings:
    if config.is_on_loopback and not config.trusted_proxies:
        return
    if config.is_open_behind_proxy:
        yield Finding("exposure", "warning", OPEN_BEHIND_PROXY)
    if not has_tls and not config.trusted_proxies:
        remedy = "Set AGENT_TLS_CERT and AGENT_TLS_KEY, or name your TLS proxy in AGENT_TRUSTED_PROXIES."
        yield Finding("exposure", "warning", f"On {config.host}, tokens and prompts travel unencrypted. {remedy}")
    if any(network.prefixlen == 0 for network in config.trusted_proxies):
        message = "AGENT_TRUSTED_PROXIES lets anyone claim any address. List only your proxies."
        yield Finding("exposure", "warning", message)
    for field in ("admin_token", "ingest_token"):
        if (token := getattr(config, field)) and len(token) < _SHORTEST_GOOD_TOKEN:
            message = f"{variable_of(field)} is short enough to guess. `openssl rand -hex 24` makes a good one."
            yield Finding("exposure", "warning", message)


def _bytes_of_record(config: Config) -> int:
    """With its write-ahead log, which holds most of a young one."""
    files = (config.data_dir / name for name in (RECORD, f"{RECORD}-wal"))
    return sum(each.stat().st_size for each in files if each.exists())


def _private(check: str, path: Path | None) -> Findings:
    if path and _is_shared(path):
        yield Finding(check, "warning", f"Other users can read {path}. Run: chmod 600 {path}")


def _is_shared(path: Path) -> bool:
    return os.name == "posix" and path.exists() and bool(path.stat().st_mode & 0o044)
