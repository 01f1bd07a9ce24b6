"""The redaction that is in force."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from agent_debugger.ingest.redaction.choices import rules_for
from agent_debugger.ingest.redaction.chunks import redacted_chunk
from agent_debugger.ingest.redaction.finder import Finder
from agent_debugger.ingest.redaction.records import redacted
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.store.protocols import Chunk

Record = TypeVar("Record")


class Chosen(Protocol):
    """The setting `redact`, each earlier value of it, and the key of the placeholders."""

    choices: list[str]
    earlier: list[list[str]]
    key: bytes


class Redaction:
    """While it is off, each method gives back what it was given."""

    def __init__(self, chosen: Callable[[], Chosen] | None = None) -> None:
        self._chosen = chosen

    @property
    def choices(self) -> Sequence[str]:
        return self._chosen().choices if self._chosen else ()

    def chunks(self, chunks: list[Chunk]) -> list[Chunk]:
        if not (redactor := self.redactor(self.choices)):
            return chunks
        return [redacted_chunk(redactor, chunk) for chunk in chunks]

    def record(self, record: Record) -> Record:
        return redacted(redactor, record) if (redactor := self.redactor(self.choices)) else record

    def text(self, text: str) -> str:
        return redactor.text(text) if (redactor := self.redactor(self.choices)) else text

    def forms_of(self, text: str) -> set[str]:
        """All that the id of a user or a session may have been stored as, now or under an earlier setting."""
        every = [self.choices, *self._chosen().earlier] if self._chosen else []
        return {text} | {redactor.text(text) for redactor in map(self.redactor, every) if redactor}

    def redactor(self, choices: Sequence[str]) -> Redactor | None:
        """Raises Invalid."""
        if not choices or not self._chosen:
            return None
        return Redactor(_finder_for(tuple(choices)), self._chosen().key)


@lru_cache(maxsize=4)
def _finder_for(choices: tuple[str, ...]) -> Finder:
    return Finder(rules_for(choices))
