"""Asks the OpenAI-compatible model that the user configured."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

import anyio

from agent_debugger.dialects.values import first, mapping, sequence
from agent_debugger.index.gist import one_line
from agent_debugger.model.json_values import BadJson, dumps, loads

if TYPE_CHECKING:
    import httpx

# A shorter key is a stand-in such as "none", which may well be a word of an honest answer.
_SHORTEST_REAL_KEY = 12


@dataclass(frozen=True)
class Endpoint:
    """`url` is the base URL, without credentials. `login` is the `user:password` that it had."""

    url: str
    name: str | None = None
    key: str | None = field(default=None, repr=False)
    login: str | None = field(default=None, repr=False)
    is_loopback: bool = False


class ModelFailure(Exception):
    """The message is for the user, and holds no secret. `status` is None when no HTTP error came."""

    # No whole answer came. Unless the endpoint was `unreachable`, it may have done the work and may bill it.
    unanswered = False
    unreachable = False

    def __init__(self, message: str, status: int | None = None, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class ModelClient:
    def __init__(self, endpoint: Endpoint, http: "httpx.AsyncClient") -> None:
        self._endpoint, self._http = endpoint, http
        parts = urlsplit(endpoint.url)
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")
        self._subject = f"The model at {parts.netloc}"

    async def complete(self, request: dict[str, Any], seconds: float, max_bytes: int) -> dict[str, Any]:
        """A chat completion, with a message in its first choice. `seconds` covers it all. Raises ModelFailure."""
        import httpx

        body = ({"model": self._endpoint.name} if self._endpoint.name else {}) | request
        try:
            with anyio.fail_after(seconds):
                response, content = await self._post(dumps(body), max_bytes)
        except TimeoutError:
            raise self._silence(f"did not answer within {seconds:g} seconds") from None
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise self._silence("cannot be reached", str(error), unreachable=True) from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # The text of these may quote a header.
            raise self._silence("gave no complete answer", type(error).__name__) from None
        if (key := self._endpoint.key) and len(key) >= _SHORTEST_REAL_KEY:
            content = content.replace(key.encode(), b"[secret]")
        completion = _object_in(content)
        if not response.is_success:
            raise self._refusal(response, completion)
        if not message_of(completion):
            raise self._failure("answered with something other than a chat completion", _reason_in(completion))
        return completion

    async def _post(self, body: bytes, max_bytes: int) -> tuple["httpx.Response", bytes]:
        content = bytearray()
        async with self._http.stream("POST", self._url.geturl(), content=body) as response:
            # Raw, since a small compressed answer can be a huge one.
            async for piece in response.aiter_raw():
                content += piece
                if len(content) > max_bytes:
                    raise self._failure(f"sent an answer of over {max_bytes:,} bytes")
        return response, bytes(content)

    def _refusal(self, response: "httpx.Response", body: dict[str, Any]) -> ModelFailure:
        status = response.status_code
        if status in (401, 403):  # Providers quote a part of the key.
            failure = self._failure(f"refused the key ({status})" if self._endpoint.key else f"wants a key ({status})")
        elif status < 400:
            failure = self._failure(f"answered with a redirect ({status}), which is never followed")
        else:
            failure = self._failure(f"answered {status}", _reason_in(body))
        failure.status, failure.retry_after = status, response.headers.get("retry-after")
        return failure

    def _silence(self, what: str, detail: str = "", unreachable: bool = False) -> ModelFailure:
        failure = self._failure(what, detail)
        failure.unanswered, failure.unreachable = True, unreachable
        return failure

    def _failure(self, what: str, detail: str = "") -> ModelFailure:
        for secret in filter(None, [self._endpoint.key, (self._endpoint.login or "").partition(":")[2]]):
            detail = detail.replace(secret, "[secret]")
        detail = one_line(detail, 200).rstrip(".")
        return ModelFailure(f"{self._subject} {what}{': ' if detail else ''}{detail}.")


@asynccontextmanager
async def connect(endpoint: Endpoint) -> AsyncIterator[ModelClient]:
    """Raises ModelFailure."""
    import httpx  # Slow to import, and most servers never ask a model.

    headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
    login = None
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    elif endpoint.login:
        user, _, password = endpoint.login.partition(":")
        login = (unquote(user), unquote(password))
    try:
        http = httpx.AsyncClient(
            headers=headers, auth=login, timeout=None, follow_redirects=False, trust_env=not endpoint.is_loopback
        )
    except (ValueError, ImportError, OSError, httpx.InvalidURL):
        raise ModelFailure("The proxy or certificates that the server's environment names cannot be used.") from None
    async with http:
        yield ModelClient(endpoint, http)


def choice_of(completion: dict[str, Any]) -> dict[str, Any]:
    choices = sequence(completion.get("choices"))
    return mapping(choices[0]) if choices else {}


def message_of(completion: dict[str, Any]) -> dict[str, Any]:
    return mapping(choice_of(completion).get("message"))


def _object_in(content: bytes) -> dict[str, Any]:
    try:
        return mapping(loads(content))
    except BadJson:
        return {}


def _reason_in(body: dict[str, Any]) -> str:
    reason = mapping(body.get("error")).get("message") or first(body, "error", "message", "detail")
    return reason if isinstance(reason, str) else ""
