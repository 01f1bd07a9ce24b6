"""Answers that come in pieces: the pages of a list, and server-sent events. Nothing here sends anything."""

import json
from dataclasses import replace

import httpx

from agent_debugger_exporter._client.errors import ApiError, no_answer
from agent_debugger_exporter._client.requests import Json, Request, get, read_json
from agent_debugger_exporter._client.retries import MAX_RETRIES


class Pages:
    """The items under `key`, at most `limit` of them. `request` is for the next page, and None after the last."""

    def __init__(self, first: Request[Json], key: str, *, page_size: int, limit: int | None = None) -> None:
        self._first = replace(first, read=lambda response: read_json(response, key))
        self._key, self._page_size, self._left = key, page_size, limit
        self.request = self._page(None)

    def take(self, page: Json) -> list[Json]:
        items: list[Json] = page[self._key][: self._left]
        if self._left is not None:
            self._left -= len(items)
        self.request = self._page(cursor) if (cursor := page.get("next_cursor")) else None
        return items

    def _page(self, cursor: str | None) -> Request[Json] | None:
        size = self._page_size if self._left is None else min(self._left, self._page_size)
        return replace(self._first, query={**self._first.query, "limit": size, "cursor": cursor}) if size > 0 else None


class Events:
    """Each event's data with its name under `event`, over as many connections as it takes."""

    def __init__(self, path: str, last_id: int | None) -> None:
        self._request = get(path)
        self._last_id = None if last_id is None else str(last_id)
        self._unread = b""
        self._fields: dict[str, str] = {}
        self._was_closed = False
        self._idle_connections = 0

    def connect(self) -> Request[Json]:
        self._unread, self._fields = b"", {}
        return replace(self._request, headers={} if self._last_id is None else {"Last-Event-ID": self._last_id})

    def take(self, chunk: bytes) -> list[Json]:
        # Lines are split as bytes, because Python also ends a line of text at U+2028, which JSON may hold.
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        self._idle_connections = 0
        return [event for line in lines if (event := self._read(line.decode(errors="replace").removesuffix("\r")))]

    def disconnected(self, error: httpx.RequestError | None) -> None:
        """Raises once connecting again has stopped helping."""
        self._was_closed = error is None
        self._idle_connections += 1
        if self._idle_connections > MAX_RETRIES:
            raise no_answer(error) if error else ApiError(None, "The event stream keeps closing with nothing sent.")

    def ends_with(self, refusal: ApiError) -> bool:
        """A proxy may close a stream too, so it has ended only when it is gone."""
        return self._was_closed and refusal.status == 404

    def _read(self, line: str) -> Json | None:
        if line:
            name, _, value = line.partition(":")
            self._fields[name] = self._fields.get(name, "") + value.removeprefix(" ")
            return None
        fields, self._fields = self._fields, {}
        self._last_id = fields.get("id", self._last_id)
        return {"event": fields.get("event"), **json.loads(fields["data"])} if "data" in fields else None


def is_event_stream(response: httpx.Response) -> bool:
    return response.is_success and "text/event-stream" in response.headers.get("Content-Type", "")


Listing = Pages | Events
