"""Differences in the system prompt, a sentence or a passage at a time."""

import re
from collections.abc import Iterator

from agent_debugger.debug.alignment import common_runs
from agent_debugger.index.gist import one_line
from agent_debugger.model.fork_requests import Edits
from agent_debugger.model.messages import Message
from agent_debugger.whatif.forks.edits.messages import instruction_count
from agent_debugger.whatif.forks.plan import Variant

# With more sentences than this, whole passages are swapped. With more passages, it is another prompt.
_MOST_PLACES = 10
_SENTENCE_START = re.compile(r"(?<=\n)(?=[^\n])|(?<=[.!?] )(?=\S)|(?<=[。！？])(?=\S)")

# Sentences of the failing prompt, and those of the passing one that stand there.
Place = tuple[range, range]


def prompt_differences(mine: list[Message], theirs: list[Message]) -> Iterator[Variant]:
    bad, good = _prompt(mine), _prompt(theirs)
    old, new = (_SENTENCE_START.split(prompt) if prompt else [] for prompt in (bad, good))
    passages = _passages(old, new)
    places = [sentence for passage in passages for sentence in _sentences(*passage)]
    if len(places) > _MOST_PLACES:
        places = passages
    if len(places) > _MOST_PLACES:
        yield Variant(Edits(system=good), "the system prompt", bad, good)
        return
    for left, right in places:
        removed, added = "".join(old[left.start : left.stop]), "".join(new[right.start : right.stop])
        prompt = _joined("".join(old[: left.start]), added, "".join(old[left.stop :]))
        label = f"the system prompt {'with' if added else 'without'} “{one_line(added or removed, 80)}”"
        yield Variant(Edits(system=prompt), label, removed.strip() or None, added.strip() or None)


def _prompt(context: list[Message]) -> str:
    return "\n\n".join(message.text for message in context[: instruction_count(context)])


def _passages(old: list[str], new: list[str]) -> list[Place]:
    runs = common_runs([each.strip() for each in old], [each.strip() for each in new])
    return [(left, right) for left, right, equal in runs if not equal]


def _sentences(left: range, right: range) -> list[Place]:
    """Neighbours that were each added, removed or reworded are places of their own."""
    if not left:
        return [(left, range(j, j + 1)) for j in right]
    if not right:
        return [(range(i, i + 1), right) for i in left]
    if len(left) == len(right):
        return [(range(i, i + 1), range(j, j + 1)) for i, j in zip(left, right, strict=True)]
    return [(left, right)]


def _joined(*pieces: str) -> str:
    """A prompt's last sentence has no space after it, which it needs anywhere else."""
    spaced = (piece if piece[-1].isspace() else piece + " " for piece in pieces if piece)
    return "".join(spaced).strip()
