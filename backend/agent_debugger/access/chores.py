"""What the server does by itself now and then, on one thread."""

import threading
from collections.abc import Callable, Sequence

from agent_debugger.index.trouble import Trouble

EVERY_SECONDS = 60


class Chores:
    """Each is called in every round, and sees for itself whether it is due. One that fails is called again."""

    def __init__(self, chores: Sequence[Callable[[], object]], every_seconds: float = EVERY_SECONDS) -> None:
        self._every_seconds = every_seconds
        self._chores = [(chore, Trouble("Housekeeping")) for chore in chores]
        self._due, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="chores", daemon=True)
        self._thread.start()

    def do_now(self) -> None:
        self._due.set()

    def stop(self) -> None:
        self._stopping.set()
        self._due.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._due.wait(self._every_seconds)
            self._due.clear()
            for chore, trouble in self._chores:
                if self._stopping.is_set():
                    return
                try:
                    chore()
                except Exception as error:
                    trouble.report(error)
                else:
                    trouble.clear()
