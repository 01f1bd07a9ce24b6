"""What a run or a session was for, and the prompts, models and tools that it used."""

import hashlib
import shlex
from typing import Any

from agent_debugger.debug.diff.setup import compared_settings, tool_definition
from agent_debugger.debug.story import Scene, Story
from agent_debugger.dialects.values import first, sequence, text
from agent_debugger.index.facts import prompt_hash
from agent_debugger.model.json_values import as_text, canonical
from agent_debugger.model.overview import ModelUse, Overview, PromptUse, ToolUse, Use
from agent_debugger.model.steps import Notice

MAX_PROMPTS = 100

_PURPOSE_KEYS = ("purpose", "goal", "description")


def overview_of(stories: list[Story]) -> Overview:
    tally = _Tally()
    for story in stories:
        for scene in story.scenes:
            tally.add(scene, story.agent_of(scene))
    purpose = _declared(stories, *_PURPOSE_KEYS)
    return Overview(
        purpose=purpose or next(filter(None, (story.run.request for story in stories)), None),
        purpose_declared=purpose is not None,
        command=_declared(stories, "command") or next(filter(None, map(_process_command, stories)), None),
        scenario=_declared(stories, "scenario"),
        fingerprint=tally.fingerprint(),
        agents=list(dict.fromkeys(filter(None, [*(story.run.agent for story in stories), *tally.agents]))),
        prompts=list(tally.prompts.values())[:MAX_PROMPTS],
        models=list(tally.models.values()),
        tools=list(tally.tools.values()),
        warnings=_warnings(stories, tally),
    )


class _Tally:
    def __init__(self) -> None:
        self.agents: dict[str | None, None] = {}
        self.prompts: dict[str, PromptUse] = {}
        self.models: dict[str, ModelUse] = {}
        self.tools: dict[str, ToolUse] = {}
        self._configuration: set[bytes] = set()
        self._last_tools: Any = None

    def add(self, scene: Scene, agent: str | None) -> None:
        step = scene.step
        self.agents[agent] = None
        if step.type == "tool_call":
            _count(self.tools.setdefault(step.name, ToolUse(name=step.name)), scene, agent)
        if step.type != "llm_call":
            return
        model = self.models.setdefault(step.name, ModelUse(name=step.name, settings=scene.settings))
        _count(model, scene, agent)
        if step.total_tokens is not None:
            model.total_tokens = (model.total_tokens or 0) + step.total_tokens
        if step.cost_usd is not None:
            model.cost_usd = round((model.cost_usd or 0) + step.cost_usd, 12)
        self._configuration.add(canonical([step.name, compared_settings(scene.settings)]))
        if scene.prompt:
            if scene.prompt not in self.prompts:
                self.prompts[scene.prompt] = PromptUse(fingerprint=prompt_hash(scene.prompt), text=scene.prompt)
            _count(self.prompts[scene.prompt], scene, agent)
        if scene.tools != self._last_tools:
            self._add_offered_tools(scene)

    def fingerprint(self) -> str | None:
        if not self.models:
            return None
        parts = self._configuration | {canonical(prompt.strip()) for prompt in self.prompts}
        return hashlib.sha256(b"\n".join(sorted(parts))).hexdigest()[:12]

    def _add_offered_tools(self, scene: Scene) -> None:
        self._last_tools = scene.tools
        for tool in scene.tools:
            use = self.tools.setdefault(tool.name, ToolUse(name=tool.name))
            use.offered, use.description = True, use.description or tool.description
            self._configuration.add(canonical({tool.name: tool_definition(tool)}))


def _count(use: Use, scene: Scene, agent: str | None) -> None:
    use.first_step_id = use.first_step_id or scene.step.id
    use.calls += 1
    use.errors += scene.step.status == "error"
    if agent and agent not in use.agents:
        use.agents.append(agent)


def _declared(stories: list[Story], *keys: str) -> str | None:
    return next(filter(None, (text(first(story.run.metadata, *keys)) for story in stories)), None)


def _process_command(story: Story) -> str | None:
    """From OpenTelemetry's conventions for a process."""
    arguments = map(as_text, sequence(story.resource.get("process.command_args")))
    return shlex.join(arguments) or text(first(story.resource, "process.command_line", "process.command"))


def _warnings(stories: list[Story], tally: _Tally) -> list[Notice]:
    warnings = []
    calls = [call for story in stories for call in story.calls]
    if blank := sum(not call.has_context for call in calls):
        message = f"{blank:,} of {len(calls):,} model calls have no recorded messages, so their prompts are not known."
        warnings.append(Notice("content_not_captured", message))
    if len(tally.prompts) > MAX_PROMPTS:
        message = (
            f"These are the first {MAX_PROMPTS} of {len(tally.prompts):,} system prompts; all are in the fingerprint."
        )
        warnings.append(Notice("prompts_cut", message))
    return warnings
