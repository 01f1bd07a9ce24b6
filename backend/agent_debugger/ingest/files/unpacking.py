"""Undoes how a file was saved: its compression and its text encoding."""

import json

from agent_debugger.ingest.compression import decompress
from agent_debugger.model.errors import Invalid

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_ARCHIVES = {b"PK\x03\x04": "a zip archive", b"BZh": "compressed with bzip2", b"\xfd7zXZ": "compressed with xz"}
_RECORDING = b'<meta name="generator" content="agent-debugger'
_MOST_LAYERS = 3


def unpacked(content: bytes, limit: int) -> bytes:
    for _ in range(_MOST_LAYERS):
        if encoding := next((name for magic, name in _COMPRESSIONS.items() if content.startswith(magic)), None):
            content = decompress(content, encoding, limit)
    kind = next((name for magic, name in _ARCHIVES.items() if content.startswith(magic)), None)
    if kind or content[257:262] == b"ustar":
        raise Invalid(f"The file is {kind or 'a tar archive'}. Unpack it, and import what is inside.")
    if _RECORDING in content[:1000]:
        raise Invalid("The file is a recording, which a browser opens. Only `json` and `otlp` exports import again.")
    if content.startswith(b"PAR1"):
        raise Invalid("The file is Parquet, which cannot be imported. Export it as JSON Lines.")
    return content


def as_text(content: bytes) -> str:
    """A byte that is not UTF-8 becomes a lone surrogate, so that only its own record is lost."""
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding, "surrogateescape" if encoding.startswith("utf-8") else "strict")
    except UnicodeDecodeError:
        raise Invalid(
            f"The file looks like {encoding.upper()}, but is cut short or is not text. Save it as UTF-8."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
