"""What a route asks for, and how to read the answer. Nothing here sends anything."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar, cast
from urllib.parse import quote

import httpx

from agent_debugger_exporter._client.errors import foreign
from agent_debugger_exporter._recording.values import as_text, encoded, plain, without_none

Json = dict[str, Any]
T = TypeVar("T")


class Repeated(tuple[str, ...]):
    """The values of a parameter that is given several times. Any other sequence is sent as JSON."""


@dataclass(frozen=True)
class Request(Generic[T]):
    method: str
    path: str
    read: Callable[[httpx.Response], T]
    query: Mapping[str, Any] = field(default_factory=dict)
    body: Json | bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    # Whether sending it twice does no more than sending it once.
    repeatable: bool = True
    # For an answer that is not yet the one wanted, the seconds until it is asked for again.
    pause: Callable[[Any], float | None] = field(default=lambda _: None)

    def giving(self, name: str) -> "Request[Any]":
        """One field of the answer, in its place."""
        return replace(cast(Request[Any], self), read=lambda response: read_json(response, name)[name])

    def build(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        given = without_none(self.query).items()
        query = {name: value if isinstance(value, Repeated) else as_text(value) for name, value in given}
        content, headers = self.body, dict(self.headers)
        if isinstance(content, dict):
            content, headers["Content-Type"] = encoded(plain(content)).encode(), "application/json"
        return http.build_request(self.method, self.path, params=query, content=content, headers=headers)


def get(path: str, query: Mapping[str, Any] | None = None) -> Request[Json]:
    return Request("GET", path, read_json, query or {})


def post(path: str, body: Json | bytes, *, repeatable: bool) -> Request[Json]:
    """Fields that are None are left out."""
    body = without_none(body) if isinstance(body, dict) else body
    return Request("POST", path, read_json, body=body, repeatable=repeatable)


def patch(path: str, body: Json) -> Request[Json]:
    return Request("PATCH", path, read_json, body=body)


def delete(path: str) -> Request[None]:
    return Request("DELETE", path, lambda _: None)


def path(template: str, *ids: str) -> str:
    """Fills each `{}` with an id, as one segment whatever it holds."""
    if any(each is None or each == "" for each in ids):
        raise ValueError(f"An id is missing for {template}.")
    return template.format(*(quote(as_text(each), safe="").replace(".", "%2E") for each in ids))


def known(fields: Mapping[str, Any], shape: type) -> Json:
    """The server ignores a name that it does not know, so a misspelt filter would match every run."""
    if unknown := fields.keys() - shape.__annotations__.keys():
        raise TypeError(f"There is no argument {min(unknown)!r}. Choose from: {', '.join(shape.__annotations__)}.")
    return dict(fields)


def read_json(response: httpx.Response, *required: str) -> Json:
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or not answer.keys() >= set(required):
        raise foreign(response)
    return answer
