"""`agent-debugger migrate`."""

import time
from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING

from agent_debugger.access.audit import Deed
from agent_debugger.access.config import Config
from agent_debugger.access.gate import LOCAL
from agent_debugger.access.keys import KeyFile, known_keys
from agent_debugger.access.vault import fitting_key, needs_key, why_no_key_fits
from agent_debugger.api.backend import Backend
from agent_debugger.cli.figures import counted
from agent_debugger.cli.in_process import pending_work
from agent_debugger.cli.output import Output
from agent_debugger.cli.serving import configure
from agent_debugger.cli.session import Flags
from agent_debugger.index.agreement import check_index
from agent_debugger.model.errors import CannotStart, DirectoryInUse, Unavailable
from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.embedded.snapshots import require_record
from agent_debugger.store.embedded.store import EmbeddedStore
from agent_debugger.store.opening import open_clickhouse

if TYPE_CHECKING:
    from agent_debugger.store.migration import Migrated


def run_migration(flags: Flags) -> None:
    config, out = configure(flags), Output(flags["as_json"])
    if not (address := config.store_address):
        raise CannotStart("Set AGENT_STORE_URL to the ClickHouse that the data directory is to be copied to.")
    require_record(config.data_dir)
    try:
        source = EmbeddedStore(config.data_dir)
    except DirectoryInUse:
        raise DirectoryInUse(f"Another agent-debugger is using {config.data_dir}. Stop it first.") from None
    try:
        with closing(source):
            key = _key_of(source, config)
            migrated = _copy(source, address, out)
        _index(config.model_copy(update={"encryption_key": key, "host": "127.0.0.1"}), out)
    except Unavailable as error:
        raise CannotStart(f"{error} Then run this again: it goes on where it stopped.") from error
    _report(migrated, config, out)


def _key_of(source: EmbeddedStore, config: Config) -> str | None:
    """Secrets are copied as they are sealed."""
    stored = source.settings.read()
    if not needs_key(stored):
        return config.encryption_key
    if key := fitting_key(stored, known_keys(config)):
        return key
    raise CannotStart(why_no_key_fits(config.model_copy(update={"store_url": None})))


def _copy(source: EmbeddedStore, address: Address, out: Output) -> "Migrated":
    with closing(open_clickhouse(address)) as target:
        from agent_debugger.store.migration import Migration  # It needs the extra, whose lack was reported above.

        try:
            migration = Migration(source, target)
            out.say(f"Copying {counted(migration.result.runs, 'run')} to {address}.")
            with out.progress(migration.stored_bytes >> 20) as show:
                migration.copy_runs(lambda done: show(done >> 20, "MiB copied and verified"))
            migration.copy_the_rest()
        except CannotStart as error:
            raise CannotStart(f"Cannot migrate to {address}. {error}") from error
        target.audit.append([Deed(LOCAL).entry("change", "record", "migrated from a data directory")])
        return migration.result


def _index(config: Config, out: Output) -> None:
    out.say("Copied and verified. Indexing; if you stop this now, the backends finish it, newest runs first.")
    with closing(Backend(config)) as backend:
        left = total = pending_work(backend)
        with out.progress(total) as show:
            while left:
                time.sleep(0.3)
                show(max(total - (left := pending_work(backend)), 0), "runs indexed")
        if missing := check_index(backend.store).missing:
            raise CannotStart(f"The index lacks {counted(missing, 'run')}. Run `agent-debugger reindex`.")


def _report(migrated: "Migrated", config: Config, out: Output) -> None:
    runs = f"{counted(migrated.runs, 'run')} with {counted(migrated.spans, 'span')}"
    written = f"{counted(migrated.annotations, 'annotation')}, {counted(migrated.forks, 'fork')}"
    out.paragraph(f"{config.store_name} has {runs}, {written}, the settings, the tokens and the audit trail.")
    if config.may_have_peers and not config.encryption_key:
        out.paragraph(f"Give each backend the key in {KeyFile(config.data_dir).path} as AGENT_ENCRYPTION_KEY.")
    out.paragraph(
        f"Start `agent-debugger` with AGENT_STORE_URL. The old files stay in {config.data_dir}, where no erasure "
        "reaches them: delete record.sqlite, runs.duckdb and search/ once you are sure."
    )
    out.result({"store": config.store_name, **asdict(migrated)})
