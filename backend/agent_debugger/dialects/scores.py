"""Evaluations: the GenAI conventions' events, and OpenInference's attributes."""

import math
import re
from contextlib import suppress
from typing import Any

from agent_debugger.dialects.values import mapping, text
from agent_debugger.model.spans import Event, Span
from agent_debugger.model.stats import Score

EVENT = "gen_ai.evaluation.result"

_FLATTENED_NAME = re.compile(r"(evaluations\.\d+\.evaluation|annotations\.\d+\.annotation)\.name")
_FIRST_EVALUATION, _FIRST_ANNOTATION = "evaluations.0.evaluation.name", "annotations.0.annotation.name"
_GOOD = ("pass", "passed", "true", "yes", "good", "correct", "relevant", "positive", "satisfied", "thumbs_up")
_BAD = ("fail", "failed", "false", "no", "bad", "incorrect", "not_relevant", "negative", "unsatisfied", "thumbs_down")
_LABELS = dict.fromkeys(_GOOD, 1.0) | dict.fromkeys(_BAD, 0.0)
_NAME_LENGTH = 256


def scores_in(span: Span) -> list[Score]:
    is_flattened = _FIRST_EVALUATION in span.attributes or _FIRST_ANNOTATION in span.attributes
    if not (span.events or is_flattened):
        return []
    scores = list(map(score_of, span.events))
    if is_flattened:
        prefixes = [named[1] for key in span.attributes if (named := _FLATTENED_NAME.fullmatch(key))]
        for prefix in prefixes:
            scores.append(_score(*(span.attributes.get(f"{prefix}.{name}") for name in ("name", "score", "label"))))
    return list(filter(None, scores))


def score_of(event: Event) -> Score | None:
    if event.name != EVENT:
        return None
    fields = mapping(event.body) | event.attributes
    score = _score(*(fields.get(f"gen_ai.evaluation.{name}") for name in ("name", "score.value", "score.label")))
    if score:
        score.response_id = text(fields.get("gen_ai.response.id"))
    return score


def _score(name: Any, value: Any, label: Any) -> Score | None:
    """A label counts only where it plainly means yes or no."""
    number = _LABELS.get((text(label) or "").strip().lower().replace(" ", "_"))
    with suppress(TypeError, ValueError, OverflowError):
        number = float(value)
    if number is None or not math.isfinite(number):
        return None
    return Score((text(name) or "score")[:_NAME_LENGTH], number)
