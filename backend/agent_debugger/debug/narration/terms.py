"""Text as the check compares it: whole terms, so that 59.9 is not found in 599.0, nor a.txt in data.txt."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from functools import cached_property

from agent_debugger.debug.narration.phrases import as_line

# Thai, Lao, Myanmar, Khmer, CJK and Hangul, where nothing shows the end of a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\ua4cf\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323ff"
_LETTER = rf"[^\W{_UNSPACED}]"
_TERM = re.compile(
    rf"[{_UNSPACED}]+"
    rf"|(?:(?<![\w.])-)?\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\w)"
    rf"|(?:(?<![\w.])(?:-(?=\d)|[/\\.~]{{1,3}}))?{_LETTER}+(?:(?:://|:\\|/\.|[-./\\:@+]){_LETTER}+)*"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_NUMBER = re.compile(r"-?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?")
_WITH_UNIT = re.compile(r"(-?\d+(?:\.\d+)?)[a-z]{1,3}")
_DATE_AND_TIME = re.compile(r"(\d{4}-\d\d-\d\d)t((\d\d:\d\d)(?::\d\d)?)")
_WORD = re.compile(r"[^\W\d_]+")
QUOTATION = re.compile(r"“([^“”]*)”|\"([^\"]*)\"|`([^`]*)`|«([^»]*)»|「([^」]*)」|(?<!\w)['‘](.+?)['’](?!\w)")
_NO_QUOTES = str.maketrans(dict.fromkeys("\"'`‘’«»「」", " ") | {"−": "-"})

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ADDED = {word: n for n, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_ADDED |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())} | {"twice": 2, "thrice": 3}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_NUMBER_WORD = f"(?:{'|'.join([*_ADDED, *_SCALES])})"
_IN_WORDS = re.compile(rf"\b{_NUMBER_WORD}\b(?:(?:[- ]|(?<=hundred) and |(?<=thousand) and ){_NUMBER_WORD}\b)*")


def plain(text: str) -> str:
    """Without what a copy may change: quotation marks, spacing, and wide or joined forms of letters."""
    return as_line(unicodedata.normalize("NFKC", text)).translate(_NO_QUOTES)


def folded(text: str) -> str:
    return " ".join(_caseless(plain(text)).split())


def terms_in(text: str) -> Iterator[re.Match[str]]:
    """Words, numbers, ids, paths and addresses."""
    return _TERM.finditer(text)


def number_of(term: str) -> Decimal | None:
    try:
        return Decimal(term.replace(",", "")) if _NUMBER.fullmatch(term) else None
    except InvalidOperation:
        return None


def numbers_in_words(text: str) -> Iterator[tuple[str, int]]:
    """A lone "one" is more often a pronoun."""
    for phrase in _IN_WORDS.findall(text.lower()):
        total = part = 0
        for word in _WORD.findall(phrase):
            if word in _SCALES:
                part = (part or 1) * _SCALES[word]
            else:
                part += _ADDED.get(word, 0)
            if _SCALES.get(word, 0) >= 1000:
                total, part = total + part, 0
        if phrase != "one":
            yield phrase, total + part


class Evidence:
    """All that a step holds."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.text = "\n".join(map(folded, texts))
        self._terms = {form for term in set(_TERM.findall(self.text)) for form in _forms(term)}

    @cached_property
    def numbers(self) -> set[Decimal | None]:
        return set(map(number_of, self._terms))

    def has(self, term: str) -> bool:
        term = _caseless(term)
        if term in self._terms:
            return True
        if _IS_UNSPACED.match(term):
            return term in self.text
        if (number := number_of(term)) is not None:
            return number in self.numbers
        return term.isalpha() and term in self._words

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self.text))


def _caseless(text: str) -> str:
    """The dot that İ leaves behind is no letter, and would split its word."""
    return text.casefold().replace("\u0307", "")


def _forms(term: str) -> Iterator[str]:
    """The term, and the parts that are as true of it: a file's name, a host, a date, an amount without its unit."""
    yield term
    if term.isalpha():
        return
    address = term.partition("://")[2]
    yield from (address, address.partition("/")[0], re.split(r"[/\\]", term)[-1])
    if match := _WITH_UNIT.fullmatch(term) or _DATE_AND_TIME.match(term):
        yield from match.groups()
