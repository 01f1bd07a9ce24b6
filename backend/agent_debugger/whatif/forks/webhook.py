"""Asks the admin's webhook to run a tool call that no recording answers."""

from dataclasses import dataclass, field
from typing import Any

import anyio

from agent_debugger.dialects.values import text
from agent_debugger.model.as_written import as_written
from agent_debugger.model.json_values import BadJson, dumps, loads
from agent_debugger.whatif.forks.edits.tool_results import Output

TIMEOUT_SECONDS = 60
MAX_RESULT_BYTES = 4 << 20


class NoResult(Exception):
    """The message says why, and holds no secret."""


@dataclass(frozen=True)
class Webhook:
    url: str
    key: str | None = field(default=None, repr=False)
    is_loopback: bool = False

    async def call(self, body: dict[str, Any]) -> Output:
        """Raises NoResult. A tool may have effects, so nothing is sent twice."""
        import httpx  # Slow to import, and most servers never fork.

        try:
            with anyio.fail_after(TIMEOUT_SECONDS):
                content = await self._post(dumps(body))
            with as_written():
                answer = loads(content)
        except TimeoutError:
            raise NoResult(f"The tool webhook did not answer within {TIMEOUT_SECONDS} seconds.") from None
        except BadJson as error:
            raise NoResult(f"The tool webhook's answer is not JSON: {error}.") from None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, ImportError, OSError) as error:
            raise NoResult(f"The tool webhook gave no answer ({type(error).__name__}).") from None
        match answer:
            case {"error": error} if error:
                return Output(answer.get("result") or f"Error: {text(error)}", text(error))
            case {"result": result}:
                return Output("null" if result is None else result)
        raise NoResult("The tool webhook's answer has neither `result` nor `error`.")

    async def _post(self, body: bytes) -> bytes:
        import httpx

        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        headers |= {"Authorization": f"Bearer {self.key}"} if self.key else {}
        # Loading the certificates takes a while, and plain HTTP has no use for them.
        options: dict[str, Any] = {"verify": self.url.lower().startswith("https"), "trust_env": not self.is_loopback}
        content = bytearray()
        async with (
            httpx.AsyncClient(timeout=None, follow_redirects=False, **options) as http,
            http.stream("POST", self.url, content=body, headers=headers) as response,
        ):
            if response.status_code != httpx.codes.OK:
                raise NoResult(f"The tool webhook answered {response.status_code}.")
            async for piece in response.aiter_raw():
                content += piece
                if len(content) > MAX_RESULT_BYTES:
                    raise NoResult(f"The tool webhook sent over {MAX_RESULT_BYTES:,} bytes.")
        return bytes(content)
