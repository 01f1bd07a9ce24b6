"""What a check says."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from agent_debugger.access.secrecy import without_secrets
from agent_debugger.model.errors import CannotStart, Refusal


@dataclass
class Finding:
    """Unless it is `ok`, the message also says what to do."""

    check: str
    status: Literal["ok", "skipped", "warning", "failed"]
    message: str

    def __post_init__(self) -> None:
        self.message = without_secrets(self.message)


Findings = Iterator[Finding]


def guarded(check: str, findings: Iterable[Finding]) -> Findings:
    """A check that cannot go on has failed, and the others still run."""
    try:
        yield from findings
    except (CannotStart, Refusal) as error:
        yield Finding(check, "failed", str(error))
    except OSError as error:
        yield Finding(check, "failed", f"Cannot use {error.filename or 'a file'}: {error.strerror}. Check permissions.")
