"""Makes exports of a backend in this process, and reads them."""

import json
import re
from functools import partial

from agent_debugger.api.dashboard import VIEWER
from agent_debugger.debug.export.formats import export
from agent_debugger.debug.export.selection import of_ids, of_timeline
from agent_debugger.ingest.files.importer import import_file, restore_annotations
from agent_debugger.model.annotations import NewAnnotation


def exported(debugger, format, *run_ids, session=None):
    timelines = debugger.backend.timelines
    selection = of_timeline(timelines.of_session(session)) if session else of_ids(timelines, list(run_ids))
    return b"".join(export(timelines, selection, format, VIEWER).content)


def imported(debugger, content, limit=1 << 26):
    return import_file(
        content, limit, debugger.backend.otlp.record_imported, partial(restore_annotations, debugger.store)
    )


def annotate(debugger, **fields):
    return debugger.backend.review.add(NewAnnotation(**fields))


def chat_of(debugger, turns):
    """An imported transcript, whose record grows with its turns while its contexts grow with their square."""
    messages = [
        {"role": role, "content": f"Turn {turn} of {turns}, {role}: " + "words " * 40}
        for turn in range(turns)
        for role in ("user", "assistant")
    ]
    return debugger.import_file({"messages": messages}).run_ids[0]


class Recording:
    """The files of an `html` export."""

    def __init__(self, page):
        blocks = re.findall(r'<script type="application/json" id="file:([^"]+)">(.*)</script>', page.decode())
        self.files = {name: json.loads(content) for name, content in blocks}
        self.index = self.files["index"]
        self.caveats = {each["code"]: each["message"] for each in self.index["cannot_show"]}

    def of_step(self, step, view):
        packed = self.files[f"steps/{step.id}"].get(view)
        return packed and json.loads(expanded(packed, self.files))


def expanded(packed, files):
    return re.sub(r"\n(\d+)\.(\d+)\n", lambda at: expanded(files[f"shared/{at[1]}"][int(at[2])], files), packed)
