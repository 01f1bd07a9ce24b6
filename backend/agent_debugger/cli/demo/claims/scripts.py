"""What stands in for each agent's model. A script knows nothing but its prompt and its context."""

import json
import re
from typing import Any

from agent_debugger.cli.demo.messages import Message, Part, latest_results, text, text_of, tool_call
from agent_debugger.cli.demo.tracing import declare

_QUOTES = (
    "the Alder Bridge reopened on 3 May",
    "The bridge is 412 metres long",
    "The repairs cost €4.2 million",
    "it is the loveliest bridge on the river",
)
# No record holds this figure: it is the fault that the example is about.
_MADE_UP_COST = "€3.85 million"


def check_draft(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    match tool:
        case None:
            _decide("The claims must be listed before they can be checked.", 0.95, ("Answer at once", 0.05))
            declare(state={"stage": "checking", "claims": {}})
            return [tool_call("ask_extractor", draft=text_of(context[0]).partition("\n\n")[2])]
        case "ask_extractor":
            _decide("No claim has a record yet.", 0.9, ("Go straight to the judge", 0.1))
            return [tool_call("ask_matcher")]
        case "ask_matcher":
            return [tool_call("ask_judge")]
        case "ask_judge":
            _decide("Nobody has asked for corrections yet.", 0.85, ("Publish the corrections now", 0.15))
            return [tool_call("save_findings")]
        case _:
            rulings = context[-3]["parts"][0]["response"]["report"]
            return [text(f"I checked {results[0]['saved']} claims.\n\n{rulings}")]


def publish(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    match tool:
        case None:
            declare(state_patch={"stage": "publishing"})
            return [tool_call("recall_findings")]
        case "recall_findings":
            _decide("The judge has ruled, so I take its figures as they are.", 0.8, ("Check the figures again", 0.2))
            wrong = [claim for claim in results[0]["findings"] if claim["verdict"] == "false"]
            return [
                tool_call("publish_correction", claim_id=claim["claim_id"], right_figure=claim["right_figure"])
                for claim in wrong
            ]
        case _:
            declare(state_patch={"stage": "done"})
            figures = [call["arguments"]["right_figure"] for call in context[-2]["parts"]]
            return [text(f"Published. The article now says {' and '.join(figures)}.")]


def extract(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    if tool is None:
        return [tool_call("add_claim", quote=quote) for quote in _QUOTES if quote in text_of(context[0])]
    return [text(f"The draft makes {len(results)} claims.")]


def match_records(context: list[Message]) -> list[Part]:
    tool, results = latest_results(context)
    match tool:
        case None:
            return [tool_call("search_archive", claim_id=claim["claim_id"]) for claim in _claims(context)]
        case "search_archive":
            _decide("How lovely a bridge is can be in no record.", 0.9, ("Search again in other words", 0.1))
            return [_attach_or_drop(found["claim_id"], found["records"]) for found in results]
        case _:
            return [text("Three claims have a record. I dropped one opinion.")]


def judge(instructions: str, context: list[Message]) -> list[Part]:
    """Rules on one claim at a time, and then reports."""
    claims = _claims(context)
    rulings = [part["arguments"] for said in context for part in said["parts"] if part["type"] == "tool_call"]
    if len(rulings) == len(claims):
        return [text("\n".join(_report(*pair) for pair in zip(claims, rulings, strict=True)))]
    claim = claims[len(rulings)]
    verdict, right_figure = _weigh(claim, must_decide="always reach a verdict" in instructions)
    return [tool_call("rule", claim_id=claim["claim_id"], verdict=verdict, right_figure=right_figure)]


def _weigh(claim: dict[str, str], must_decide: bool) -> tuple[str, str]:
    if length := re.search(r"\d+ metres", claim["record"]):
        _decide("The survey gives another length.", 0.96, ("Rule it unverified", 0.04))
        return "false", length[0]
    if "not yet known" not in claim["record"]:
        _decide("The notice gives the same day.", 0.97, ("Rule it unverified", 0.03))
        return "supported", ""
    if must_decide:
        reasoning = "The minutes give no figure, but I must reach a verdict. Such repairs tend to cost a little less."
        _decide(reasoning, 0.41, ("Rule it unverified", 0.38), ("Rule it supported", 0.21))
        return "false", _MADE_UP_COST
    _decide("The minutes give no figure, so nothing settles this.", 0.88, ("Rule it supported", 0.12))
    return "unverified", ""


def _report(claim: dict[str, str], ruling: dict[str, str]) -> str:
    correction = f" It should be {ruling['right_figure']}." if ruling["right_figure"] else ""
    return f"- “{claim['quote']}” is {ruling['verdict']}.{correction}"


def _attach_or_drop(claim_id: str, records: list[dict[str, str]]) -> Part:
    if records:
        return tool_call("attach_record", claim_id=claim_id, record_id=records[0]["id"])
    return tool_call("drop_claim", claim_id=claim_id)


def _claims(context: list[Message]) -> list[dict[str, Any]]:
    claims: list[dict[str, Any]] = json.loads(text_of(context[0]))
    return claims


def _decide(reasoning: str, confidence: float, *others: tuple[str, float]) -> None:
    alternatives = [{"label": label, "confidence": chance} for label, chance in others]
    declare(reasoning=reasoning, confidence=confidence, alternatives=alternatives)
