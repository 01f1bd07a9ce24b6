"""Payment cards. Without a label, a number must have an issuer's prefix and length, and pass Luhn's check."""

import re

from agent_debugger.ingest.redaction.detectors.digits import GAP, IS, digits_of, stands_alone
from agent_debugger.ingest.redaction.rules import Field, Pattern, Rules, Sighting

_ISSUED = re.compile(rb"(?:4\d|5[0-8]|2[2-7]|6\d|35)\d{14}|3[47]\d{13}|3[0689]\d{12}")
_THREE_FOURS = rf"(?:[{GAP}]\d{{4}}){{3}}"
_LABELS = r"card|(?:\b|_)(?:cc|pan)"
_CODES = r"cv[cv]2?|card[ _-]?security[ _-]?code"


def _passes_luhn(digits: bytes) -> bool:
    values = [digit - ord("0") for digit in reversed(digits)]
    doubled = (value * 2 - 9 if value > 4 else value * 2 for value in values[1::2])
    return (sum(values[::2]) + sum(doubled)) % 10 == 0


def _is_card(seen: Sighting) -> bool:
    digits = digits_of(seen.value)
    return bool(_ISSUED.fullmatch(digits)) and _passes_luhn(digits) and stands_alone(seen)


def _fills_the_field(value: bytes) -> bool:
    return value.translate(None, b" -").isdigit() and 13 <= len(digits_of(value)) <= 19


RULES = Rules(
    [
        Pattern("card", r"\b[2-6]\d{13,15}\b", _is_card),
        Pattern("card", rf"\b[2-6]\d{{3}}(?:{_THREE_FOURS}|[{GAP}]\d{{6}}[{GAP}]\d{{4,5}})\b", _is_card),
        Pattern("card", r"\b[2-6]\d{3}(?:(?:\.\d{4}){3}|\.\d{6}\.\d{4,5})\b", _is_card),
        Pattern("card", rf"(?i)(?:{_LABELS}){IS}(?P<card>\d{{13,19}}|\d{{4}}{_THREE_FOURS}(?:[{GAP}]\d{{3}})?)\b"),
        Pattern("card", rf"(?i)(?:{_CODES}){IS}(?P<card>\d{{3,4}})\b"),
    ],
    [
        Field("card", f"(?:{_LABELS})(?:[ _.-]?(?:number|num|no))?s?", _fills_the_field),
        Field("card", _CODES, bytes.isdigit),
    ],
)
