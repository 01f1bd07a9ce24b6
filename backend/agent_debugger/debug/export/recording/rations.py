"""Keeps the work of a recording in proportion to its runs.

A step's context, state and lineage each go over all that came before, so having them at every step costs the square.
"""

from agent_debugger.debug.story import Scene, Story

FAVOURED_STEPS = 25

# The cause of a failure is mostly in the steps just before it.
_LEAD_UP = 3


class Ration:
    """Starts with a stock, to which each step adds. While it is used up, only the favoured steps get their view."""

    def __init__(self, stories: list[Story], stock: int, per_step: int, per_byte: int = 0) -> None:
        shown = [scene.step for story in stories for scene in story.scenes if not scene.step.plumbing]
        failed = [position for position, step in enumerate(shown) if step.status == "error"]
        troubled = [
            each for position in failed[-FAVOURED_STEPS:] for each in shown[max(position - _LEAD_UP, 0) : position + 1]
        ]
        self._favoured = {step.id for step in troubled + shown[-FAVOURED_STEPS:]}
        self._left, self._per_step, self._per_byte = stock, per_step, per_byte
        self.refused = 0

    def allows(self, scene: Scene) -> bool:
        self._left += self._per_step + self._per_byte * scene.step.size_bytes
        is_allowed = self._left > 0 or scene.step.id in self._favoured
        self.refused += not is_allowed
        return is_allowed

    def spend(self, work: int) -> None:
        self._left -= work
