"""Phone numbers. Bare digits could be any number, so they count only after a label."""

import re

from agent_debugger.ingest.redaction.detectors.digits import GAP, IS, digits_of, stands_alone
from agent_debugger.ingest.redaction.rules import Field, Pattern, Rules, Sighting

_NEXT_DIGIT = rf"(?:[().{GAP}]{{0,2}}\d)"
_END = r"(?:x\d{1,5})?\b"
_NORTH_AMERICAN = rf"(?:\b1[.{GAP}])?(?:\(\d{{3}}\)[{GAP}]?|\b\d{{3}}[.{GAP}])\d{{3}}[.{GAP}]\d{{4}}{_END}"
_ABROAD = rf"\b00(?:[17]|[2-9]\d\d?)[{GAP}](?:\(0\) ?)?\d{{1,10}}(?:[/{GAP}]\d{{2,8}}){{0,4}}\b"
_LABELS = r"phone|mobile|(?:\b|_)(?:tel|cell|fax)|whatsapp|msisdn"
_WHOLE = re.compile(rb"\+?[\d(][\d ()./-]*(?:(?:x|ext\.? ?)\d{1,5})?")
_OTHER_NUMBER = re.compile(rb"\+?\d+\.\d+\Z|\+?(?:19|20)\d\d-\d\d-\d\d|\d\d[/.-]\d\d[/.-](?:19|20)\d\d\b")


def _is_phone(seen: Sighting) -> bool:
    return stands_alone(seen) and not _OTHER_NUMBER.match(seen.value)


def _is_dialled(seen: Sighting) -> bool:
    """With the 0 of a national call, or the 00 of one abroad."""
    lengths = range(12, 18) if seen.value.startswith(b"00") else range(10, 13)
    is_in_a_row_of_numbers = seen.before[-2:-1].isdigit() and seen.before.endswith(b" ")
    return len(digits_of(seen.value)) in lengths and not is_in_a_row_of_numbers and _is_phone(seen)


def _fills_the_field(value: bytes) -> bool:
    return bool(_WHOLE.fullmatch(value)) and 7 <= len(digits_of(value)) <= 15


RULES = Rules(
    [
        Pattern("phone", rf"\+[1-9]{_NEXT_DIGIT}{{7,14}}{_END}", _is_phone),
        Pattern("phone", _NORTH_AMERICAN, _is_phone),
        Pattern("phone", rf"(?:\(0[1-9]\d{{0,3}}\)|\b0[1-9]\d{{0,3}})(?:[/{GAP}]\d{{2,8}}){{1,4}}\b", _is_dialled),
        Pattern("phone", _ABROAD, _is_dialled),
        Pattern("phone", r"\b0[1-9](?:\.\d\d){4}\b", _is_phone),
        Pattern(
            "phone",
            rf"(?i)(?:(?:{_LABELS}){IS}|\b(?:call|text|reach) (?:me|us|her|him|them) (?:back )?(?:at|on) )"
            rf"(?P<phone>\+?\(?\d{_NEXT_DIGIT}{{6,14}}{_END})",
            _is_phone,
        ),
    ],
    [Field("phone", f"(?:{_LABELS})(?:[ _.-]?(?:number|no))?s?", _fills_the_field)],
)
