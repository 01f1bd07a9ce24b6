"""Exports. Each method gives a file's bytes; `import_file` takes those of json and otlp."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import httpx

from agent_debugger_exporter._client.binding import route
from agent_debugger_exporter._client.errors import ApiError, foreign
from agent_debugger_exporter._client.requests import Json, Request, path
from agent_debugger_exporter._client.routes.fields import RunFilters, filter_query

if TYPE_CHECKING:
    from typing_extensions import Unpack

ExportFormat = Literal["json", "otlp", "csv", "html", "site"]


class ExportRoutes:
    @route
    def export_run(
        self, run_id: str, format: ExportFormat = "json", *, name: str | None = None, anonymise: bool = False
    ) -> Request[bytes]:
        """A run as a file. json and otlp import again; html and site (a zip) replay offline. `name` is its title."""
        return _file(path("/api/runs/{}/export", run_id), {"format": format, "name": name}, anonymise)

    @route
    def export_session(
        self, session_id: str, format: ExportFormat = "json", *, name: str | None = None, anonymise: bool = False
    ) -> Request[bytes]:
        """A session as a file."""
        return _file(path("/api/sessions/{}/export", session_id), {"format": format, "name": name}, anonymise)

    @route
    def export_pair(
        self, a: str, b: str, format: ExportFormat = "json", *, name: str | None = None, anonymise: bool = False
    ) -> Request[bytes]:
        """Two runs as a file. In html and site it has their diff, and plays them side by side."""
        return _file("/api/diff/export", {"a": a, "b": b, "format": format, "name": name}, anonymise)

    @route
    def export_runs(
        self,
        format: ExportFormat = "json",
        *,
        name: str | None = None,
        anonymise: bool = False,
        **filters: Unpack[RunFilters],
    ) -> Request[bytes]:
        """The runs that match, as one file. It needs at least one filter, such as `since`."""
        return _file("/api/export", filter_query(filters) | {"format": format, "name": name}, anonymise)

    @route
    def export_parquet(
        self,
        table: Literal["runs", "steps"] = "runs",
        *,
        q: str | None = None,
        anonymise: bool = False,
        **filters: Unpack[RunFilters],
    ) -> Request[bytes]:
        """The runs that match, or their steps without payloads, as a Parquet file."""
        return _file("/api/parquet", filter_query(filters) | {"table": table, "q": q}, anonymise)


def _file(route_path: str, query: Json, anonymise: bool) -> Request[bytes]:
    if anonymise:
        return Request("GET", route_path, _anonymised_content, query | {"anonymise": True})
    return Request("GET", route_path, _content, query)


def _anonymised_content(response: httpx.Response) -> bytes:
    """An older server ignores the wish."""
    if "anonymised" not in response.headers:
        raise ApiError(response.status_code, "This server cannot anonymise an export. Upgrade it.")
    return _content(response)


def _content(response: httpx.Response) -> bytes:
    if "content-disposition" not in response.headers:
        raise foreign(response)
    return response.content
