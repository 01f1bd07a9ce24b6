"""A command works through the server if one is running, and on the data directory itself if none is."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from urllib.parse import quote, unquote

import httpx
from google.rpc import status_pb2

from agent_debugger.access.config import Config
from agent_debugger.api.backend import Backend
from agent_debugger.api.dashboard import VIEWER
from agent_debugger.api.otlp_answers import export_response
from agent_debugger.cli.addresses import configured_address, left_address
from agent_debugger.debug.export.formats import export, file_name
from agent_debugger.debug.export.selection import of_filter, of_ids, of_timeline
from agent_debugger.ingest.chunks import serialized
from agent_debugger.ingest.files.importer import restore_annotations
from agent_debugger.ingest.files.own_exports import as_export
from agent_debugger.ingest.files.reader import Batch
from agent_debugger.ingest.signals import Rejections
from agent_debugger.model.annotations import Annotation
from agent_debugger.model.errors import CannotStart, DirectoryInUse
from agent_debugger.model.exports import ENDINGS, ExportFormat
from agent_debugger.model.health import IMPORT_USER_AGENT
from agent_debugger.model.runs import RunFilter

_BUSY_TRIES = 30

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
    """A directory that the user named wins over whichever server has the ports. Raises CannotStart."""
    url = None if "data_dir" in config.model_fields_set else configured_address(config)
    if url is None:
        try:
            backend = Backend(config)
        except DirectoryInUse:
            if not (url := left_address(config)):
                raise
        else:
            with closing(backend):
                yield _Directory(backend)
            return
    token = config.admin_token or config.ingest_token
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as http:
        yield _Server(url, http)


class _Directory:
    def __init__(self, backend: Backend) -> None:
        self.name = str(backend.config.data_dir)
        self._backend = backend

    def record(self, batch: Batch) -> str:
        return self._backend.otlp.record_imported(batch)

    def annotate(self, annotations: list[Annotation]) -> str:
        return restore_annotations(self._backend.store, annotations)

    @contextmanager
    def export(self, wanted: Wanted) -> Iterator[Download]:
        while self.pending():  # Runs are picked from a list, which may have to be rebuilt first.
            time.sleep(0.1)
        timelines = self._backend.timelines
        if wanted.run_ids:
            selection = of_ids(timelines, wanted.run_ids)
        elif wanted.session_id:
            selection = of_timeline(timelines.of_session(wanted.session_id, wanted.since, wanted.until))
        else:
            selection = of_filter(timelines, RunFilter(since=wanted.since, until=wanted.until, agent=wanted.agent))
        made = export(timelines, selection.named(wanted.name), wanted.format, VIEWER)
        yield made.file_name, made.content

    def reindex(self) -> None:
        self._backend.follower.reindex()

    def pending(self) -> int:
        self._backend.check_health()
        journal = self._backend.store.journal
        return journal.background_count() or len(journal.pending(1))

    def link_to(self, run_id: str) -> None:
        return None


class _Server:
    def __init__(self, url: str, http: httpx.Client) -> None:
        self.name = url
        self._http = http

    def record(self, batch: Batch) -> str:
        if batch.exported:
            return self._import(as_export(list(batch.exported), []))
        body = serialized(batch.layout, [entry for entries in batch.runs.values() for entry in entries])
        headers = {"Content-Type": "application/x-protobuf", "User-Agent": IMPORT_USER_AGENT}
        reply = self._send("POST", f"/v1/{batch.layout.signal}", content=body, headers=headers)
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
        path = f"/api/sessions/{session}/export" if session else "/api/export"
        try:
            # A long recording is worked out between one piece and the next.
            with self._http.stream("GET", path, params=query, timeout=httpx.Timeout(120, read=None)) as reply:
                self._check(reply)
                yield file_name(_name_of(reply), ENDINGS[wanted.format]), reply.iter_bytes()
        except httpx.HTTPError as error:
            raise self._gone() from error

    def reindex(self) -> None:
        self._send("POST", "/api/reindex")

    def pending(self) -> int:
        return int(self._send("GET", "/api/reindex").json()["runs_left"])

    def link_to(self, run_id: str) -> str:
        return f"{self.name}/runs/{run_id}"

    def _import(self, content: bytes) -> str:
        problems = self._send("POST", "/api/import", content=content).json()["problems"]
        return " ".join(problem["message"] for problem in problems)

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            for _ in range(_BUSY_TRIES):
                reply = self._http.request(method, path, **request)
                if reply.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                    break
                time.sleep(1)
        except httpx.HTTPError as error:
            raise self._gone() from error
        self._check(reply)
        return reply

    def _gone(self) -> CannotStart:
        return CannotStart(f"The server at {self.name} stopped answering. Run the command again.")

    def _check(self, reply: httpx.Response) -> None:
        if reply.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise CannotStart(f"The server at {self.name} wants a token. Set AGENT_ADMIN_TOKEN to its admin token.")
        if not reply.is_success:
            content, is_otlp = reply.read(), reply.url.path.startswith("/v1/")
            cause = status_pb2.Status.FromString(content).message if is_otlp else reply.json()["detail"]
            raise CannotStart(f"The server at {self.name} refused: {cause}")


def _name_of(reply: httpx.Response) -> str:
    """Of `filename` and `filename*`, the last is the whole one."""
    name = reply.headers.get("content-disposition", "").rpartition("=")[2]
    return unquote(name.strip('"').removeprefix("UTF-8''"))
