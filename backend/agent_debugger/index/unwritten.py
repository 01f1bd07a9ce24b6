"""Gathers rounds, since a write costs about as much for ten spans as for a thousand."""

from dataclasses import dataclass, field

from agent_debugger.index.live_runs import Changes
from agent_debugger.model.stats import Score
from agent_debugger.store.protocols import RunVersion


@dataclass
class Unwritten:
    """The `tickets` are done once this is written, and the rounds' changes to search are committed."""

    versions: dict[str, RunVersion | None] = field(default_factory=dict)
    scores: dict[str, list[Score]] = field(default_factory=dict)
    loose_chunk_ids: list[str | None] = field(default_factory=list)
    tickets: list[str] = field(default_factory=list)

    @property
    def has_removals(self) -> bool:
        """Nothing may be added then: a later version would hide the removal."""
        return any(version is None for version in self.versions.values())

    def add(self, changes: Changes) -> None:
        for run_id, later in changes.versions.items():
            earlier = self.versions.get(run_id)
            self.versions[run_id] = _joined(earlier, later) if earlier and later and not later.whole else later
            if later is None:
                self.scores.pop(run_id, None)
        self.scores |= changes.scores


def _joined(earlier: RunVersion, later: RunVersion) -> RunVersion:
    rows = {row.step.id: row for row in earlier.steps + later.steps}
    for step_id in later.removed_step_ids:
        rows.pop(step_id, None)
    removed = {*earlier.removed_step_ids, *later.removed_step_ids} - rows.keys()
    return RunVersion(later.run, list(rows.values()), list(removed), earlier.whole, later.traits)
