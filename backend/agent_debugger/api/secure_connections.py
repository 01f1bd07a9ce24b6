"""An HTTP connection over TLS."""

import asyncio
import socket
from contextlib import suppress

from agent_debugger.api.connections import Connection


class SecureConnection(Connection):
    """asyncio waits for a client to answer a close. An idle exporter never does, and would hold up every stop."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        close, connected = transport.close, transport.get_extra_info("socket")

        def close_without_waiting() -> None:
            if transport.is_closing():  # A second close would break the transport.
                return
            close()
            if not transport.get_write_buffer_size():
                with suppress(OSError):
                    connected.shutdown(socket.SHUT_RD)

        transport.close = close_without_waiting  # type: ignore[method-assign]
        super().connection_made(transport)
