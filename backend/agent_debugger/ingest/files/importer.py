"""Puts a file into the record."""

from collections.abc import Callable

from agent_debugger.ingest.files.reader import Batch, FileReader, Imported
from agent_debugger.ingest.redaction.policy import Redaction
from agent_debugger.model.annotations import Annotation
from agent_debugger.store.protocols import Store

# For a file that is uploaded. The command line reads files itself, and sends them in batches.
MAX_UPLOAD_UNPACKED_BYTES = 256 << 20
MAX_FILE_UNPACKED_BYTES = 4 << 30


def refuse_annotations(_: list[Annotation]) -> str:
    return "Its annotations were left out, since only an editor or admin token may write them. Import it with one."


def import_file(
    content: bytes,
    limit: int,
    record: Callable[[Batch], str],
    annotate: Callable[[list[Annotation]], str] = refuse_annotations,
) -> Imported:
    """`record` stores a batch and `annotate` an export's annotations. Each says what it refused, if anything."""
    reader = FileReader(content, limit)
    for batch in reader.batches():
        if refused := record(batch):
            reader.report(None, refused)
    if reader.annotations and (refused := annotate(reader.annotations)):
        reader.report(None, refused)
    return reader.result


def restore_annotations(store: Store, annotations: list[Annotation], redaction: Redaction | None = None) -> str:
    """One that is already there gives way only to a later edit. Says what was refused, if anything."""
    if redaction:
        annotations = list(map(redaction.record, annotations))
    runs = store.journal.span_counts({each.run_id for each in annotations if each.run_id})
    placed = [each for each in annotations if each.run_id is None or each.run_id in runs]
    others = store.annotations.get({each.reply_to for each in placed if each.reply_to})
    others |= {each.id: each for each in placed}
    kept = [each for each in placed if each.reply_to is None or _answers(each, others.get(each.reply_to))]
    store.annotations.put(kept)
    if left_out := len(annotations) - len(kept):
        return f"{left_out:,} of its annotations were left out, since their run or thread is not here."
    return ""


def _answers(reply: Annotation, first: Annotation | None) -> bool:
    if first is None or first.reply_to is not None:
        return False
    return (reply.run_id, reply.step_id, reply.session_id) == (first.run_id, first.step_id, first.session_id)
