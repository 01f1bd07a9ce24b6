"""Which `tool_call` each `tool_result` answers, where an agent records the two apart."""

from agent_debugger.debug.story import Scene, Story


class Pairs:
    """A result answers its parent, else the oldest open call of its name, else the oldest open call."""

    def __init__(self, story: Story) -> None:
        # By the id of the other half.
        self.call_of: dict[str, Scene] = {}
        self.result_of: dict[str, Scene] = {}
        self._open: dict[str, Scene] = {}
        self._open_by_name: dict[str, dict[str, Scene]] = {}
        for scene in story.scenes:
            step = scene.step
            if step.type == "tool_call" and scene.output is None:
                self._open[step.id] = self._open_by_name.setdefault(step.name, {})[step.id] = scene
            elif step.type == "tool_result" and (call := self._take_call(scene, story)):
                self.call_of[step.id], self.result_of[call.step.id] = call, scene

    def asker_of(self, scene: Scene) -> str | None:
        """The model call that waits for this step's result. A call whose result is recorded apart has none."""
        if scene.step.id in self.result_of:
            return None
        return self.call_of.get(scene.step.id, scene).row.sources.asked_by

    def _take_call(self, result: Scene, story: Story) -> Scene | None:
        call = story.by_id.get(result.step.parent_id or "")
        if call is None or call.step.type != "tool_call":
            candidates = self._open_by_name.get(result.step.name) or self._open
            call = next(iter(candidates.values()), None)
        if call and self._open.pop(call.step.id, None):
            del self._open_by_name[call.step.name][call.step.id]
        return call
