"""The commands that fork a run, test blame, and look after forks."""

from typing import Annotated

import typer

from agent_debugger.cli.commands import trials
from agent_debugger.cli.commands.options import AsJson, DataDir, Host, Port, RunReference
from agent_debugger.cli.commands.trials import EDITS, LIMITS, flag

app = typer.Typer()
forks = typer.Typer(help="List a run's forks and blames; show, answer, cancel or delete one.", no_args_is_help=True)
app.add_typer(forks, name="forks")

ForkId = Annotated[str, typer.Argument(metavar="FORK", help="The fork's id.")]
Several = list[str] | None


@app.command()
def fork(
    context: typer.Context,
    target: Annotated[
        str,
        typer.Argument(metavar="RUN_OR_STEP", help="A run (its id, a start of it, or latest), RUN:INDEX or a step id."),
    ],
    system: Annotated[str | None, flag(EDITS, "Replace the system prompt.", "TEXT")] = None,
    append_system: Annotated[str | None, flag(EDITS, "Add a paragraph to the system prompt.", "TEXT")] = None,
    message: Annotated[Several, flag(EDITS, "Replace a message's text. --dry-run lists them.", "INDEX=TEXT")] = None,
    insert_message: Annotated[Several, flag(EDITS, "Put a user's message before this one.", "INDEX=TEXT")] = None,
    remove_message: Annotated[list[int] | None, flag(EDITS, "Take a message out.", "INDEX")] = None,
    tool_result: Annotated[Several, flag(EDITS, "What a tool, or a call by its id, gives.", "TOOL=TEXT")] = None,
    tool_error: Annotated[Several, flag(EDITS, "Make it fail with this error.", "TOOL=TEXT")] = None,
    model: Annotated[str | None, flag(EDITS, "Ask another model.", "NAME")] = None,
    temperature: Annotated[float | None, flag(EDITS, "From 0 to 2.", "NUMBER")] = None,
    setting: Annotated[Several, flag(EDITS, "Such as max_tokens=500. null takes it out.", "NAME=VALUE")] = None,
    tools: Annotated[str | None, flag(EDITS, "Replace the tools' definitions.", "JSON")] = None,
    force_tool: Annotated[str | None, flag(EDITS, "Make the model call this tool.", "NAME")] = None,
    force_arguments: Annotated[str | None, flag(EDITS, "And with these arguments.", "JSON")] = None,
    alternative: Annotated[int | None, flag(EDITS, "Force an alternative that the call declared.", "INDEX")] = None,
    expect_tool: trials.ExpectTool = None,
    expect_arguments: trials.ExpectArguments = None,
    expect_no_tool: trials.ExpectNoTool = None,
    expect_no_error: trials.ExpectNoError = False,
    expect_text: trials.ExpectText = None,
    expect_no_text: trials.ExpectNoText = None,
    samples: Annotated[int | None, flag(LIMITS, "How many times.", "N", "--samples", "-n", show_default="1")] = None,
    control: Annotated[
        bool | None,
        flag(LIMITS, "Run as many unedited controls.", show_default="with an edit, a check and several samples"),
    ] = None,
    max_steps: trials.MaxSteps = None,
    max_cost: trials.MaxCost = None,
    concurrency: trials.Concurrency = None,
    timeout: trials.Timeout = None,
    model_for_all: trials.ModelForAll = None,
    results_from: trials.ResultsFrom = None,
    no_webhook: trials.NoWebhook = False,
    replay_user: trials.ReplayUser = False,
    body: trials.Body = None,
    encoding: trials.Encoding = None,
    dry_run: trials.DryRun = False,
    yes: trials.Yes = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Run again from a model call, with edits, and compare with what happened.

    Any TEXT or JSON may be @FILE. A flag with INDEX, TOOL or NAME=VALUE may be repeated.
    """
    from agent_debugger.cli.whatif.starting import run_fork

    raise typer.Exit(run_fork(context.params))


@app.command()
def blame(
    context: typer.Context,
    failing: Annotated[str, typer.Argument(help="The run that failed, or RUN:INDEX to name the call to test.")],
    passing: Annotated[str | None, typer.Argument(help="A run that passed.", show_default="the nearest")] = None,
    expect_tool: trials.ExpectTool = None,
    expect_arguments: trials.ExpectArguments = None,
    expect_no_tool: trials.ExpectNoTool = None,
    expect_no_error: trials.ExpectNoError = False,
    expect_text: trials.ExpectText = None,
    expect_no_text: trials.ExpectNoText = None,
    samples: Annotated[
        int | None, flag(LIMITS, "For each difference.", "N", "--samples", "-n", show_default="20")
    ] = None,
    max_differences: Annotated[int | None, flag(LIMITS, "How many to test.", "N", show_default="12")] = None,
    max_steps: trials.MaxSteps = None,
    max_cost: trials.MaxCost = None,
    concurrency: trials.Concurrency = None,
    timeout: trials.Timeout = None,
    model_for_all: trials.ModelForAll = None,
    results_from: trials.ResultsFrom = None,
    no_webhook: trials.NoWebhook = False,
    replay_user: trials.ReplayUser = False,
    body: trials.Body = None,
    encoding: trials.Encoding = None,
    dry_run: trials.DryRun = False,
    yes: trials.Yes = False,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Swap a passing run's differences into a failing one, one at a time, and rank them by their effect.

    With no check, a sample passes if the model does what it did in the passing run. Any TEXT or JSON may be @FILE.
    """
    from agent_debugger.cli.whatif.starting import run_blame

    raise typer.Exit(run_blame(context.params))


@forks.command(name="list")
def list_forks(
    context: typer.Context,
    run: RunReference,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """List a run's forks and blames, newest first."""
    from agent_debugger.cli.whatif.tending import run_list

    run_list(context.params)


@forks.command()
def show(
    context: typer.Context,
    fork_id: ForkId,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Show how a fork stands, or how it ended."""
    from agent_debugger.cli.whatif.tending import run_show

    run_show(context.params)


@forks.command()
def answer(
    context: typer.Context,
    fork_id: ForkId,
    result: Annotated[str | None, typer.Option(help="What the tool gives, or @FILE.", metavar="TEXT")] = None,
    error: Annotated[str | None, typer.Option(help="Or the error that it fails with.", metavar="TEXT")] = None,
    call: Annotated[str | None, typer.Option(help="Which call, if several are pending.", metavar="ID")] = None,
    encoding: trials.Encoding = None,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Give the tool result that a fork waits for, and follow it to its end."""
    from agent_debugger.cli.whatif.tending import run_answer

    raise typer.Exit(run_answer(context.params))


@forks.command()
def cancel(
    context: typer.Context,
    fork_id: ForkId,
    as_json: AsJson = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Stop a fork. What it has recorded stays."""
    from agent_debugger.cli.whatif.tending import run_cancel

    run_cancel(context.params)


@forks.command()
def delete(
    context: typer.Context,
    fork_id: ForkId,
    yes: trials.Yes = False,
    host: Host = None,
    port: Port = None,
    data_dir: DataDir = None,
) -> None:
    """Delete a fork and its runs. The run that was forked stays."""
    from agent_debugger.cli.whatif.tending import run_delete

    raise typer.Exit(run_delete(context.params))
