"""Makes things to erase, and looks for what is left of them."""

import tantivy

from agent_debugger.model.annotations import NewAnnotation
from agent_debugger.model.ids import NO_RUN
from agent_debugger.model.runs import RunFilter
from tests.server import eventually
from tests.traces import agent, log, span

STEP = {"type": "event", "name": "work"}


def traced(debugger, user=None, session=None, has_agent=True):
    return debugger.send(span(1, (agent() if has_agent else {}) | {"user.id": user, "session.id": session}))


def annotated(debugger, word, **run):
    """A run with the word in a step, a note and a narration."""
    run_id = debugger.record(STEP | {"output": word}, name=word, **run)
    debugger.backend.review.add(NewAnnotation(run_id=run_id, text=word))
    debugger.store.narrations.put(run_id, {"key": word})
    return run_id


def send_loose(debugger, *records):
    """Each is a log's body and attributes. They have no trace."""
    logs = [log(0, attributes.get("event.name", "note"), body, attributes) for body, attributes in records]
    debugger.receive("logs", {"resourceLogs": [{"scopeLogs": [{"logRecords": logs}]}]})


def recorded(debugger):
    """The runs in the record, once it is sure that the lists have no others."""
    run_ids = debugger.store.journal.sizes().keys() - {NO_RUN}
    assert set(debugger.store.runs.ids(RunFilter(all=True))) <= run_ids
    return run_ids


def purge(debugger):
    debugger.backend.purge.start()
    eventually(lambda: not debugger.backend.purge.state().running)
    return debugger.backend.purge.state()


def places_of(directory, word):
    """Where the word is on disk. Tantivy packs its words, so its dictionaries are asked, deleted documents and all."""
    places = {file.relative_to(directory).parts[0] for file in files_holding(directory, word.encode())}
    if tantivy.Index.open(str(directory / "search")).searcher().doc_freq("text", word):
        places.add("search")
    return {place.removesuffix("-wal").removesuffix(".wal") for place in places}


def files_holding(directory, content):
    return [file for file in directory.rglob("*") if file.is_file() and content in file.read_bytes()]
