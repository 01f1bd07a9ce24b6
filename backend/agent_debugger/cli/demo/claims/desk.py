"""The tools of the fact-checking desk. Each declares what it read and what it changed."""

import json
from dataclasses import dataclass, field
from typing import Any

from opentelemetry.trace import format_span_id, format_trace_id, get_current_span

from agent_debugger.cli.demo.claims.material import ARCHIVE, DRAFT
from agent_debugger.cli.demo.tracing import Recorder, declare

# How likely a claim is to be true, at each stage.
_PROPOSED, _MATCHED = 0.5, 0.65
_RULED = {"supported": 0.97, "unverified": 0.45, "false": 0.04}
_MEMORY = "desk-findings"


@dataclass
class Desk:
    """It lasts for a session, whose every run has a recorder of its own."""

    recorder: Recorder
    claims: dict[str, dict[str, str]] = field(default_factory=dict)
    saved: list[dict[str, Any]] = field(default_factory=list)
    # For each claim, the step that dealt with it last.
    last_step: dict[str, str] = field(default_factory=dict)

    def add_claim(self, quote: str) -> dict[str, str]:
        """Put a claim on the desk, quoted from the draft."""
        claim_id = f"claim-{len(self.claims) + 1}"
        self.claims[claim_id] = {"claim_id": claim_id, "quote": quote}
        sentence = next(sentence for sentence in DRAFT.split(". ") if quote in sentence)
        claim = _upsert(claim_id, label=quote[0].upper() + quote[1:], confidence=_PROPOSED, source_text=sentence)
        self._note(claim_id, "open", claim)
        return self.claims[claim_id]

    def search_archive(self, claim_id: str) -> dict[str, Any]:
        """Find the records that bear on a claim."""
        quote = self.claims[claim_id]["quote"]
        attributes = {"gen_ai.data_source.id": "county-archive", "gen_ai.retrieval.query.text": quote}
        with self.recorder.span("retrieval", "county-archive", attributes) as span:
            self.recorder.spend(milliseconds=240)
            topics = [topic for topic in ("reopened", "metres", "cost") if topic in quote]
            records = [record for record in ARCHIVE if any(topic in record["content"] for topic in topics)]
            span.set_attribute("gen_ai.retrieval.documents", json.dumps(records))
        found = [_upsert(record["id"], label=record["title"], source_text=record["content"]) for record in records]
        declare(reads=[claim_id], changes=found)
        return {"claim_id": claim_id, "records": records}

    def attach_record(self, claim_id: str, record_id: str) -> dict[str, str]:
        """Attach a record to the claim that it bears on."""
        record = next(record for record in ARCHIVE if record["id"] == record_id)
        self.claims[claim_id]["record"] = record["content"]
        link = _link(claim_id, "checked against", record_id)
        match = _upsert(claim_id, record=record_id)
        self._note(claim_id, "matched", match, link, _upsert(claim_id, confidence=_MATCHED))
        return self.claims[claim_id]

    def drop_claim(self, claim_id: str) -> dict[str, str]:
        """Take a claim off the desk, as no record could settle it."""
        del self.claims[claim_id]
        self._note(claim_id, None, {"op": "delete", "id": claim_id})
        return {"dropped": claim_id}

    def rule(self, claim_id: str, verdict: str, right_figure: str) -> dict[str, str]:
        """Rule a claim supported, unverified or false. Only a false one has a right figure."""
        self.claims[claim_id] |= {"verdict": verdict, "right_figure": right_figure}
        changes = [_upsert(claim_id, confidence=_RULED[verdict], verdict=verdict)]
        if right_figure:
            fix_id = _fix_id(claim_id)
            fix = _upsert(fix_id, label=f"Correction: {right_figure}", confidence=0.9, source_text=right_figure)
            changes += [fix, _link(fix_id, "corrects", claim_id)]
        declare(reads=[claim_id])
        self._note(claim_id, verdict, *changes)
        return {"ruled": claim_id}

    def save_findings(self) -> dict[str, int]:
        """Keep the rulings for later in the conversation."""
        self.saved = [{"id": claim_id, "content": dict(claim)} for claim_id, claim in self.claims.items()]
        self._use_memory("upsert_memory", {})
        declare(state_patch={"stage": "checked"})
        return {"saved": len(self.saved)}

    def recall_findings(self) -> dict[str, Any]:
        """Get the rulings that were saved."""
        self._use_memory("search_memory", {"gen_ai.memory.query.text": "rulings on the draft"})
        declare(reads=list(self.claims))
        return {"findings": [record["content"] for record in self.saved]}

    def publish_correction(self, claim_id: str, right_figure: str) -> dict[str, str]:
        """Print a correction under the article. It cannot be taken back."""
        declare(reads=[claim_id])
        self._note(claim_id, "corrected", _upsert(_fix_id(claim_id), published=True))
        return {"published": claim_id}

    def _note(self, claim_id: str, standing: str | None, *changes: dict[str, Any]) -> None:
        declare(changes=changes, state_patch={"claims": {claim_id: standing}})
        if claim_id in self.last_step:
            declare(caused_by=[self.last_step[claim_id]])
        span = get_current_span().get_span_context()
        self.last_step[claim_id] = f"{format_trace_id(span.trace_id)}-{format_span_id(span.span_id)}"

    def _use_memory(self, operation: str, attributes: dict[str, str]) -> None:
        records = {"gen_ai.memory.store.id": _MEMORY, "gen_ai.memory.records": json.dumps(self.saved)}
        with self.recorder.span(operation, _MEMORY, attributes | records):
            self.recorder.spend(milliseconds=35)


def _fix_id(claim_id: str) -> str:
    return claim_id.replace("claim", "correction")


def _upsert(entity_id: str, **fields: object) -> dict[str, Any]:
    return {"op": "upsert", "id": entity_id, **fields}


def _link(entity_id: str, relation: str, to: str) -> dict[str, Any]:
    return {"op": "link", "id": entity_id, "to": to, "relation": relation}
