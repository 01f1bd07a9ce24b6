"""Texts as one string of their words, in which a phrase is found as a substring."""

from collections.abc import Iterable

from agent_debugger.model.search import Phrase


def spaced(texts: Iterable[list[str]]) -> str:
    """Each text is its words. No phrase goes on from one into the next."""
    return "|".join(f" {' '.join(text)} " for text in texts)


def substring_of(phrase: Phrase) -> str:
    return f" {' '.join(phrase.words)}{'' if phrase.prefix else ' '}"
