"""Groups of flags that many commands take. A command reads them from its context's `params`."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from agent_debugger.cli.commands.options import AsJson, DataDir, Host, Port

Command = Callable[..., None]

Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to show; 0 is all.", metavar="N")]
Plumbing = Annotated[bool, typer.Option("--plumbing", help="Also show the framework's own steps.")]


def taking(*groups: Callable[..., None]) -> Callable[[Command], Command]:
    """Adds each group's parameters to a command's own, which win where a name is in both."""

    def extend(command: Command) -> Command:
        own = inspect.signature(command).parameters
        added = [each for group in groups for each in inspect.signature(group).parameters.values()]

        @functools.wraps(command)
        def extended(**given: Any) -> None:
            command(**{name: given[name] for name in own})

        parameters = [*own.values(), *(each for each in added if each.name not in own)]
        extended.__dict__["__signature__"] = inspect.Signature(parameters)
        return extended

    return extend


def _filter(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Which runs", show_default=False)


def common(as_json: AsJson = False, host: Host = None, port: Port = None, data_dir: DataDir = None) -> None: ...


def filters(
    agent: Annotated[str | None, _filter("Of this agent.", "NAME")] = None,
    passed: Annotated[bool | None, _filter("That count as successes, or failures.", None, "--passed/--failed")] = None,
    problems: Annotated[bool, _filter("That failed or had an error.", None, "--problems")] = False,
    status: Annotated[
        Literal["running", "completed", "failed", "paused", "incomplete"] | None,
        _filter("running, completed, failed, paused or incomplete.", "STATUS"),
    ] = None,
    outcome: Annotated[Literal["success", "failure"] | None, _filter("success or failure.", "OUTCOME")] = None,
    since: Annotated[str | None, _filter("Started since: 2h, 7d, 2026-03-01T09:00.", "WHEN")] = None,
    until: Annotated[str | None, _filter("Started by then.", "WHEN")] = None,
    model: Annotated[str | None, _filter("That asked this model.", "NAME")] = None,
    tool: Annotated[str | None, _filter("That called this tool.", "NAME")] = None,
    version: Annotated[str | None, _filter("Of this version of the agent.", "TEXT")] = None,
    prompt_version: Annotated[str | None, _filter("With this prompt.", "TEXT")] = None,
    session: Annotated[str | None, _filter("Of this session.", "ID")] = None,
    user: Annotated[str | None, _filter("Of this user.", "ID")] = None,
    tag: Annotated[str | None, _filter("With this tag.", "TEXT")] = None,
    service: Annotated[str | None, _filter("Of this service.", "NAME")] = None,
    environment: Annotated[str | None, _filter("In this environment.", "NAME")] = None,
    metadata: Annotated[list[str] | None, _filter("With this. Repeatable.", "KEY=VALUE", "--metadata", "-m")] = None,
    lacks: Annotated[list[str] | None, _filter("With no such value: user_id, metadata.KEY.", "NAME")] = None,
    query: Annotated[str | None, _filter("That hold these words.", "TEXT", "--query", "-q")] = None,
    flagged: Annotated[Literal["any", "breach", "unusual"] | None, _filter("breach, unusual or any.", "KIND")] = None,
    rule: Annotated[str | None, _filter("That break this saved rule.", "NAME")] = None,
    trait: Annotated[str | None, _filter("With this, as `patterns` and `errors` give it.", "TEXT")] = None,
    without_trait: Annotated[str | None, _filter("Without it.", "TEXT")] = None,
    forks: Annotated[bool | None, _filter("Only the samples of forks, or none.", None, "--forks/--no-forks")] = None,
    forked_from: Annotated[str | None, _filter("Forked from this run.", "RUN")] = None,
    fork: Annotated[str | None, _filter("The samples of this fork.", "ID")] = None,
    all_traces: Annotated[bool, _filter("Also traces with no agent in them.", None, "--all-traces")] = False,
) -> None: ...
