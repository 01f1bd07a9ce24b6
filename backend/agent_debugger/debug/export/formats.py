"""Makes an export in any format, as a stream."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_debugger.debug.export.as_csv import csv_of
from agent_debugger.debug.export.as_json import json_of
from agent_debugger.debug.export.as_otlp import otlp_of
from agent_debugger.debug.export.recording.contents import Contents
from agent_debugger.debug.export.recording.pages import Viewer, page_of, site_of
from agent_debugger.debug.export.selection import Selection
from agent_debugger.debug.timelines import Timelines
from agent_debugger.model.exports import ENDINGS, MEDIA_TYPES, ExportFormat

_SENT_AT_ONCE = 256 << 10
_NAME_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(slots=True)
class Export:
    file_name: str
    media_type: str
    content: Iterator[bytes]


def export(timelines: Timelines, selection: Selection, format: ExportFormat, viewer: Path) -> Export:
    """`viewer` is where the recordings' dashboard was built. Whatever is refused is refused before any content."""
    match format:
        case "json":
            content = json_of(timelines.recordings, selection)
        case "otlp":
            content = otlp_of(timelines.recordings.store, selection)
        case "csv":
            content = csv_of(timelines, selection)
        case "html" | "site":
            packed = page_of if format == "html" else site_of
            content = packed(selection.title, Viewer.built_in(viewer), Contents(timelines, selection).files())
    return Export(file_name(selection.title, ENDINGS[format]), MEDIA_TYPES[format], _evened(content))


def file_name(title: str, ending: str) -> str:
    """Letters and digits of any script, and nothing that a path, a header or a shell gives a meaning to."""
    title = unicodedata.normalize("NFC", title.removesuffix(ending))
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" or each in "._" else " " for each in title)
    stem = "-".join(kept.split()).encode()[:_NAME_BYTES].decode(errors="ignore").strip(".-") or "export"
    return ("export-" if _WINDOWS_DEVICE.fullmatch(stem) else "") + stem + ending


def _evened(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A server changes threads for each piece that it sends, and holds copies of it until the client has read it."""
    waiting = bytearray()
    for piece in pieces:
        for start in range(0, len(piece), _SENT_AT_ONCE):
            waiting += piece[start : start + _SENT_AT_ONCE]
            if len(waiting) >= _SENT_AT_ONCE:
                yield bytes(waiting)
                waiting.clear()
    yield bytes(waiting)
