"""The parts of two texts that differ, short enough to read and safe to print."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

MAX_PASSAGES = 3

_LONGEST_EXCERPT = 400
_CONTEXT_CHARACTERS = 80
_CONTEXT_WORDS = 8
_COMPARED_WORDS = 20_000


def changed_passages(old: str, new: str) -> Iterator[tuple[str, str]]:
    """At least one pair. The texts have single spaces between their words."""
    if max(len(old), len(new)) <= 2 * _CONTEXT_CHARACTERS or old == new:
        yield excerpt(old), excerpt(new)
        return
    a, b = old.split(" "), new.split(" ")
    for a_start, a_end, b_start, b_end in _changed_spans(a, b)[:MAX_PASSAGES]:
        one, other = _passage(a, a_start, a_end), _passage(b, b_start, b_end)
        # One word may be a whole document, in a script without spaces.
        skipped = max(0, Prefix.similarity(one, other) - _CONTEXT_CHARACTERS)
        dropped = max(0, Postfix.similarity(one[skipped:], other[skipped:]) - 2 * _CONTEXT_CHARACTERS)
        yield _trimmed(one, skipped, dropped), _trimmed(other, skipped, dropped)


def excerpt(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…")


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _changed_spans(a: list[str], b: list[str]) -> list[list[int]]:
    """Changes that are close together are one."""
    same = Prefix.similarity(a, b)
    spans: list[list[int]] = []
    for each in Levenshtein.opcodes(a[same : same + _COMPARED_WORDS], b[same : same + _COMPARED_WORDS]):
        if each.tag == "equal":
            continue
        span = [same + at for at in (each.src_start, each.src_end, each.dest_start, each.dest_end)]
        if spans and span[0] - spans[-1][1] <= 2 * _CONTEXT_WORDS:
            spans[-1][1], spans[-1][3] = span[1], span[3]
        else:
            spans.append(span)
    # A change at the very end of what was compared may be only where each side was cut.
    return spans[:1] if max(len(a), len(b)) > same + _COMPARED_WORDS else spans


def _passage(words: list[str], start: int, end: int) -> str:
    start, end = max(0, start - _CONTEXT_WORDS), end + _CONTEXT_WORDS
    return ("…" if start else "") + " ".join(words[start:end]) + ("…" if end < len(words) else "")


def _trimmed(text: str, skipped: int, dropped: int) -> str:
    return excerpt(("…" if skipped else "") + text[skipped : len(text) - dropped] + ("…" if dropped else ""))
