"""An answer that the model was not allowed to finish."""

import re
from collections.abc import Iterator

from agent_debugger.debug.story import Scene, Story
from agent_debugger.dialects.values import mapping
from agent_debugger.index.facts import tool_calls
from agent_debugger.insights.suspects.findings import Finding, folded, quoted, suspect

_FINAL, _MIDWAY = 0.7, 0.45
# A lower limit is set in order to be reached, as for a label or a yes.
_LEAST_LIMIT = 10

# Reasons are compared in lower case, with letters alone.
_OUT_OF_ROOM = re.compile(r"length|max(?:output|completion)?tokens?|tokenlimit|contextwindowexceeded")
_FILTERED = re.compile(r"contentfilter|guardrail|refusal|safety|recitation|blocklist|prohibitedcontent|spii|toxic")
_UNFINISHED = re.compile(r"incomplete|malformedfunctioncall")
_LIMIT_KEY = re.compile(r"max_?(?:output_?|completion_?|new_?)?tokens(?:_to_sample)?|num_predict", re.IGNORECASE)


def cut_offs(story: Story) -> Iterator[Finding]:
    found = []
    for call in story.calls:
        if how := _how_it_was_cut(call):
            score = _FINAL if call is story.calls[-1] or tool_calls(call.replies) else _MIDWAY
            found.append((call.step.name, suspect("cut_off", call, score, f"The answer {how}")))
    yield from folded(found)


def _how_it_was_cut(call: Scene) -> str | None:
    limit, used = _limit(call), call.step.output_tokens
    if limit and limit < _LEAST_LIMIT:
        return None
    ways = {_OUT_OF_ROOM: "ran out of tokens", _FILTERED: "was stopped by a filter", _UNFINISHED: "was left unfinished"}
    for pattern, words in ways.items():
        for reason in call.finish_reasons:
            if pattern.search(re.sub(r"[^a-z]", "", reason.lower())):
                return f"{words}: the provider's reason is {quoted(reason)}"
    return f"took all {limit:,} tokens that it was allowed" if limit and used and used >= limit else None


def _limit(call: Scene) -> int | None:
    settings = mapping(call.settings.get("options")) | call.settings
    limits = (value for key, value in settings.items() if _LIMIT_KEY.fullmatch(key))
    return next((int(each) for each in limits if isinstance(each, int | float) and 0 < each < 1e9), None)
