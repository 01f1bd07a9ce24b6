"""How one text became another."""

from os.path import commonprefix

from agent_debugger.cli.output import Output
from agent_debugger.cli.plain_text import Toned

_LEAD = 20


def show_line_changes(out: Output, before: str, after: str, indent: str = "  ") -> None:
    from rapidfuzz.distance import Indel

    old, new = before.splitlines(), after.splitlines()
    if old == new:
        out.paragraph(Toned("(only the line ends differ)", "dim"), indent)
        return
    old_at = new_at = 0
    for same in Indel.opcodes(old, new).as_matching_blocks():  # The last is empty, and at the end of both.
        for line in old[old_at : same.a]:
            out.paragraph(Toned(line, "red"), f"{indent}- ")
        for line in new[new_at : same.b]:
            out.paragraph(Toned(line, "green"), f"{indent}+ ")
        if same.size:
            out.line(Toned(f"{indent}  {old[same.a] if same.size == 1 else f'({same.size:,} equal lines)'}", "dim"))
        old_at, new_at = same.a + same.size, same.b + same.size


def from_difference(first: str, second: str) -> tuple[str, str]:
    """Both from just before they part, so that a cut line still shows it."""
    start = len(commonprefix([first, second])) - _LEAD  # noqa: RUF071 (no paths)
    return (first, second) if start <= _LEAD else ("…" + first[start:], "…" + second[start:])
