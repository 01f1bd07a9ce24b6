"""The commands for named tokens and the audit trail."""

from typing import Annotated

import typer

from agent_debugger.cli.commands.shared import Limit, common, taking
from agent_debugger.model.access import Role
from agent_debugger.model.audit import Action

app = typer.Typer()
tokens = typer.Typer(help="List, create or revoke named tokens.")
app.add_typer(tokens, name="tokens")


@tokens.callback(invoke_without_command=True)
@taking(common)
def list_unless_told(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        from agent_debugger.cli.operations.team import run_list

        run_list(context.params)
    elif any(context.params.values()):
        raise typer.BadParameter(f"Put the flags after `{context.invoked_subcommand}`.")


@tokens.command(name="list")
@taking(common)
def list_tokens(context: typer.Context) -> None:
    """List the tokens, newest first."""
    from agent_debugger.cli.operations.team import run_list

    run_list(context.params)


@tokens.command()
@taking(common)
def create(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Who will use it. The audit trail shows this.")],
    role: Annotated[Role, typer.Option(help="ingest writes runs; viewer reads; editor also annotates and forks.")],
    days: Annotated[float | None, typer.Option("--expires-in-days", metavar="N", show_default="never")] = None,
) -> None:
    """Make a token, and print it this once."""
    from agent_debugger.cli.operations.team import run_create

    run_create(context.params)


@tokens.command()
@taking(common)
def revoke(
    context: typer.Context, which: Annotated[str, typer.Argument(metavar="TOKEN", help="Its id, or its name.")]
) -> None:
    """End a token, with its sign-ins and open streams."""
    from agent_debugger.cli.operations.team import run_revoke

    run_revoke(context.params)


@app.command()
@taking(common)
def audit(
    context: typer.Context,
    actor: Annotated[str | None, typer.Option(help="By the token of this name.", metavar="NAME")] = None,
    action: Annotated[Action | None, typer.Option(help="Of this kind.")] = None,
    query: Annotated[str | None, typer.Option("--query", "-q", help="Part of the target or detail.")] = None,
    refused: Annotated[bool | None, typer.Option("--refused/--allowed", help="What was turned away, or not.")] = None,
    since: Annotated[str | None, typer.Option(help="2h, 7d or 2026-03-01T09:00.", metavar="WHEN")] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN")] = None,
    limit: Limit = 50,
) -> None:
    """Show who viewed, searched, exported, forked, changed or deleted what, newest first."""
    from agent_debugger.cli.operations.team import run_audit

    run_audit(context.params)
