"""The state at a step's end or at a time, and how it differs from the step before."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice, takewhile

from agent_debugger.debug.diff.changes import changes_between
from agent_debugger.debug.pairs import Pairs
from agent_debugger.debug.recordings import Recordings
from agent_debugger.debug.state.world import Moment, World
from agent_debugger.debug.story import Scene, Story
from agent_debugger.index.facts import tool_calls
from agent_debugger.model.messages import Message, Part, ToolResponse
from agent_debugger.model.state import State, StateChanges
from agent_debugger.model.steps import Notice
from agent_debugger.model.times import to_ns

MAX_STATE_CHANGES = 200

_NO_CONVERSATION = Notice("content_not_captured", "The model calls so far have no recorded messages.")


def state_at_step(recordings: Recordings, stories: list[Story], step_id: str) -> State:
    """The step is in one of the stories; those before it carry over."""
    return next(states(recordings, stories, lambda scene: scene.step.id == step_id))


def state_at_time(recordings: Recordings, stories: list[Story], at: datetime | None) -> State:
    """As of the last step that had ended by then. Without a time, as of the end."""
    ended = [scene for _, scene in _by_ending(stories) if at is None or scene.row.settles // 1000 <= to_ns(at) // 1000]
    return state_at_step(recordings, stories, ended[-1].step.id) if ended else State()


def states(recordings: Recordings, stories: list[Story], is_wanted: Callable[[Scene], bool]) -> Iterator[State]:
    """Of the wanted steps, in the order in which they ended."""
    world, conversations = World(), _Conversations(recordings)
    previous: Scene | None = None
    has_calls = False
    for story, scene in _by_ending(stories):
        agent, has_calls = story.agent_of(scene), has_calls or scene.step.type == "llm_call"
        before = world.moment(agent) if is_wanted(scene) else None
        world.take(scene, agent, story.derived(Pairs))
        if before:
            state = _state(scene, before, world.moment(agent), conversations)
            state.changed.since_step_id = previous.step.id if previous else None
            state.warnings = [_NO_CONVERSATION] if has_calls and not state.conversation else []
            yield state
        if not scene.step.plumbing or scene.decision:
            previous = scene


def _by_ending(stories: list[Story]) -> list[tuple[Story, Scene]]:
    """The runs of a session may overlap, as a sub-agent's does with the run that started it."""
    scenes = [(story, scene) for story in stories for scene in story.by_ending]
    return sorted(scenes, key=lambda pair: pair[1].row.settles)


class _Conversations:
    def __init__(self, recordings: Recordings) -> None:
        self._payloads = lru_cache(maxsize=2)(recordings.payloads)

    def at(self, moment: Moment) -> list[Message]:
        """The latest call's context and reply, and the results that are waiting for the next call."""
        if moment.call is None:
            return []
        messages = self._payloads(moment.call.step.run_id).reading(moment.call.row).context() + moment.call.replies
        return messages + [Message("tool", [_response(moment.call, tool)]) for tool in moment.results]


def _response(asker: Scene, tool: Scene) -> Part:
    asked, step = tool.row.sources.asked_in, tool.step
    calls = tool_calls(asker.replies)
    meant = calls[asked.position : asked.position + 1] if asked else [call for call in calls if call.name == step.name]
    response = step.error if tool.result is None else tool.result
    return ToolResponse(meant[0].id if len(meant) == 1 else None, response, step.name, bool(step.error) or None)


def _state(scene: Scene, before: Moment, now: Moment, conversations: _Conversations) -> State:
    step, conversation = scene.step, conversations.at(now)
    changed = _changes(before, now)
    changed.messages_from = _first_new(conversations.at(before), conversation)
    return State(
        step_id=step.id,
        at=scene.ended_at,
        state=now.state,
        state_of=now.state_of,
        call_id=now.call.step.id if now.call else None,
        conversation=conversation,
        available_tools=now.call.tools if now.call else [],
        entities=list(now.entities.values()),
        links=list(now.links),
        memory=list(now.memory.values()),
        changed=changed,
    )


def _changes(before: Moment, now: Moment) -> StateChanges:
    old_tools, tools = ([tool.name for tool in each.call.tools] if each.call else [] for each in (before, now))
    old_state = {} if before.state is None and isinstance(now.state, dict) else before.state
    in_state = () if before.state is now.state else changes_between(old_state, now.state, "state")
    return StateChanges(
        state=list(islice(in_state, MAX_STATE_CHANGES)),
        tools_added=[name for name in tools if name not in old_tools],
        tools_removed=[name for name in old_tools if name not in tools],
        entities=[key for key in before.entities | now.entities if before.entities.get(key) != now.entities.get(key)],
        links_added=[link for link in now.links if link not in before.links],
        links_removed=[link for link in before.links if link not in now.links],
        memory_added=[record for key, record in now.memory.items() if before.memory.get(key) is not record],
        memory_removed=[record for key, record in before.memory.items() if key not in now.memory],
    )


def _first_new(before: list[Message], now: list[Message]) -> int | None:
    """A result is the same message whether it was taken from its tool's step or from the next call's context."""

    def is_same(pair: tuple[Message, Message]) -> bool:
        old, new = pair
        return old.role == new.role and (old.role == "tool" or old.parts == new.parts)

    kept = sum(1 for _ in takewhile(is_same, zip(before, now, strict=False)))
    return kept if kept < len(now) else None
