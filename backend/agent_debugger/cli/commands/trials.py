"""The flags that `fork` and `blame` share."""

from typing import Annotated, Any

import typer


def flag(panel: str, help: str, metavar: str | None = None, *names: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, **options)


EDITS, CHECK, LIMITS = "Edits", "Check: a sample passes if all of these hold", "Samples and caps"

ExpectTool = Annotated[str | None, flag(CHECK, "It calls this tool.", "NAME")]
ExpectArguments = Annotated[str | None, flag(CHECK, "It calls that tool with at least these arguments.", "JSON")]
ExpectNoTool = Annotated[str | None, flag(CHECK, "It never calls this tool.", "NAME")]
ExpectNoError = Annotated[bool, flag(CHECK, "No tool fails.", None, "--expect-no-error")]
ExpectText = Annotated[str | None, flag(CHECK, "An answer has this text, in any case.", "TEXT")]
ExpectNoText = Annotated[str | None, flag(CHECK, "No answer has this text.", "TEXT")]

MaxSteps = Annotated[int | None, flag(LIMITS, "Model calls of one sample.", "N", show_default="25")]
MaxCost = Annotated[float | None, flag(LIMITS, "Of all samples together.", "USD", show_default="5")]
Concurrency = Annotated[int | None, flag(LIMITS, "Samples at a time.", "N", show_default="4")]
Timeout = Annotated[float | None, flag(LIMITS, "For one model call.", "SECONDS", show_default="120")]
ModelForAll = Annotated[str | None, flag(LIMITS, "In place of the recorded model, for controls too.", "NAME")]
ResultsFrom = Annotated[list[str] | None, flag(LIMITS, "Use this run's tool results too. Repeatable.", "RUN")]
NoWebhook = Annotated[bool, flag(LIMITS, "Send no tool call to the tool webhook.", None, "--no-webhook")]
ReplayUser = Annotated[
    bool, flag(LIMITS, "Give the user's later messages, whatever the answers.", None, "--replay-user")
]

Body = Annotated[str | None, typer.Option(help="The request's body, for all else. Flags win.", metavar="JSON")]
Encoding = Annotated[str | None, typer.Option(help="Of an @FILE that is not Unicode, such as cp1252.", metavar="NAME")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only estimate. Nothing is sent to the model.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
