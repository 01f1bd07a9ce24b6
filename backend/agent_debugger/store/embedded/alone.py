"""A data directory has one backend."""

from collections.abc import Collection

from agent_debugger.store.protocols import Message, Topic


class Alone:
    id = ""
    may_come = are_there = must_regroup = False
    leads = True

    def others(self) -> list[str]:
        return []

    def indexes(self, run_id: str) -> bool:
        return True

    def join(self, is_server: bool) -> None:
        pass

    def renew(self) -> None:
        pass

    def regroup(self) -> None:
        pass

    def tell(self, topic: Topic, ids: Collection[str]) -> None:
        pass

    def news(self) -> list[Message]:
        return []
