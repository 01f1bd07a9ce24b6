"""What there is to look for: a value by its looks, or by the name of the field that holds it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

# Only the end of a field's name says what it holds.
LONGEST_NAME = 80


class Sighting(NamedTuple):
    """A match, with a little of the text on each side."""

    before: bytes
    value: bytes
    after: bytes


@dataclass(frozen=True)
class Pattern:
    """In RE2's syntax. If it has named groups, only they are replaced, and each gives its name as the kind."""

    kind: str
    source: str
    accepts: Callable[[Sighting], bool] | None = None
    is_built_in: bool = True


@dataclass(frozen=True)
class Field:
    """`names` is how its name may end, in any case. Its whole value is replaced, unless it `spares` that name."""

    kind: str
    names: str
    accepts: Callable[[bytes], bool] = bool
    spares: Callable[[bytes], bool] = lambda _name: False


@dataclass
class Rules:
    patterns: list[Pattern] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    def __add__(self, other: "Rules") -> "Rules":
        return Rules(self.patterns + other.patterns, self.fields + other.fields)
