"""Input that is far too much, made cheaply, and ways to send it that a client library would not allow."""

import http.client
import socket
import zlib

MIB = 1 << 20
GZIP_HEADER, ZLIB_HEADER = b"\x1f\x8b\x08" + bytes(7), b"\x78\x9c"


def deflated(size, unit=b"\0"):
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(unit * (MIB // len(unit))) + packer.flush(zlib.Z_FULL_FLUSH)) * (size // MIB)


def zstd_zeros(size):
    """One frame that does not state its size, of blocks that each repeat one byte."""
    block = 128 << 10
    more, last = ((block << 3 | 2 | is_last).to_bytes(3, "little") + b"\0" for is_last in (0, 1))
    return b"\x28\xb5\x2f\xfd\x00\x38" + more * (size // block - 1) + last


def field(number, content):
    """Of a protobuf message."""
    length, size = b"", len(content)
    while size > 0x7F:
        length, size = length + bytes([size & 0x7F | 0x80]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + content


def begin(port, line, headers=None):
    """A connection on which a request's head has been sent."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    lines = [f"{line} HTTP/1.1", "Host: localhost", *(f"{name}: {value}" for name, value in (headers or {}).items())]
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


def answer_on(connection):
    """The status and, of a refusal, the body."""
    with http.client.HTTPResponse(connection) as reply:
        reply.begin()
        return reply.status, "" if reply.status == 200 else reply.read().decode(errors="replace")


def grpc_gzipped(port, message, token):
    """Sends a message that is compressed already, and gives the frames that answer it."""
    headers = {":method": "POST", ":scheme": "http", ":authority": "localhost"}
    headers |= {":path": "/opentelemetry.proto.collector.trace.v1.TraceService/Export", "te": "trailers"}
    headers |= {"content-type": "application/grpc", "grpc-encoding": "gzip"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    block = "".join(f"\0{chr(len(name))}{name}{chr(len(value))}{value}" for name, value in headers.items()).encode()
    data = b"\1" + len(message).to_bytes(4, "big") + message
    pieces = [data[at : at + 16384] for at in range(0, len(data), 16384)]
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + _frame(4, 0, 0, b""))
        received = connection.recv(4096)  # Its settings, which make room for 4 MB.
        frames = [_frame(4, 1, 0, b""), _frame(1, 4, 1, block), *(_frame(0, 0, 1, piece) for piece in pieces)]
        connection.sendall(b"".join([*frames, _frame(0, 1, 1, b"")]))
        while b"grpc-message" not in received and (more := connection.recv(4096)):
            received += more
    return received


def _frame(kind, flags, stream, content):
    return len(content).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big") + content
