"""What Ctrl-C does to a command."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def stop_on_interrupt() -> None:
    """Unlike a server, a command that is stopped has not succeeded. What it had written stays."""
    for each in _SIGNALS:
        signal.signal(each, signal.default_int_handler)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """An interrupt is raised once the block is over."""
    held: list[int] = []
    earlier = {each: signal.signal(each, lambda number, _: held.append(number)) for each in _SIGNALS}
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
    if held:
        raise KeyboardInterrupt
