"""What is said about a run as a whole."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from agent_debugger_exporter._recording.values import as_text, as_texts, attribute, plain, without_none

_TAGS = "agent_debugger.tags"


@dataclass(frozen=True)
class Labels:
    attributes: dict[str, Any] = field(default_factory=dict)

    def __or__(self, inner: "Labels") -> "Labels":
        """The inner ones win, and tags add up."""
        tags = dict.fromkeys([*self.attributes.get(_TAGS, ()), *inner.attributes.get(_TAGS, ())])
        return Labels(self.attributes | inner.attributes | ({_TAGS: list(tags)} if tags else {}))


def labels(
    *,
    session_id: object = None,
    user_id: object = None,
    version: str | None,
    prompt_version: str | None,
    tags: Collection[str] | None,
    metadata: Mapping[str, Any] | None,
) -> Labels:
    names = {
        "gen_ai.conversation.id": session_id,
        "user.id": user_id,
        "gen_ai.agent.version": version,
        "agent_debugger.prompt_version": prompt_version,
    }
    attributes: dict[str, Any] = {name: as_text(value) for name, value in without_none(names).items()}
    if tags:
        attributes[_TAGS] = as_texts(tags)
    for key, value in plain(metadata or {}).items():
        attributes[f"agent_debugger.metadata.{as_text(key)}"] = (
            as_text(value) if isinstance(value, str) else attribute(value)
        )
    return Labels(without_none(attributes))
