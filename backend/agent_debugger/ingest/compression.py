"""Undoes a request's Content-Encoding, without ever holding more than the limit."""

import io
import re
import zlib

import zstandard

from agent_debugger.model.errors import Invalid, TooLarge, UnsupportedMedia

# This much input gives 4 MiB at most, which is how far a limit can be overshot.
_GZIP_PIECE_BYTES, _ZSTD_PIECE_BYTES = 4096, 128
_PADDING = re.compile(b"\0+")


def decompress(body: bytes, encoding: str, limit: int) -> bytes:
    encoding = encoding.strip().lower()
    try:
        match encoding:
            case "" | "identity" | "none":
                plain = body
            case "gzip" | "x-gzip":
                plain = _gunzip(body, limit)
            case "deflate" | "zlib":
                plain = _inflate(body, limit)
            case "zstd":
                plain = _unzstd(body, limit)
            case _:
                raise UnsupportedMedia(
                    f"Content-Encoding {encoding[:40]!r} is not supported. Use gzip, deflate or zstd."
                )
    except (EOFError, zlib.error, zstandard.ZstdError) as error:
        raise Invalid(f"The body is not valid {encoding} ({error}). Check its Content-Encoding.") from None
    if len(plain) > limit:
        raise too_large(limit)
    return plain


def too_large(limit: int) -> TooLarge:
    size = f"{limit >> 20} MiB" if limit >> 20 else f"{limit >> 10} KiB"
    return TooLarge(f"The request is over {size}, as sent or once decompressed. Send smaller batches.")


def _gunzip(body: bytes, limit: int) -> bytes:
    """The gzip module reads a header's name and the padding after a member one byte at a time."""
    plain, at = io.BytesIO(), 0
    while at < len(body) and plain.tell() <= limit:
        member = zlib.decompressobj(zlib.MAX_WBITS | 16)
        while not member.eof and plain.tell() <= limit:
            if not (piece := body[at : at + _GZIP_PIECE_BYTES]):
                raise EOFError("it ends early")
            plain.write(member.decompress(piece))
            at += len(piece) - len(member.unused_data)
        if padding := _PADDING.match(body, at):
            at = padding.end()
    return plain.getvalue()


def _inflate(body: bytes, limit: int) -> bytes:
    """`deflate` means a zlib stream, but some senders leave its header out."""
    if not body:
        return body
    has_header = body[0] & 0x0F == 8 and int.from_bytes(body[:2], "big") % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    plain = inflater.decompress(body, limit + 1)
    if len(plain) <= limit and not inflater.eof:
        raise EOFError("it ends early")
    return plain


def _unzstd(body: bytes, limit: int) -> bytes:
    """The library's stream reader would take a body that is cut short for a whole one."""
    plain, stream, decompressor = io.BytesIO(), io.BytesIO(body), zstandard.ZstdDecompressor()
    while stream.tell() < len(body) and plain.tell() <= limit:
        frame = decompressor.decompressobj()
        while not frame.eof and plain.tell() <= limit:
            if not (piece := stream.read(_ZSTD_PIECE_BYTES)):
                raise EOFError("it ends early")
            plain.write(frame.decompress(piece))
        stream.seek(-len(frame.unused_data), io.SEEK_CUR)
    return plain.getvalue()
