"""The commands that look across runs."""

from typing import Annotated, Literal

import typer

from agent_debugger.cli.commands.shared import Limit, common, filters, taking

app = typer.Typer()

PANEL = "Across runs"

_BY = "agent, version, prompt, model, tool, user, session, tag, day, hour or metadata.KEY."
GroupA = Annotated[str | None, typer.Argument(metavar="A", help="A group.", show_default="the one before B")]
GroupB = Annotated[str | None, typer.Argument(metavar="B", help="The other.", show_default="the latest")]
Encoding = Annotated[str | None, typer.Option(help="Of a file that is not Unicode, such as cp1252.", metavar="NAME")]


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def stats(
    context: typer.Context,
    a: GroupA = None,
    b: GroupB = None,
    by: Annotated[str | None, typer.Option("--by", "--group-by", help=_BY, metavar="KEY")] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Set two groups side by side, as naming A does.")] = False,
    limit: Limit = 50,
) -> None:
    """Show success, cost, tokens and latency: in all, by group, or of two groups side by side."""
    from agent_debugger.cli.insights.comparison import run_comparison
    from agent_debugger.cli.insights.stats import run_stats

    if (compare or a) and not by:
        raise typer.BadParameter("Say what the groups are, as in --by prompt.", param_hint="--by")
    (run_comparison if compare or a else run_stats)(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def batches(
    context: typer.Context,
    by: Annotated[
        str, typer.Option("--by", "--group-by", help="What names a batch: version, day, metadata.KEY.", metavar="KEY")
    ],
    a: GroupA = None,
    b: GroupB = None,
    task_key: Annotated[
        str | None, typer.Option(help="The metadata key that names a task.", metavar="KEY", show_default="a usual one")
    ] = None,
    change: Annotated[
        Literal["regressed", "fixed", "flaky", "failing", "passing", "undecided", "only_a", "only_b"] | None,
        typer.Option(help="List only regressed, fixed, flaky, failing or passing tasks.", metavar="KIND"),
    ] = None,
    limit: Limit = 50,
) -> None:
    """Compare two batches of the same tasks: what regressed, was fixed or is flaky."""
    from agent_debugger.cli.insights.batches import run_batches

    run_batches(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def patterns(
    context: typer.Context,
    kind: Annotated[
        Literal["failure", "success", "efficiency", "satisfaction"] | None,
        typer.Option("--kind", help="Only failure, success, efficiency or satisfaction.", metavar="KIND"),
    ] = None,
    limit: Limit = 20,
) -> None:
    """Find what goes with failure, success, cost and scores."""
    from agent_debugger.cli.insights.patterns import run_patterns

    run_patterns(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def errors(context: typer.Context, limit: Limit = 20) -> None:
    """List the errors that recur, the commonest first."""
    from agent_debugger.cli.insights.errors import run_errors

    run_errors(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common)
def rules(
    context: typer.Context,
    file: Annotated[
        str | None, typer.Option("--set", help="Replace them with those of a JSON or TOML file.", metavar="FILE")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Show or set the rules that every run is held to."""
    from agent_debugger.cli.insights.rules import run_rules

    run_rules(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def check(
    context: typer.Context,
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="Only this run.")] = None,
    file: Annotated[
        str | None,
        typer.Option("--rules", help="A JSON or TOML file.", metavar="FILE", show_default="the saved rules"),
    ] = None,
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help="Pass if there is nothing to check.")] = False,
    encoding: Encoding = None,
) -> None:
    """Hold runs to the rules, for CI.

    Exits with 0 if none is broken, 1 on a breach, 2 on an error, and 3 if there was nothing to check.
    """
    from agent_debugger.cli.insights.check import run_check

    raise typer.Exit(run_check(context.params))
