"""Single keys from a terminal."""

import os
import re
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Takes the seconds to wait, or None for no limit. Gives None if no key came by then, and `q` at the end of input.
NextKey = Callable[[float | None], str | None]

_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)
_SAME_AS = {"\n": "n", "\r": "n", "\x04": "q", "=": "+"}
_SAME_AS |= {f"\x1b{mode}{arrow}": key for mode in "[O" for arrow, key in zip("ABCD", "pnnp", strict=True)}


def has_keys() -> bool:
    return os.name == "posix" and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


@contextmanager
def keyboard() -> Iterator[NextKey]:
    import termios
    import tty

    terminal = sys.stdin.fileno()
    typed: list[str] = []

    def next_key(seconds: float | None) -> str | None:
        if not typed and select.select([terminal], [], [], seconds)[0]:
            typed.extend(_KEY.findall(os.read(terminal, 1024).decode(errors="replace")) or "q")
        key = typed.pop(0) if typed else None
        return key and _SAME_AS.get(key, key)

    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal)
        yield next_key
    finally:
        termios.tcsetattr(terminal, termios.TCSADRAIN, before)
