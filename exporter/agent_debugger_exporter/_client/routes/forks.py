"""Forks and tested blame. What can spend money is sent once, and never again."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypedDict

from agent_debugger_exporter._client.binding import listing, route
from agent_debugger_exporter._client.listings import Pages
from agent_debugger_exporter._client.requests import Json, Request, delete, get, known, path, post

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


class Trial(TypedDict, total=False):
    samples: int | None
    check: Mapping[str, Any] | None
    model: str | None
    max_steps: int | None
    max_cost_usd: float | None
    concurrency: int | None
    timeout_seconds: float | None
    results_from: Sequence[str] | None
    webhook: bool | None
    replay_user: bool | None


class ForkOptions(Trial, total=False):
    edits: Mapping[str, Any] | None
    control: bool | None


class BlameOptions(Trial, total=False):
    step_id: str | None
    max_differences: int | None


class ForkRoutes:
    @route
    def fork_draft(self, step_id: str) -> Request[Json]:
        """A model call as a fork would send it, or the `reason` why it cannot be forked."""
        return get(path("/api/steps/{}/fork/draft", step_id))

    @route
    def estimate_fork(self, step_id: str, **options: Unpack[ForkOptions]) -> Request[Json]:
        """The `estimate`, the `warnings` and the first `request`. Nothing goes to the model."""
        return post(path("/api/steps/{}/fork/estimate", step_id), known(options, ForkOptions), repeatable=True)

    @route
    def start_fork(self, step_id: str, **options: Unpack[ForkOptions]) -> Request[str]:
        """Runs again from this model call, with the server's model. Gives the fork's id at once."""
        body = known(options, ForkOptions)
        return post(path("/api/steps/{}/fork", step_id), body, repeatable=False).giving("fork_id")

    @route
    def estimate_blame(self, failing: str, passing: str, **options: Unpack[BlameOptions]) -> Request[Json]:
        """The differences under `arms`, the `estimate` and the `warnings`. Nothing goes to the model."""
        return post("/api/blame/estimate", _blame(failing, passing, options), repeatable=True)

    @route
    def start_blame(self, failing: str, passing: str, **options: Unpack[BlameOptions]) -> Request[str]:
        """Gives the id of a fork, whose `blame` ranks the differences between the two runs once it is done."""
        return post("/api/blame", _blame(failing, passing, options), repeatable=False).giving("fork_id")

    @route
    def fork(self, fork_id: str) -> Request[Json]:
        """A fork or a blame as it stands."""
        return get(path("/api/forks/{}", fork_id))

    @route
    def wait_for_fork(self, fork_id: str, *, timeout: float | None = None) -> Request[Json]:
        """The fork, once it is over or needs a tool result. After `timeout` seconds raises TimeoutError; it goes on."""
        began = time.monotonic()

        def pause(fork: Json) -> float | None:
            if fork["status"] != "running":
                return None
            waited = time.monotonic() - began
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"Fork {fork_id} is still running after {timeout:g} s. cancel_fork() stops it.")
            seconds = min(_SHORTEST_PAUSE + waited / 10, _LONGEST_PAUSE)
            return seconds if timeout is None else min(seconds, timeout - waited)

        return replace(get(path("/api/forks/{}", fork_id)), pause=pause)

    @listing
    def forks(self, run_id: str, *, limit: int | None = None) -> Pages:
        """A run's forks and blames, newest first."""
        return Pages(get(path("/api/runs/{}/forks", run_id)), "forks", page_size=100, limit=limit)

    @route
    def fork_comparison(self, fork_id: str) -> Request[Json]:
        """The `parent` run, and each arm's runs with their outcomes, cost and time."""
        return get(path("/api/forks/{}/comparison", fork_id))

    @route
    def supply_tool_result(
        self, fork_id: str, result: Any = None, *, error: str | None = None, call_id: str | None = None
    ) -> Request[Json]:
        """Answers a call in the fork's `pending`, and gives the fork. `call_id` is needed if there are several."""
        request = post(path("/api/forks/{}/tool-results", fork_id), {}, repeatable=False)
        # A result of None is one too.
        return replace(request, body={"id": call_id, "result": result, "error": error})

    @route
    def cancel_fork(self, fork_id: str) -> Request[Json]:
        """Gives the fork, once nothing more will be sent."""
        return post(path("/api/forks/{}/cancel", fork_id), {}, repeatable=True)

    @route
    def delete_fork(self, fork_id: str) -> Request[None]:
        """With its runs."""
        return delete(path("/api/forks/{}", fork_id))


def _blame(failing: str, passing: str, options: BlameOptions) -> Json:
    return known(options, BlameOptions) | {"failing": failing, "passing": passing}
