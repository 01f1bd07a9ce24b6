"""Importing a file."""

from functools import partial

from fastapi import Request, Response

from agent_debugger.api.answers import answer
from agent_debugger.api.dependencies import TheBackend, TheUploads, TheVisit
from agent_debugger.api.router import Router
from agent_debugger.api.visits import needs
from agent_debugger.ingest.density import TooManyObjects
from agent_debugger.ingest.files.importer import (
    MAX_UPLOAD_UNPACKED_BYTES,
    import_file,
    refuse_annotations,
    restore_annotations,
)
from agent_debugger.ingest.files.reader import Imported
from agent_debugger.ingest.limits import MAX_REQUEST_BYTES
from agent_debugger.model.errors import TooLarge, UnsupportedMedia

router = Router(prefix="/api", tags=["Ingest"])

_ANY_FILE = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}


@router.post("/import", response_model=Imported, openapi_extra=_ANY_FILE)
@needs("ingest", "import", "runs")
async def import_upload(request: Request, backend: TheBackend, uploads: TheUploads, visit: TheVisit) -> Response:
    """The format is told from the bytes. A part that cannot be read is named in `problems`, and costs only itself."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise UnsupportedMedia("Send the file's bytes as the body, not as a form: curl --data-binary @FILE.")

    def work(content: bytes) -> Imported:
        restore = partial(restore_annotations, backend.store, redaction=backend.redaction)
        annotate = restore if visit.caller.may("edit") else refuse_annotations
        imported = import_file(content, MAX_UPLOAD_UNPACKED_BYTES, backend.otlp.record_imported, annotate)
        backend.tally.received("import", spans=imported.spans)
        if imported.problems:
            backend.tally.dropped("import", str(imported.problems[0]), imported.problem_count)
        imported.run_ids = backend.recordings.existing(imported.run_ids)
        visit.concerns(imported.run_ids)
        return imported

    try:
        return answer(await uploads.process(request, work, is_large=True))
    except TooManyObjects:
        raise
    except TooLarge as refusal:
        refusal.__traceback__ = None  # Frees what was unpacked.
        limits = f"{MAX_REQUEST_BYTES >> 20} MiB, or {MAX_UPLOAD_UNPACKED_BYTES >> 20} MiB once unpacked"
        raise TooLarge(f"An upload may have {limits}. Import larger files with `agent-debugger import FILE`.") from None
