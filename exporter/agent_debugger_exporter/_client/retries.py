"""When a request is sent again."""

import httpx

from agent_debugger_exporter._client.errors import no_answer, refusal

MAX_RETRIES = 3
MAX_PAUSE_SECONDS = 10

_BROKE_OFF = (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError)
_PAUSE_AFTER_A_BREAK = 0.1


class Retries:
    """For one request."""

    def __init__(self, repeatable: bool) -> None:
        self._left = MAX_RETRIES if repeatable else 0

    def pause_after(self, failure: httpx.Response | httpx.RequestError) -> float:
        """The seconds to wait before the next attempt. Raises ApiError if there is to be none."""
        self._left -= 1
        if isinstance(failure, httpx.RequestError):
            if self._left < 0 or not isinstance(failure, _BROKE_OFF):
                raise no_answer(failure) from failure
            return _PAUSE_AFTER_A_BREAK
        asked = failure.headers.get("Retry-After", "")
        if self._left < 0 or failure.status_code != 503 or not asked.isdecimal() or float(asked) > MAX_PAUSE_SECONDS:
            raise refusal(failure)
        return float(asked)
