"""The agent's memory, as far as its memory operations show it."""

from agent_debugger.debug.story import Scene
from agent_debugger.model.json_values import canonical
from agent_debugger.model.state import MemoryRecord

Records = dict[tuple[str | None, str | bytes], MemoryRecord]


def remember(records: Records, scene: Scene) -> None:
    """A record without an id is known by its content. A deletion that names no record empties the store."""
    operation = scene.memory
    if operation is None or scene.step.status != "ok":
        return
    if operation.verb == "delete" and (operation.on_store or not operation.records):
        for key in [key for key in records if key[0] == operation.store]:
            del records[key]
    for record_id, content in operation.records:
        key = operation.store, record_id or canonical(content)
        known, is_recalled = records.get(key), operation.verb == "search"
        if operation.verb == "delete":
            records.pop(key, None)
        elif not (is_recalled and known and content in (None, known.content)):
            records[key] = MemoryRecord(operation.store, record_id, content, scene.step.id, is_recalled)
