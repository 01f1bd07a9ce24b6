"""The commands that read runs."""

from typing import Annotated, Literal

import typer

from agent_debugger.cli.commands.options import RunReference
from agent_debugger.cli.commands.shared import Limit, Plumbing, common, filters, taking

app = typer.Typer()

PANEL = "Read runs"

Target = Annotated[
    str, typer.Argument(metavar="RUN_OR_STEP", help="A run (its id, a start of it, or latest), RUN:INDEX or a step id.")
]


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def runs(
    context: typer.Context,
    limit: Limit = 20,
    sort: Annotated[
        Literal["started", "time", "cost", "tokens", "steps", "calls", "errors"],
        typer.Option(help="started, time, cost, tokens, steps, calls or errors; the highest first.", metavar="KEY"),
    ] = "started",
    reverse: Annotated[bool, typer.Option("--reverse", help="The lowest or oldest first.")] = False,
) -> None:
    """List runs, newest first."""
    from agent_debugger.cli.reading.runs import run_runs

    run_runs(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common)
def show(
    ctx: typer.Context,
    target: Target = "latest",
    context: Annotated[
        bool, typer.Option("--context", "-c", help="What the model call saw, and what changed. For a run, its last.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="With --context: unfold old messages and tools.")] = False,
    plumbing: Plumbing = False,
) -> None:
    """Show a run with its suspects and steps, one step in full, or a model call's context."""
    from agent_debugger.cli.reading.show import run_show

    run_show(ctx.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def tail(
    context: typer.Context,
    run: Annotated[str | None, typer.Argument(metavar="RUN", help="Follow this run's steps until it ends.")] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, max=200, help="Earlier runs to start with.", metavar="N")
    ] = 5,
    plumbing: Plumbing = False,
) -> None:
    """Follow runs as they start and end, or one run's steps."""
    from agent_debugger.cli.reading.tail import run_tail

    run_tail(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common)
def replay(
    context: typer.Context,
    target: Target = "latest",
    speed: Annotated[
        float | None,
        typer.Option(min=0.01, max=10_000, help="2 is twice as fast.", metavar="N", show_default="1; a pipe: no wait"),
    ] = None,
    breakpoints: Annotated[
        list[str] | None,
        typer.Option(
            "--break",
            "-b",
            help="Stop at: error, an index, a step's name, type=llm_call or text=WORDS. Repeatable.",
            metavar="WHERE",
        ),
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Start paused, and go on by key.")] = False,
    plumbing: Plumbing = False,
) -> None:
    """Play a run step by step, from its start or from a step."""
    from agent_debugger.cli.reading.replay import run_replay

    run_replay(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common)
def diff(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help="A run. Alone, it is set against the nearest that passed.")],
    b: Annotated[str | None, typer.Argument(metavar="B", help="The run to compare with it.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Also equal steps, and every change in whole.")] = False,
) -> None:
    """Show where one run left the path of another."""
    from agent_debugger.cli.reading.diff import run_diff

    run_diff(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common, filters)
def search(
    context: typer.Context,
    words: Annotated[
        list[str], typer.Argument(metavar="WORDS...", help="All must occur: word, '\"a phrase\"', 'pre*'.")
    ],
    type: Annotated[
        Literal["llm_call", "tool_call", "tool_result", "sub_agent", "event"] | None,
        typer.Option("--type", help="Only llm_call, tool_call, tool_result, sub_agent or event.", metavar="TYPE"),
    ] = None,
    limit: Limit = 20,
) -> None:
    """Search everything that was recorded."""
    from agent_debugger.cli.reading.search import run_search

    run_search(context.params)


@app.command(rich_help_panel=PANEL)
@taking(common)
def suspects(context: typer.Context, run: RunReference = "latest", limit: Limit = 20) -> None:
    """Rank the steps of a run that are worth a look first. These are heuristics."""
    from agent_debugger.cli.reading.suspects import run_suspects

    run_suspects(context.params)
