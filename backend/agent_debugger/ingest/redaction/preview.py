"""What a value of `redact` would replace, in a text or in the latest runs. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from google.protobuf.message import DecodeError
from msgspec import Meta, Struct
from zstandard import ZstdError

from agent_debugger.ingest.redaction.chunks import redacted_chunk
from agent_debugger.ingest.redaction.redactor import Redactor
from agent_debugger.model.runs import RunFilter
from agent_debugger.store.protocols import Chunk, Store

MAX_TEXT_LENGTH = 100_000

_MOST_RUNS = 50
_MOST_BYTES = 8 << 20
_EXAMPLES = 5
_EXAMPLE_BYTES = 200


class PreviewRequest(Struct, forbid_unknown_fields=True):
    redact: list[str]
    text: Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)] | None = None


@dataclass(slots=True)
class FoundValue:
    value: str
    run_id: str | None


@dataclass(slots=True)
class Found:
    """`count` is of different values."""

    kind: str
    count: int
    examples: list[FoundValue]


@dataclass(slots=True)
class RedactionPreview:
    text: str | None
    runs: int
    found: list[Found]


def preview(store: Store, redactor: Redactor | None, text: str | None) -> RedactionPreview:
    if redactor is None:
        return RedactionPreview(text, 0, [])
    if text is not None:
        return RedactionPreview(redactor.text(text), 0, _by_kind(redactor, {}))
    runs = set()
    first_seen: dict[bytes, str] = {}
    for chunk in _latest_chunks(store):
        known = len(redactor.found)
        with suppress(ZstdError, DecodeError):  # The run has a warning that says so.
            redacted_chunk(redactor, chunk)
        first_seen |= dict.fromkeys(islice(redactor.found, known, None), chunk.run_id)
        runs.add(chunk.run_id)
    return RedactionPreview(None, len(runs), _by_kind(redactor, first_seen))


def _latest_chunks(store: Store) -> Iterator[Chunk]:
    size = 0
    for run in store.runs.page(RunFilter(all=True), _MOST_RUNS).runs:
        for chunk_id in store.journal.chunk_ids(run.id):
            for chunk in store.journal.chunks(run.id, [chunk_id]):
                yield chunk
                if (size := size + chunk.raw_size) > _MOST_BYTES:
                    return


def _by_kind(redactor: Redactor, first_seen: dict[bytes, str]) -> list[Found]:
    values = defaultdict(list)
    for value, kind in redactor.found.items():
        values[kind].append(value)

    def example(value: bytes) -> FoundValue:
        return FoundValue(value[:_EXAMPLE_BYTES].decode(errors="replace"), first_seen.get(value))

    return [Found(kind, len(each), list(map(example, each[:_EXAMPLES]))) for kind, each in values.items()]
