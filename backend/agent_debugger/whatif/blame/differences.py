"""What the passing run's model was given that the failing run's was not, each as an edit of the failing call."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from agent_debugger.debug.diff.setup import tool_definition
from agent_debugger.debug.request.settings import chat_settings
from agent_debugger.index.gist import cut
from agent_debugger.model.fork_requests import Edits, ToolResultEdit
from agent_debugger.model.json_values import as_text, dumps, loads
from agent_debugger.model.messages import ToolDefinition
from agent_debugger.whatif.blame.in_messages import call_in_short, message_differences
from agent_debugger.whatif.blame.in_prompts import prompt_differences
from agent_debugger.whatif.forks.plan import Variant
from agent_debugger.whatif.recording.parts import Call, Recording, Result
from agent_debugger.whatif.sameness import CallKey, call_key, normal, result_key

_SHOWN_LENGTH = 2000


def differences(mine: Call, theirs: Call, later: tuple[Recording, Recording] | None) -> list[Variant]:
    """The likelier causes first. With the two recordings, also the results that the same later calls got."""
    found = chain(
        prompt_differences(mine.context, theirs.context),
        _in_model(mine, theirs),
        _in_settings(mine, theirs),
        _in_tools(mine, theirs),
        _in_later_results(mine, theirs, *later) if later else (),
        message_differences(mine.context, theirs.context),
    )
    variants = list(found)
    for each in variants:
        each.failing, each.passing = (side and cut(side, _SHOWN_LENGTH) for side in (each.failing, each.passing))
    return variants


def _in_model(mine: Call, theirs: Call) -> Iterator[Variant]:
    if mine.model and theirs.model and mine.model.rpartition("/")[2] != theirs.model.rpartition("/")[2]:
        yield Variant(Edits(model=theirs.model), "the model", mine.model, theirs.model)


def _in_settings(mine: Call, theirs: Call) -> Iterator[Variant]:
    old, new = chat_settings(mine.settings)[0], chat_settings(theirs.settings)[0]
    for name in old | new:
        if normal(old.get(name)) != normal(new.get(name)):
            sides = (_shown(side.get(name)) for side in (old, new))
            yield Variant(Edits(settings={name: new.get(name)}), f"the setting {name}", *sides)


def _in_tools(mine: Call, theirs: Call) -> Iterator[Variant]:
    """Only of definitions that both recorded."""
    if mine.tools is not mine.recorded_tools or theirs.tools is not theirs.recorded_tools:
        return
    old, new = ({tool.name: tool for tool in call.tools} for call in (mine, theirs))
    for name in old | new:
        sides = [tool_definition(side[name]) if name in side else None for side in (old, new)]
        if sides[0] != sides[1]:
            swapped: dict[str, ToolDefinition | None] = {**old, name: new.get(name)}
            tools = loads(dumps(list(filter(None, swapped.values()))))
            yield Variant(Edits(tools=tools), f"the definition of the tool {name}", *map(_shown, sides))


def _in_later_results(mine: Call, theirs: Call, failing: Recording, passing: Recording) -> Iterator[Variant]:
    good = _first_results(passing, theirs)
    for key, bad in _first_results(failing, mine).items():
        if key in good and bad.steps and result_key(bad.content) != result_key(good[key].content):
            edit = ToolResultEdit(step_id=bad.steps[0].step.id, result=good[key].content, error=good[key].error)
            label = f"the later result of {call_in_short(bad.name, bad.arguments)}"
            yield Variant(Edits(tool_results=[edit]), label, _shown(bad.content), _shown(good[key].content))


def _first_results(recording: Recording, since: Call) -> dict[CallKey, Result]:
    later = [each for each in recording.results if each.index >= since.step.index]
    return {call_key(each.name, each.arguments): each for each in reversed(later)}


def _shown(value: Any) -> str | None:
    return None if value is None else as_text(value)
