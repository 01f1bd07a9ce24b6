"""An edited context that still knows which recorded message each of its own stands for."""

from dataclasses import dataclass, field

from agent_debugger.model.messages import Message


@dataclass
class Slots:
    """A slot for each recorded message, with what is sent in its place. `head` comes before them all."""

    slots: list[list[Message]]
    head: list[Message] = field(default_factory=list)

    @classmethod
    def of(cls, context: list[Message]) -> "Slots":
        return cls([[message] for message in context])

    def messages(self) -> list[Message]:
        return self.head + [message for slot in self.slots for message in slot]

    def insert(self, before: int, messages: list[Message]) -> None:
        """They stay with the message before them, which outlives the one after when an agent trims from the top."""
        if before:
            self.slots[before - 1] = self.slots[before - 1] + messages
        else:
            self.head = self.head + messages
