"""The HTTP API as commands call it: of the server if one is running, and otherwise of the app in this process."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import httpx

from agent_debugger.access.config import Config
from agent_debugger.cli.addresses import located, token_of, url_of
from agent_debugger.cli.trust import trust_in
from agent_debugger.model.errors import CannotStart, Invalid, NotFound, Refusal
from agent_debugger.model.json_values import dumps

Json = dict[str, Any]

_TIMEOUT_SECONDS = 120
_BUSY_TRIES = 30
_PAGE = 1000
_GET_ANOTHER = (
    "It is wrong, revoked or expired: set AGENT_TOKEN to a current one, which an admin makes with "
    "`agent-debugger tokens create`."
)


class NoAnswer(CannotStart):
    """The request may have been carried out all the same."""


class TurnedAway(CannotStart):
    """For lack of a good token, or of a role."""


class Api:
    """Raises Refusal with the server's words, or CannotStart. Unless `is_served`, `url` is where a server would be."""

    def __init__(self, http: httpx.Client, url: str, is_served: bool, token_variable: str = "AGENT_TOKEN") -> None:
        self.url, self.is_served = url, is_served
        self._http, self._token_variable = http, token_variable

    def get(self, path: str, **query: Any) -> Json:
        return dict(self.send("GET", path, params=without_none(query)).json())

    def items(self, path: str, key: str, **query: Any) -> Iterator[Json]:
        """Of every page, fetched as they are needed."""
        cursor = None
        while True:
            page = self.get(path, cursor=cursor, **query)
            yield from page[key]
            if not (cursor := page["next_cursor"]):
                return

    def first(self, path: str, key: str, limit: int, query: Json) -> Json:
        """One answer with `limit` items under `key`, or with all for 0, however many pages that takes."""
        whole = self.get(path, **query, limit=min(limit or _PAGE, _PAGE))
        while whole["next_cursor"] and (left := limit - len(whole[key]) if limit else _PAGE) > 0:
            page = self.get(path, **query, limit=min(left, _PAGE), cursor=whole["next_cursor"])
            whole[key] += page[key]
            whole["next_cursor"] = page["next_cursor"]
        return whole

    def post(self, path: str, body: Json) -> Json:
        """Sent once, as it may cost money."""
        with self._explained():
            content = dumps(body)
        return dict(self.send("POST", path, 1, content=content, headers={"Content-Type": "application/json"}).json())

    def send(self, method: str, path: str, tries: int = _BUSY_TRIES, **request: Any) -> httpx.Response:
        """Tries again while the server says that it is busy."""
        with self._explained():
            reply = self._http.request(method, path, **request)
            while reply.status_code == httpx.codes.SERVICE_UNAVAILABLE and (tries := tries - 1):
                time.sleep(1)
                reply = self._http.request(method, path, **request)
            return self._checked(reply)

    @contextmanager
    def stream(self, path: str, query: Json) -> Iterator[httpx.Response]:
        # A long answer is worked out between one piece and the next.
        timeout = httpx.Timeout(_TIMEOUT_SECONDS, read=None)
        with self._explained(), self._http.stream("GET", path, params=query, timeout=timeout) as reply:
            yield self._checked(reply)

    def link(self, page: str) -> str:
        return self.url + page + ("" if self.is_served else " (start `agent-debugger` first)")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError:
            raise Invalid("An argument is not valid text. Give it as UTF-8.") from None
        except httpx.InvalidURL:
            raise Invalid("An argument is too long to be sent.") from None
        except httpx.HTTPError as error:
            raise NoAnswer(f"The server at {self.url} stopped answering. Run the command again.") from error

    def _checked(self, reply: httpx.Response) -> httpx.Response:
        if reply.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise TurnedAway(self._why_turned_away(reply))
        if reply.is_success:
            return reply
        if not (detail := _detail(reply)):
            raise CannotStart(f"The server at {self.url} answered {reply.status_code} {reply.reason_phrase}.")
        if _is_otlp(reply):
            raise CannotStart(f"The server at {self.url} refused: {detail}")
        raise (NotFound if reply.status_code == httpx.codes.NOT_FOUND else Refusal)(detail)

    def _why_turned_away(self, reply: httpx.Response) -> str:
        who = f"The server at {self.url}" if self.is_served else "The data directory"
        if reply.status_code == httpx.codes.FORBIDDEN:
            return f"{who} refused. {_detail(reply) or 'It gave no reason.'} Commands take the token from AGENT_TOKEN."
        if "authorization" not in reply.request.headers:
            return f"{who} wants a token. Set AGENT_ADMIN_TOKEN to its admin token, or AGENT_TOKEN to a named one."
        return f"{who} does not know the token in {self._token_variable}. {_GET_ANOTHER}"


@contextmanager
def connected(config: Config) -> Iterator[Api]:
    with located(config) as found:
        if isinstance(found, str):
            with over_http(found, config) as api:
                yield api
            return
        from agent_debugger.cli.in_process import app_transport, wait_until_indexed

        # A named token keeps its role and its name in the audit trail, whether or not a server is running.
        named = config.token if config.token and config.token.startswith("adb_") else None
        if named and not found.gate.tokens.holder_of(named):
            raise TurnedAway(f"No server is running, and {config.store_name} does not know AGENT_TOKEN. {_GET_ANOTHER}")
        wait_until_indexed(found)
        token = named or found.gate.token_for_ingest()
        with app_transport(found) as app, _client("http://localhost", token, config, app) as http:
            yield Api(http, url_of(config, config.dashboard_port), is_served=False)


@contextmanager
def over_http(url: str, config: Config) -> Iterator[Api]:
    variable, token = token_of(config)
    with _client(url, token, config) as http:
        yield Api(http, url, is_served=True, token_variable=variable)


def path(template: str, *ids: str) -> str:
    """Fills each `{}` with an id, as one segment whatever it holds."""
    return template.format(*(quote(each, safe="", errors="replace").replace(".", "%2E") for each in ids))


def with_query(address: str, query: Mapping[str, Any]) -> str:
    """The address of a page of the dashboard."""
    parameters = str(httpx.QueryParams(without_none(query)))
    return f"{address}?{parameters}" if parameters else address


def without_none(fields: Mapping[str, Any]) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _is_otlp(reply: httpx.Response) -> bool:
    return "protobuf" in reply.headers.get("content-type", "")


def _detail(reply: httpx.Response) -> str | None:
    content = reply.read()
    if _is_otlp(reply):
        from google.rpc import status_pb2

        return str(status_pb2.Status.FromString(content).message)
    with suppress(ValueError, LookupError, TypeError):
        return str(reply.json()["detail"])
    return None


def _client(url: str, token: str | None, config: Config, transport: httpx.BaseTransport | None = None) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(
        base_url=url,
        headers=headers,
        timeout=_TIMEOUT_SECONDS,
        trust_env=False,
        transport=transport,
        verify=trust_in(url, config),
    )
