"""Differences in the system prompt, a sentence or a passage at a time."""

import re
from collections.abc import Iterator

from agent_debugger.debug.alignment import common_runs
from agent_debugger.index.gist import one_line
from agent_debugger.model.fork_requests import Edits
from agent_debugger.model.messages import Message
from agent_debugger.whatif.forks.edits.messages import instruction_count
from agent_debugger.whatif.forks.plan import Variant

# With more places than this, it is another prompt, and is swapped whole.
_MOST_PLACES = 8
_SENTENCE_START = re.compile(r"(?<=\n)(?=[^\n])|(?<=[.!?] )(?=\S)|(?<=[。！？])(?=\S)")


def prompt_differences(mine: list[Message], theirs: list[Message]) -> Iterator[Variant]:
    bad, good = _prompt(mine), _prompt(theirs)
    old, new = (_SENTENCE_START.split(prompt) if prompt else [] for prompt in (bad, good))
    places = list(_places(old, new))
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


def _places(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    """Neighbouring sentences that were each reworded are places of their own."""
    for left, right, equal in common_runs([each.strip() for each in old], [each.strip() for each in new]):
        if equal:
            continue
        if len(left) == len(right):
            yield from ((range(i, i + 1), range(j, j + 1)) for i, j in zip(left, right, strict=True))
        else:
            yield left, right


def _joined(*pieces: str) -> str:
    """A prompt's last sentence has no space after it, which it needs anywhere else."""
    spaced = (piece if piece[-1].isspace() else piece + " " for piece in pieces if piece)
    return "".join(spaced).strip()
