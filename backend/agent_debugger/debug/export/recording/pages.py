"""Puts the viewer and a recording's files into one page, or into the zip of a static site."""

import base64
import hashlib
import html
import io
import re
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_debugger.debug.export.recording.contents import File
from agent_debugger.model.errors import NotFound
from agent_debugger.model.json_values import dumps

_POLICY = "default-src 'none'; script-src {}; style-src {}; img-src data: blob:; base-uri 'none'; form-action 'none'"
_SCRIPT_TAG = re.compile(rb"<(?=/?script)", re.IGNORECASE)
_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="agent-debugger">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
{style}
</head>
<body>
<div id="root"><p>Opening the recording. If this stays, JavaScript is off or the files are not whole.</p></div>
"""
_FOOT = b"</body>\n</html>\n"


@dataclass(slots=True)
class Viewer:
    """The dashboard, as dashboard/vite.config.ts builds it for recordings."""

    script: bytes
    style: bytes

    @classmethod
    def built_in(cls, folder: Path) -> "Viewer":
        try:
            script, style = (folder / "viewer.js").read_bytes(), (folder / "viewer.css").read_bytes()
        except FileNotFoundError:
            raise NotFound("The dashboard is not built. Run `make run`, or `npm run build` in dashboard/.") from None
        # The tag can only stand in a string or a pattern. A browser hashes a script with its line ends made plain.
        script = _SCRIPT_TAG.sub(rb"\\x3C", script).replace(b"\r\n", b"\n").replace(b"\0", rb"\x00")
        return cls(b"window.agentDebuggerRecording={};" + script, style)


def page_of(title: str, viewer: Viewer, files: Iterator[File]) -> Iterator[bytes]:
    """Each file is a block of data, which the browser neither runs nor parses until it is asked for."""
    policy = _POLICY.format(_hash(viewer.script), _hash(viewer.style))
    yield _head(title, policy, f"<style>{viewer.style.decode()}</style>")
    for name, value in files:
        yield b'<script type="application/json" id="file:%s">%s</script>\n' % (name.encode(), _inert(value))
    yield b"<script>%s</script>\n%s" % (viewer.script, _FOOT)


def site_of(title: str, viewer: Viewer, files: Iterator[File]) -> Iterator[bytes]:
    """Each file is a script, since a page that was opened from a folder may load scripts but not fetch."""
    head = _head(title, _POLICY.format("'self'", "'self'"), '<link rel="stylesheet" href="viewer.css">')
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w") as archive:
        _add(archive, "index.html", head + b'<script src="viewer.js" charset="utf-8"></script>\n' + _FOOT)
        _add(archive, "viewer.js", viewer.script)
        _add(archive, "viewer.css", viewer.style)
        for name, value in files:
            _add(archive, f"data/{name}.js", b'agentDebuggerRecording["%s"] =\n%s\n' % (name.encode(), _inert(value)))
            yield outlet.taken()
    yield outlet.taken()


def _head(title: str, policy: str, style: str) -> bytes:
    return _HEAD.format(title=html.escape(title), policy=policy, style=style).encode()


def _inert(value: Any) -> bytes:
    """JSON that can neither end its script element nor break a line of JavaScript."""
    text = dumps(value).replace(b"<", rb"\u003c")
    return text.replace("\u2028".encode(), rb"\u2028").replace("\u2029".encode(), rb"\u2029")


def _hash(source: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source).digest()).decode()}'"


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    entry = zipfile.ZipInfo(name, time.localtime()[:6])
    # Python's default is a file that only its owner can read, which a web server then cannot.
    entry.external_attr = 0o100644 << 16
    archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


class _Outlet(io.RawIOBase):
    """A file that cannot seek, so that the archive is written as a stream."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, content: Any) -> int:
        self._written += content
        return len(content)

    def taken(self) -> bytes:
        written, self._written = self._written, bytearray()
        return bytes(written)
