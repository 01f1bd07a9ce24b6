"""What the tools need of the HTTP API. Every call may raise Refusal or CannotStart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

Json = dict[str, Any]


class Get(Protocol):
    def __call__(self, path: str, **query: Any) -> Json:
        """A parameter that is None is left out."""


@dataclass(frozen=True, kw_only=True)
class Api:
    get: Get
    # By its id, a start of that, or `latest`.
    find_run: Callable[[str], Json]
    # The address of a dashboard page.
    link: Callable[[str], str]

    def steps(self, run_id: str, start: int = 0, batch: int = 10_000) -> Iterator[Json]:
        """Light steps, fetched as they are needed."""
        cursor: str | None = str(start)
        while cursor:
            page = self.get(f"/api/runs/{run_id}/steps", cursor=cursor, limit=batch)
            yield from page["steps"]
            cursor = page["next_cursor"]
