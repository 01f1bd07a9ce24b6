"""A backup is a tar file of a manifest and a snapshot of the record. The encryption key is never in it."""

import gzip
import hashlib
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BufferedReader
from typing import IO, NamedTuple

import msgspec

from agent_debugger import __version__
from agent_debugger.model.errors import Invalid
from agent_debugger.store.protocols import Snapshot

FORMAT = 1
ENDING = ".tar"
MEDIA_TYPE = "application/x-tar"

_MANIFEST = "agent-debugger-backup.json"
_RECORD = "record.sqlite"
_PIECE_BYTES = 1 << 20
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_CUT_SHORT = "It is cut short. Copy or download it again."
_DAMAGED = "It is damaged: its content does not match its checksum. Use another copy."
_OTHER_FILES = {
    b"SQLite format 3": "It is a SQLite file, not a backup. A record.sqlite only needs copying to an empty directory.",
    b"PK\x03\x04": "It is a zip file. Unpack it first.",
    b"\x28\xb5\x2f\xfd": "It is compressed with zstd. Unpack it first.",
    b"BZh": "It is compressed with bzip2. Unpack it first.",
    b"\xff\xfe": "It was saved as text, as `>` does in PowerShell. Take it again, and name the file to `backup`.",
    b"{": "It is JSON, not a backup. `agent-debugger import` reads an export.",
}


@dataclass
class Manifest:
    """`runs` counts every trace. `bytes` and `sha256` are the snapshot's."""

    format: int
    version: str
    engine: str
    created_at: datetime
    runs: int
    spans: int
    bytes: int
    sha256: str

    @property
    def file_name(self) -> str:
        return f"agent-debugger-{self.created_at:%Y%m%d-%H%M%S}{ENDING}"


@dataclass
class _Format:
    format: int


class Backup(NamedTuple):
    manifest: Manifest
    size: int
    content: Iterator[bytes]


def packed(snapshot: Snapshot) -> Backup:
    digest, now = hashlib.sha256(), datetime.now(UTC).replace(microsecond=0)
    for piece in _pieces(snapshot.file):
        digest.update(piece)
    size = snapshot.file.tell()
    manifest = Manifest(
        FORMAT, __version__, snapshot.engine, now, snapshot.runs, snapshot.spans, size, digest.hexdigest()
    )
    text = msgspec.json.encode(manifest)
    # tarfile can only push into a file, and a download is pulled.
    opening = _header(_MANIFEST, len(text), now) + text + _padding(len(text)) + _header(_RECORD, size, now)
    ending = _padding(size) + bytes(2 * tarfile.BLOCKSIZE)

    def content() -> Iterator[bytes]:
        with snapshot.file as file:
            file.seek(0)
            yield opening
            yield from _pieces(file)
            yield ending

    return Backup(manifest, len(opening) + size + len(ending), content())


def gzipped(content: Iterator[bytes]) -> Iterator[bytes]:
    """At the fastest level, since the recordings in it are compressed already."""
    compressor = zlib.compressobj(1, wbits=_GZIP_WINDOW)
    yield from map(compressor.compress, content)
    yield compressor.flush()


@contextmanager
def unpacked(file: BufferedReader) -> Iterator[tuple[Manifest, Iterator[bytes]]]:
    """Gives the snapshot's bytes, which raise Invalid at their end unless they are whole. It takes gzip and xz too."""
    with _explained():
        plain = _decompressed(file)
        if not (start := plain.peek(tarfile.BLOCKSIZE)).startswith(_MANIFEST.encode()):
            raise Invalid(_what_else(start))
        archive = tarfile.open(fileobj=plain, mode="r|", bufsize=_PIECE_BYTES)  # noqa: SIM115
    with archive:
        with _explained():
            manifest = _manifest(_next_file(archive).read(_PIECE_BYTES))
        yield manifest, _checked(archive, manifest)


def _checked(archive: tarfile.TarFile, manifest: Manifest) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with _explained():
        for piece in _pieces(_next_file(archive)):
            digest.update(piece)
            yield piece
    if digest.hexdigest() != manifest.sha256:
        raise Invalid(_DAMAGED)


def _manifest(text: bytes) -> Manifest:
    if (found := msgspec.json.decode(text, type=_Format).format) > FORMAT:
        raise Invalid(f"It is in backup format {found}, from a newer agent-debugger. Upgrade agent-debugger.")
    return msgspec.json.decode(text, type=Manifest)


def _next_file(archive: tarfile.TarFile) -> IO[bytes]:
    if not ((member := archive.next()) and member.isfile() and (file := archive.extractfile(member))):
        raise Invalid("It is cut short or damaged. Copy or download it again.")
    return file


def _decompressed(file: BufferedReader) -> BufferedReader | gzip.GzipFile | lzma.LZMAFile:
    start = file.peek(6)
    if start.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    return lzma.LZMAFile(file) if start.startswith(b"\xfd7zXZ") else file


def _what_else(start: bytes) -> str:
    if _MANIFEST.encode().startswith(start):
        return _CUT_SHORT if start else "It is empty. Take the backup again."
    if start[257:262] == b"ustar":
        return "It is a tar file, but not a backup as `agent-debugger backup` wrote it. Give the original file."
    known = (words for magic, words in _OTHER_FILES.items() if start.startswith(magic))
    return next(known, "It is not a backup of agent-debugger. `agent-debugger backup FILE` makes one.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, tarfile.TarError) as error:
        is_short = isinstance(error, EOFError) or any(words in str(error) for words in ("end of data", "truncated"))
        raise Invalid(_CUT_SHORT if is_short else _DAMAGED) from error
    except (gzip.BadGzipFile, zlib.error, lzma.LZMAError, msgspec.MsgspecError, UnicodeError) as error:
        raise Invalid(_DAMAGED) from error
    except OSError as error:
        raise Invalid(f"It cannot be read: {error.strerror}.") from error


def _header(name: str, size: int, moment: datetime) -> bytes:
    member = tarfile.TarInfo(name)
    member.size, member.mode, member.mtime = size, 0o600, int(moment.timestamp())
    return member.tobuf(tarfile.GNU_FORMAT)


def _padding(size: int) -> bytes:
    return bytes(-size % tarfile.BLOCKSIZE)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_PIECE_BYTES), b"")
