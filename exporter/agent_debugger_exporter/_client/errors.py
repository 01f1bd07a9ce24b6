"""Whatever goes wrong with a request, as one exception."""

from contextlib import suppress

import httpx

_QUOTED_LENGTH = 200


class ApiError(Exception):
    """The server refused a request, or gave no answer; then `status` is None. `detail` names the cause."""

    def __init__(self, status: int | None, detail: str) -> None:
        super().__init__(status, detail)
        self.status = status
        self.detail = detail

    def __str__(self) -> str:
        return self.detail if self.status is None else f"{self.detail} (HTTP {self.status})"


def refusal(response: httpx.Response) -> ApiError:
    with suppress(ValueError, LookupError, TypeError):
        if isinstance(detail := response.json()["detail"], str):
            return ApiError(response.status_code, detail)
    if response.has_redirect_location:
        target = response.headers["location"]
        return ApiError(
            response.status_code, f"{_origin(response.url)} redirects to {target!r}, which is not followed."
        )
    return foreign(response)


def foreign(response: httpx.Response) -> ApiError:
    answer = response.text[:_QUOTED_LENGTH] or response.reason_phrase
    advice = "Check that the endpoint is the server's base URL, and any proxy before it."
    detail = f"{_origin(response.url)} did not answer as agent-debugger does, but with {answer!r}. {advice}"
    return ApiError(response.status_code, detail)


def no_answer(error: httpx.RequestError) -> ApiError:
    origin, cause = _origin(error.request.url), str(error) or type(error).__name__
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        advice = "Start it with `agent-debugger serve`, or pass its address as endpoint=."
        return ApiError(None, f"Could not reach agent-debugger at {origin} ({cause}). {advice}")
    if isinstance(error, httpx.TimeoutException):
        return ApiError(None, f"agent-debugger at {origin} did not answer in time. Try again, or raise timeout=.")
    return ApiError(None, f"The request to agent-debugger at {origin} broke off ({cause}).")


def _origin(url: httpx.URL) -> str:
    """Without a password that the URL may hold."""
    return f"{url.scheme}://{url.netloc.decode()}"
