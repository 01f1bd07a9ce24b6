"""Checks a sentence against its step. It compares words, so it catches inventions but not every falsehood."""

import re
from collections.abc import Collection, Iterator

from agent_debugger.debug.narration.actions import Action
from agent_debugger.debug.narration.claims import wrong_claim
from agent_debugger.debug.narration.phrases import quoted
from agent_debugger.debug.narration.prompt import EXAMPLE_WORDS
from agent_debugger.debug.narration.terms import (
    QUOTATION,
    Evidence,
    folded,
    number_of,
    numbers_in_words,
    plain,
    terms_in,
)
from agent_debugger.model.json_values import leaves

_ORDINARY = re.compile(r"(?:e\.g|i\.e|and/or|[a-z]+(?:-[a-z]+)*)")
# Capitals that name nobody.
_COMMON = re.compile(r"I|AI|API|IDs?|JSON|LLM|OK|URL|Agent|Assistant|User|Model|Tool|Error|True|False|None")
_OPENERS = re.compile(
    r"(?i:the|an?|it|its|this|that|there|they|then|next|now|first|finally|after|before|when|while|with|in|on|at|as|to"
    r"|for|from|but|and|so|no|here|however|step|we|via|by|upon|once|later|afterwards?|again|also|meanwhile|lastly"
    r"|ran|got|made|sent|told|said|wrote|found|(?:call|use|run|invoke|execute|ask|answer|return|get)s|replies|tries"
    r"|[a-z]{2,}(?:ed|ing|fully|tely|ently|ially|ually))"
)


def flaw_in(sentence: str, action: Action, other_tools: Collection[str] = ()) -> str | None:
    """Why the sentence cannot be trusted, or None. `other_tools` are those of the whole run."""
    evidence = Evidence(_texts(action))
    unquoted = QUOTATION.sub(" § ", sentence)
    if flaw := wrong_claim(sentence, action, evidence, other_tools):
        return flaw
    for match in QUOTATION.finditer(sentence):
        quotation = match[match.lastindex or 0]
        if not _is_quoted_from(quotation, evidence):
            return f"{quoted(quotation, 60)} is not in the step."
    if invented := next(_inventions(plain(unquoted), evidence), None):
        return f"{quoted(invented, 60)} is not in the step."
    return None


def _texts(action: Action) -> Iterator[str]:
    yield from filter(None, [action.error, action.reasoning])
    for name in filter(None, [action.name, action.agent, *(call.name for call in action.asks)]):
        yield from {name, name.replace("-", "_")}
    for value in (action.given, action.result, *(call.arguments for call in action.asks)):
        yield from leaves(value)


def _is_quoted_from(quotation: str, evidence: Evidence) -> bool:
    text = folded(quotation)
    if number_of(text.rstrip(".,")) is not None and evidence.has(text.rstrip(".,")):
        return True
    terms = [match[0] for match in terms_in(text)]
    if text.endswith("..."):  # The cut may have gone through the last term.
        terms = terms[:-1]
    return text.rstrip("., ") in evidence.text and all(map(evidence.has, terms))


def _inventions(text: str, evidence: Evidence) -> Iterator[str]:
    """The names, numbers and paths that the step does not hold."""
    for match in terms_in(text):
        term = match[0]
        opens = text[: match.start()].rstrip()[-1:] in ("", ".", "!", "?", ":", "§")
        is_prose = _ORDINARY.fullmatch(term) or _COMMON.fullmatch(term) or (opens and _is_opener(term, evidence))
        if (not is_prose or term in EXAMPLE_WORDS) and not evidence.has(term):
            yield term
    for phrase, number in numbers_in_words(text):
        if not evidence.has(str(number)) and not all(evidence.has(word) for word in re.split("[- ]", phrase)):
            yield phrase


def _is_opener(term: str, evidence: Evidence) -> bool:
    """A word that has its capital only from its place, such as "Reads" for read_file."""
    is_own_verb = term.isalpha() and term.endswith("s") and evidence.has(term[:-1])
    return is_own_verb or bool(_OPENERS.fullmatch(term))
