"""A recording in the model's place."""

from typing import Any, Literal

from agent_debugger_exporter._client.binding import route
from agent_debugger_exporter._client.requests import Json, Request, get, path


class StandInRoutes:
    _http: Any

    @route
    def stand_in(self, run_id: str) -> Request[Json]:
        """Whether the run is `available` to stand in for the model, and with how many `calls`."""
        return get(path("/api/runs/{}/llm", run_id))

    def stand_in_url(
        self, run_id: str, api: Literal["openai", "anthropic"] = "openai", *, live: bool = False, any_time: bool = False
    ) -> str:
        """The base URL for that provider's client. It sends nothing, so it is never awaited.

        `live` asks the server's model from the first request that differs. `any_time` ignores dates and times.
        """
        if api not in ("openai", "anthropic"):
            raise ValueError("`api` is 'openai' or 'anthropic'.")
        options = ",".join(name for name, is_on in (("live", live), ("any-time", any_time)) if is_on)
        segments = [path("api/runs/{}/llm", run_id), options, "v1" if api == "openai" else ""]
        return "/".join([str(self._http.base_url).rstrip("/"), *filter(None, segments)])

    @route
    def make_test(
        self, run_id: str, *, agent: str | None = None, command: str | None = None, name: str | None = None
    ) -> Request[Json]:
        """A regression test's `files`, each with `name` and `content`. `agent` is `module:function`."""
        return get(path("/api/runs/{}/test", run_id), {"agent": agent, "command": command, "name": name})
