"""A command works through the server if one is running, and on the data directory itself if none is."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from urllib.parse import quote, unquote

import httpx

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend
from agent_debugger.api.otlp_answers import export_response
from agent_debugger.cli.addresses import located
from agent_debugger.cli.api import Api, over_http
from agent_debugger.cli.in_process import pending_work, wait_until_indexed
from agent_debugger.debug.export.formats import file_name
from agent_debugger.debug.export.selection import of_filter, of_ids, of_timeline
from agent_debugger.ingest.chunks import serialized
from agent_debugger.ingest.files.importer import restore_annotations
from agent_debugger.ingest.files.own_exports import as_export
from agent_debugger.ingest.files.reader import Batch
from agent_debugger.ingest.signals import Rejections
from agent_debugger.model.annotations import Annotation
from agent_debugger.model.exports import ENDINGS, ExportFormat
from agent_debugger.model.health import IMPORT_USER_AGENT
from agent_debugger.model.runs import RunFilter

# A file's name, and its content.
Download = tuple[str, Iterator[bytes]]


@dataclass
class Wanted:
    """An export of the runs with those ids, or of the session, or else of the runs that meet the rest."""

    format: ExportFormat
    name: str | None
    run_ids: list[str]
    session_id: str | None
    since: datetime | None
    until: datetime | None
    agent: str | None
    anonymise: bool = False


class Destination(Protocol):
    name: str

    def record(self, batch: Batch) -> str:
        """Says what was refused, if anything."""

    def annotate(self, annotations: list[Annotation]) -> str:
        """Likewise."""

    def export(self, wanted: Wanted) -> AbstractContextManager[Download]: ...

    def reindex(self) -> None: ...

    def pending(self) -> int:
        """The work that the command should wait for."""

    def link_to(self, run_id: str) -> str | None: ...


@contextmanager
def destination(config: Config) -> Iterator[Destination]:
    """Raises CannotStart."""
    with located(config) as found:
        if isinstance(found, str):
            with over_http(found, config) as api:
                yield _Server(found, api)
        else:
            yield _Directory(found)


class _Directory:
    def __init__(self, backend: Backend) -> None:
        self.name = backend.config.store_name
        self._backend = backend

    def record(self, batch: Batch) -> str:
        return self._backend.otlp.record_imported(batch)

    def annotate(self, annotations: list[Annotation]) -> str:
        return restore_annotations(self._backend.store, annotations, self._backend.redaction)

    @contextmanager
    def export(self, wanted: Wanted) -> Iterator[Download]:
        wait_until_indexed(self._backend)
        timelines = self._backend.timelines
        if wanted.run_ids:
            selection = of_ids(timelines, wanted.run_ids)
        elif wanted.session_id:
            selection = of_timeline(timelines.of_session(wanted.session_id, wanted.since, wanted.until))
        else:
            selection = of_filter(timelines, RunFilter(since=wanted.since, until=wanted.until, agent=wanted.agent))
        made = self._backend.export(selection, wanted.name, wanted.format, wanted.anonymise)
        yield made.file_name, made.content

    def reindex(self) -> None:
        self._backend.follower.reindex()

    def pending(self) -> int:
        return pending_work(self._backend)

    def link_to(self, run_id: str) -> None:
        return None


class _Server:
    def __init__(self, url: str, api: Api) -> None:
        self.name = url
        self._api = api

    def record(self, batch: Batch) -> str:
        if batch.exported:
            return self._import(as_export(list(batch.exported), []))
        body = serialized(batch.layout, [entry for entries in batch.runs.values() for entry in entries])
        headers = {"Content-Type": "application/x-protobuf", "User-Agent": IMPORT_USER_AGENT}
        reply = self._api.send("POST", f"/v1/{batch.layout.signal}", content=body, headers=headers)
        answer: Any = export_response(batch.layout.signal, Rejections())
        answer.ParseFromString(reply.content)
        return str(answer.partial_success.error_message)

    def annotate(self, annotations: list[Annotation]) -> str:
        return self._import(as_export([], annotations))

    @contextmanager
    def export(self, wanted: Wanted) -> Iterator[Download]:
        session = quote(wanted.session_id or "", safe="").replace(".", "%2E")
        times = {name: at.isoformat() for name, at in (("since", wanted.since), ("until", wanted.until)) if at}
        query = {"format": wanted.format, "name": wanted.name, "run": wanted.run_ids, "agent": wanted.agent} | times
        query |= {"anonymise": "true"} if wanted.anonymise else {}
        path = f"/api/sessions/{session}/export" if session else "/api/export"
        with self._api.stream(path, query) as reply:
            yield file_name(_name_of(reply), ENDINGS[wanted.format]), reply.iter_bytes()

    def reindex(self) -> None:
        self._api.send("POST", "/api/reindex")

    def pending(self) -> int:
        return int(self._api.get("/api/reindex")["runs_left"])

    def link_to(self, run_id: str) -> str:
        return f"{self.name}/runs/{run_id}"

    def _import(self, content: bytes) -> str:
        problems = self._api.send("POST", "/api/import", content=content).json()["problems"]
        return " ".join(problem["message"] for problem in problems)


def _name_of(reply: httpx.Response) -> str:
    """Of `filename` and `filename*`, the last is the whole one."""
    name = reply.headers.get("content-disposition", "").rpartition("=")[2]
    return unquote(name.strip('"').removeprefix("UTF-8''"))
