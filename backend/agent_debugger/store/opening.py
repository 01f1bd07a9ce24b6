"""Opens the store that is configured."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from agent_debugger.model.errors import CannotStart, DirectoryInUse
from agent_debugger.store.clickhouse.address import Address
from agent_debugger.store.embedded.disk import describe_failure
from agent_debugger.store.protocols import Store

if TYPE_CHECKING:
    from agent_debugger.store.clickhouse.store import ClickhouseStore


@contextmanager
def open_store(directory: Path, address: Address | None) -> Iterator[Store]:
    """Raises CannotStart. Beside ClickHouse, the directory is only for scratch files and the server's address."""
    if address:
        with _held(directory), closing(open_clickhouse(address)) as shared:
            yield shared
    else:
        from agent_debugger.store.embedded.store import EmbeddedStore

        with closing(EmbeddedStore(directory)) as embedded:
            yield embedded


def open_clickhouse(address: Address) -> "ClickhouseStore":
    """Raises CannotStart."""
    extra, needed = ("chdb", "chdb") if address.folder else ("clickhouse", "clickhouse_connect")
    if not (find_spec("clickhouse_connect") and find_spec(needed)):
        raise CannotStart(f"AGENT_STORE_URL needs the extra `{extra}`. In the checkout, run: pip install '.[{extra}]'")
    from agent_debugger.store.clickhouse.store import ClickhouseStore

    if address.folder:
        _make(address.folder)
    return ClickhouseStore(address)


@contextmanager
def _held(directory: Path) -> Iterator[None]:
    _make(directory)
    lock = FileLock(directory / "lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        remedy = "Each backend needs an AGENT_DATA_DIR of its own."
        raise DirectoryInUse(f"Another agent-debugger is using {directory}. {remedy}") from None
    except OSError as error:
        raise CannotStart(describe_failure("write to", directory, error)) from error
    try:
        yield
    finally:
        lock.release()


def _make(directory: Path) -> None:
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotStart(describe_failure("write to", directory, error)) from error
