"""What a step read and wrote, beside its input and output."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from agent_debugger.debug.story import Scene
from agent_debugger.dialects.values import first, mapping, sequence
from agent_debugger.index.gist import one_line
from agent_debugger.model.causes import Access

MAX_ACCESSES = 200


def reads_of(scene: Scene) -> list[Access]:
    return _distinct(_reads(scene))


def writes_of(scene: Scene) -> list[Access]:
    return _distinct(_writes(scene))


def _reads(scene: Scene) -> Iterator[Access]:
    yield from (Access("entity", entity_id) for entity_id in scene.decision.get("reads", ()))
    if scene.memory and scene.memory.verb == "search":
        yield from _records(scene)
    for document in sequence(scene.output) if scene.is_retrieval else ():
        yield Access("document", one_line(first(mapping(document), "id", "title", "content") or document))
    roles = Counter(message.role for message in scene.received if not (scene.continues and message.role == "assistant"))
    for role, count in roles.items():
        yield Access("message", f"{count} new {role} {'message' if count == 1 else 'messages'}")


def _writes(scene: Scene) -> Iterator[Access]:
    decision = scene.decision
    yield from (Access("entity", one_line(each["id"], 4096)) for each in decision.get("changes", ()) if "id" in each)
    if "state" in decision:
        yield Access("state", "the whole state")
    if "state_patch" in decision:
        yield from (Access("state", key) for key in mapping(decision["state_patch"]) or ["the whole state"])
    if scene.memory and scene.memory.verb != "search":
        yield from _records(scene)


def _records(scene: Scene) -> Iterator[Access]:
    assert scene.memory
    names = [record_id or one_line(content) for record_id, content in scene.memory.records]
    return (Access("memory", name) for name in names or [scene.memory.store or "the whole store"])


def _distinct(accesses: Iterator[Access]) -> list[Access]:
    return list(islice(dict.fromkeys(accesses), MAX_ACCESSES))
