"""Whether a run has ended, and how."""

from dataclasses import dataclass

from agent_debugger.dialects.values import text
from agent_debugger.index.facts import MAX_ERROR, Facts
from agent_debugger.index.gist import cut
from agent_debugger.index.layout import Layout
from agent_debugger.index.notes import Notes
from agent_debugger.model.native import RunFailure, RunHalt
from agent_debugger.model.runs import RunStatus
from agent_debugger.model.steps import UNEXPLAINED_FAILURE


@dataclass(slots=True)
class Ending:
    status: RunStatus
    error: str | None = None


def ending_of(layout: Layout, notes: Notes) -> Ending:
    if isinstance(notes.ending, RunFailure):
        return Ending("failed", cut(text(notes.ending.error) or UNEXPLAINED_FAILURE, MAX_ERROR))
    if isinstance(notes.ending, RunHalt):
        return Ending(notes.ending.status)
    if notes.ending:
        return Ending("completed")
    root = root_of(layout)
    if notes.start or root is None:
        return Ending("running")

    # Of several agents under one root, the last has the last word: the earlier ones may have been retried.
    deciding = [max(layout.leads, key=lambda lead: (lead.pending, lead.end))] if layout.leads else []
    deciding.append(layout.spans[root.id])
    if any(span.pending for span in deciding):
        return Ending("running")
    if any(span.interrupted for span in deciding):
        return Ending("paused")
    error = next((span.error for span in deciding if span.error), None)
    if error:
        return Ending("failed", error)
    return Ending("paused" if _ends_on_an_interrupt(layout) else "completed")


def _ends_on_an_interrupt(layout: Layout) -> bool:
    """A graph catches its node's interrupt and returns as usual. If a call followed, it was resumed."""
    interrupted_at = max((span.end for span in layout.spans.values() if span.interrupted), default=None)
    return interrupted_at is not None and not any(call.facts.start > interrupted_at for call in layout.real.values())


def root_of(layout: Layout) -> Facts | None:
    """The span whose end is the run's: the true root, else one that holds all others and needs no parent here."""
    tops = [top for top in layout.tree.tops if not top.from_logs and not top.native]
    if roots := [top for top in tops if top.parent_id is None]:
        return max(roots, key=lambda root: (root.end, root.id))
    if len(tops) != 1:
        return None
    (top,) = tops
    is_whole = not top.node and (top.kind == "agent" or (top.kind == "workflow" and bool(layout.real)))
    return top if is_whole or top.serves_remote_parent else None
