"""The serving process: starts every listener, and stops cleanly on SIGINT or SIGTERM."""

import asyncio
import gc
import signal
import socket
import ssl
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import grpc
import uvicorn

from agent_debugger.access.config import Config
from agent_debugger.access.tls import Identity, as_pem, load_identity
from agent_debugger.api.app import create_app
from agent_debugger.api.backend import Backend
from agent_debugger.api.connections import Connection, allow_enough_open_files
from agent_debugger.api.grpc_service import create_grpc_server
from agent_debugger.api.last_answers import LastAnswers
from agent_debugger.api.listeners import Ports, listen
from agent_debugger.api.router import prepare
from agent_debugger.api.secure_connections import SecureConnection
from agent_debugger.model.errors import CannotStart

OnReady = Callable[[Backend, Ports], None]

_GRACE_SECONDS = 8
_FIRST_USED = ("/v1/traces", "/api/runs", "/api/runs/{run_id}/steps", "/api/search", "/api/health/ingest")
_SETTLING_SECONDS = 0.3


def serve(config: Config, on_ready: OnReady, forget_secrets: bool = False, identity: Identity | None = None) -> None:
    """Returns after a clean stop. `on_ready` runs on a thread once every listener is up. Raises CannotStart."""
    identity = identity or load_identity(config)
    with _listening(Backend(config, forget_secrets, is_serving=True), identity, on_ready) as (http_server, sockets):
        _tune_interpreter()
        allow_enough_open_files()
        asyncio.run(http_server.serve(sockets))


@contextmanager
def serving_meanwhile(config: Config) -> Iterator[Ports]:
    """On a thread, and leaving the process's signals alone. Raises CannotStart."""
    is_ready, identity = threading.Event(), load_identity(config)
    with _listening(Backend(config), identity, lambda *_: is_ready.set()) as (http_server, sockets):
        thread = threading.Thread(target=asyncio.run, args=[http_server.serve(sockets)], name="http")
        thread.start()
        try:
            while not is_ready.wait(0.1):
                if not thread.is_alive():
                    raise CannotStart("The server did not start; the log has the details.")
            yield http_server.ports
        finally:
            http_server.should_exit = True
            thread.join()


@contextmanager
def _listening(
    backend: Backend, identity: Identity | None, on_ready: OnReady
) -> Iterator[tuple["_HttpServer", list[socket.socket]]]:
    with closing(backend):
        config, tls, grpc_tls = backend.config, None, None
        if identity:
            tls = identity.context(config.data_dir)
            grpc_tls = grpc.ssl_server_credentials([(identity.key_pem(), as_pem(identity.chain).encode())])
        grpc_server = create_grpc_server(backend)
        ports, sockets = listen(config, grpc_server, grpc_tls)
        http_server = _HttpServer(backend, ports, on_ready, tls)
        grpc_server.start()
        try:
            yield http_server, sockets
        finally:
            grpc_server.stop(_GRACE_SECONDS).wait()


def _tune_interpreter() -> None:
    # The indexer is CPU-bound; every other thread waits this long each time that it wants the interpreter back.
    sys.setswitchinterval(0.001)
    # What the imports made never becomes garbage, and indexing makes very many small objects with no cycles.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
    gc.enable()


class _HttpServer(uvicorn.Server):
    def __init__(self, backend: Backend, ports: Ports, on_ready: OnReady, tls: ssl.SSLContext | None) -> None:
        self._app = create_app(backend, ports)
        options = uvicorn.Config(
            LastAnswers(self._app),
            http=SecureConnection if tls else Connection,
            ssl_context_factory=(lambda *_: tls) if tls else None,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # It would print paths and queries.
            server_header=False,
            proxy_headers=False,  # Uvicorn would believe any program on this machine.
            timeout_keep_alive=75,  # Exporters send every five seconds, which is also uvicorn's default.
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(options)
        self.ports, self._backend = ports, backend
        self._announce = lambda: on_ready(backend, ports)

    async def main_loop(self) -> None:
        await asyncio.to_thread(self._announce)
        asyncio.get_running_loop().call_later(_SETTLING_SECONDS, prepare, self._app.routes, _FIRST_USED)
        await super().main_loop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._backend.replays.end_all()  # Their streams would never end by themselves.
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again when it is done, before the store is closed."""
        if threading.current_thread() is threading.main_thread():
            for each in (signal.SIGINT, signal.SIGTERM):
                signal.signal(each, self.handle_exit)
        yield
