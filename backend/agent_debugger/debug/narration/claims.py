"""What a sentence says was done, and how that ended."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from agent_debugger.debug.narration.actions import Action
from agent_debugger.debug.narration.phrases import named, quoted
from agent_debugger.debug.narration.terms import QUOTATION, Evidence, folded, terms_in
from agent_debugger.model.json_values import as_text, decoded

_NOT = r"(?:not|never|no|without|\w+n t|cannot)"
_FAILURE = re.compile(
    r"\b(?:fail(?:s|ed|ing|ures?)?|error(?:s|ed)?|exceptions?|unsuccessful(?:ly)?|unable|crash(?:ed|es)?|timed out"
    rf"|rejected|refused|denied|went wrong|could(?: not|n t)|{_NOT} (?:succe\w+|work))\b"
)
_SUCCESS = re.compile(rf"\b(?:succe(?:ss|ed)\w*|worked|went (?:well|through)|{_NOT} (?:an |any )?(?:error|fail)\w*)")
_DENIED_SUCCESS = re.compile(rf"\b{_NOT} (?:succe\w+|work)")
_ENDED = re.compile(r"(?<!not )(?<!be )\b(?:completed|finished|returned|got|received)\b")
_SAYS = re.compile(r"\b(?:answer|repl[iy]|respon|sa(?:id|y)|t(?:old|ell)|wr[io]te|explain|apologi[sz]|inform|confirm)")
_CALLS = r"(?:call(?:s|ed|ing)?|invok(?:e[sd]?|ing)|execut(?:e[sd]?|ing)|ran|run(?:s|ning)?|us(?:e[sd]?|ing))"
_DENIED_CALL = re.compile(rf"\b{_NOT} (?:{_CALLS}|ask\w*) (?:for |the |tool )*¤")
_CALLED = re.compile(r"\b(?:call(?:s|ed|ing)|invok(?:e[sd]|ing)|execut(?:e[sd]|ing)|ran) (?:the )?(?:tool )?(\S+)")
_BEFORE_A_TOOL = re.compile(rf"\b(?:{_CALLS}|tool) $")
# After these, even an ordinary word such as "failed" is a name.
_BEFORE_A_NAME = r";|\b(?:called|calling|agent|noted|for|to|and|the)"
_FIELD = re.compile(r"\b\w+(?= (?:[§¤(]|-?\d|true\b|false\b|null\b|an empty|a long number))")
# Deeds that would alarm a reader, by their stems.
_DEEDS = re.compile(
    r"\b(delet|remov|eras|wip|overwr|cancel|refund|purchas|transfer|charg|deploy|install|email|book)"
    r"(?:e|es|ed|led|s|ing|ote|ite)?\b"
)
_LOOKS_FAILED = re.compile(r"\b(?:error|fail|exception|false\b|not\b|unable|denied|invalid|sorry)|error\b")
_CAUSE = re.compile(r"\b(?:because|due to|since)\b(.*)")
# The starts of words, which survive most endings.
_STEM = re.compile(r"\b(?!ther|that|this|were|with|been|have|erro)[a-z]{4}")
_OPENING = 80


def wrong_claim(sentence: str, action: Action, evidence: Evidence, other_tools: Collection[str]) -> str | None:
    asked = [call.name for call in action.asks]
    own = {folded(name) for name in (*asked, action.name, action.agent) if name}
    own |= {name.replace("-", "_") for name in own}
    tools = set(map(folded, other_tools)) - own
    prose = _narrators_words(sentence, action, own, tools)
    return (
        _missing_action(sentence, prose, action)
        or _other_action(prose, evidence, tools)
        or _wrong_ending(prose, action)
        or _invented_cause(prose, evidence)
    )


def _narrators_words(sentence: str, action: Action, own: set[str], tools: set[str]) -> str:
    """A tool may be named report_error, and a field `success`. So own names become ¤, and quotations and fields §."""

    def unquote(match: re.Match[str]) -> str:
        inner = folded(match[match.lastindex or 0])
        if inner in own:
            return " ¤ "
        is_tool = inner in tools or re.fullmatch(r"\w+_\w+", inner)
        return inner if is_tool and _BEFORE_A_TOOL.search(sentence[: match.start()]) else " § "

    text = folded(QUOTATION.sub(unquote, sentence))
    for name in sorted(filter(None, own), key=len, reverse=True):
        kinds = r"|\btool|\bmodel" if name == folded(action.name or "") else ""
        lead = f"((?:{_BEFORE_A_NAME}{kinds}) )" if name.isalpha() else r"((?<![\w-]))"
        text = re.sub(rf"{lead}{re.escape(name)}(?![\w-])", r"\1¤", text)
    values = (action.given, action.result, *(call.arguments for call in action.asks))
    keys = {key.casefold() for value in values for key in _keys(value)}
    return _FIELD.sub(lambda match: "§" if match[0] in keys else match[0], text)


def _keys(value: Any, depth: int = 0) -> Iterator[str]:
    value = decoded(value)
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list) and depth < 3 else ():
        yield from _keys(item, depth + 1)


def _missing_action(sentence: str, prose: str, action: Action) -> str | None:
    if _DENIED_CALL.search(prose):
        return "It denies what the step did."
    if action.type != "llm_call" or (action.asks and action.ending != "error"):
        names = [call.name for call in action.asks] or [action.name or ""]
        is_named = any(_names(sentence, name) for name in names)
        return None if is_named else f"It does not name {named(names[0])}."
    if action.result is not None and action.ending == "ok":
        return None if _SAYS.search(prose) else "It does not say that the model answered."
    is_named = "model" in folded(sentence) or bool(action.name and _names(sentence, action.name))
    return None if is_named else "It does not name the model."


def _names(sentence: str, name: str) -> bool:
    """By the name itself, or by its words: "moved the file" names move_file."""
    words = re.findall(r"[^\W_]+", folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))
    shown = named(name)
    if not words or (shown != name and shown in sentence):
        return True
    in_words = r"[\W_]{0,3}(?:(?:the|an?|its) )?".join(rf"{re.escape(word)}(?:s|e?d|ing)?" for word in words[:20])
    pattern = rf"(?<![a-z0-9_])(?:{re.escape(folded(name))}|{in_words})(?![a-z0-9_])"
    return bool(re.search(pattern, folded(sentence)))


def _other_action(prose: str, evidence: Evidence, tools: set[str]) -> str | None:
    """These hold even where the step's text has the name, since that text may be telling the model what to write."""
    called = [term[0] for match in _CALLED.finditer(prose) if (term := next(terms_in(match[1]), None))]
    for name in called:
        if name in tools or "_" in name:
            return f"This step did not call {named(name)}."
    for match in terms_in(prose):
        is_tool = not match[0].isalpha() or prose.startswith(" tool", match.end())
        if match[0] in tools and is_tool:
            return f"{named(match[0])} is another step's tool."
    for match in _DEEDS.finditer(prose):
        if match[1] not in evidence.text:
            return f"Nothing in the step says {quoted(match[0], 40)}."
    return None


def _wrong_ending(prose: str, action: Action) -> str | None:
    says_success = _SUCCESS.search(_DENIED_SUCCESS.sub("", prose))
    says_failure = _FAILURE.search(_SUCCESS.sub("", _DENIED_SUCCESS.sub("failed", prose)))
    if action.ending == "error":
        if says_success:
            return "It claims success, but the step failed."
        return None if says_failure else "It does not say that the step failed."
    if says_failure and not (_reports_failure(action) or _is_retold(says_failure, action)):
        return "It claims a failure, but the step did not fail."
    has_result = action.result is not None or bool(action.asks)
    if action.ending != "ok" and (says_success or (not has_result and _ENDED.search(prose))):
        return "It claims a result, but the step has not ended."
    if says_success and isinstance(action.result, str) and action.result.lower().startswith("error"):
        return "It claims success, but the result is an error."
    return None


def _invented_cause(prose: str, evidence: Evidence) -> str | None:
    stems = _STEM.findall(cause[1]) if (cause := _CAUSE.search(prose)) else []
    is_invented = stems and not any(stem in evidence.text for stem in stems)
    return "The cause that it gives is not in the step." if is_invented else None


def _is_retold(word: re.Match[str], action: Action) -> bool:
    """The model's own answer has the word, and the sentence gives it as what the model said."""
    is_reported = action.type == "llm_call" and _SAYS.search(word.string[: word.start()])
    return bool(is_reported) and word[0] in as_text(action.result).lower()


def _reports_failure(action: Action) -> bool:
    """Many tools return their errors, and a model may be telling its user of one."""
    if action.result is None:
        return False
    opening = as_text(action.result)[:_OPENING].lower()
    if action.type == "llm_call" or not isinstance(action.result, str):
        return bool(_LOOKS_FAILED.search(re.sub(r'"\w*errors?":(?:null|false|0|\[\]|"")', "", opening)))
    return bool(_LOOKS_FAILED.search(" ".join(opening.split()[:3])))
