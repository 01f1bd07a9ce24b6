"""The serving process: starts every listener, and stops cleanly on SIGINT or SIGTERM."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import uvicorn

from agent_debugger.access.config import Config
from agent_debugger.api.app import create_app
from agent_debugger.api.backend import Backend
from agent_debugger.api.connections import Connection, allow_enough_open_files
from agent_debugger.api.grpc_service import create_grpc_server
from agent_debugger.api.last_answers import LastAnswers
from agent_debugger.api.listeners import Ports, listen

OnReady = Callable[[Backend, Ports], None]

_GRACE_SECONDS = 8


def serve(config: Config, on_ready: OnReady, forget_secrets: bool = False) -> None:
    """Returns after a clean stop. `on_ready` runs on a thread once every listener is up. Raises CannotStart."""
    with closing(Backend(config, forget_secrets)) as backend:
        grpc_server = create_grpc_server(backend)
        ports, sockets = listen(config, grpc_server)
        http_server = _HttpServer(backend, ports, on_ready)
        _tune_interpreter()
        allow_enough_open_files()
        grpc_server.start()
        try:
            asyncio.run(http_server.serve(sockets))
        finally:
            grpc_server.stop(_GRACE_SECONDS).wait()


def _tune_interpreter() -> None:
    # The indexer is CPU-bound; every other thread waits this long each time that it wants the interpreter back.
    sys.setswitchinterval(0.001)
    # What the imports made never becomes garbage, and indexing makes very many small objects with no cycles.
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)


class _HttpServer(uvicorn.Server):
    def __init__(self, backend: Backend, ports: Ports, on_ready: OnReady) -> None:
        options = uvicorn.Config(
            LastAnswers(create_app(backend, ports)),
            http=Connection,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=backend.config.log_level == "debug",
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,  # Exporters send every five seconds, which is also uvicorn's default.
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(options)
        self._backend = backend
        self._announce = lambda: on_ready(backend, ports)

    async def main_loop(self) -> None:
        await asyncio.to_thread(self._announce)
        await super().main_loop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._backend.replays.end_all()  # Their streams would never end by themselves.
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again when it is done, before the store is closed."""
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, self.handle_exit)
        yield
