"""All that a fork's samples have in common, worked out and checked before anything is sent."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Protocol

import msgspec

from agent_debugger.debug.model_client import Endpoint
from agent_debugger.index.gist import cut
from agent_debugger.model.as_written import as_written
from agent_debugger.model.errors import Invalid
from agent_debugger.model.fork_requests import DEFAULT_MAX_COST_USD, DEFAULT_MAX_STEPS, Edits, ForkRequest, Trial
from agent_debugger.model.forks import Arm, Blame, Fork, Preview, Progress, Sample
from agent_debugger.model.json_values import dumps, loads
from agent_debugger.model.prices import Prices
from agent_debugger.model.steps import Notice
from agent_debugger.whatif.forks import checks
from agent_debugger.whatif.forks.caveats import caveats_of, refuse_if_cut
from agent_debugger.whatif.forks.conversation import chain_from, user_turns
from agent_debugger.whatif.forks.edits.start import Start, start_of
from agent_debugger.whatif.forks.estimates import estimate_of
from agent_debugger.whatif.forks.runs import copies
from agent_debugger.whatif.forks.runs.copies import Copy
from agent_debugger.whatif.forks.toolbox import Toolbox
from agent_debugger.whatif.forks.webhook import Webhook
from agent_debugger.whatif.recording.parts import Call, Recording, Result
from agent_debugger.whatif.recording.reading import Library
from agent_debugger.whatif.sameness import calls_in

MAX_SAMPLES_IN_ALL = 2000

_LABEL_LENGTH = 200
_OPTIONS = [name for name in Trial.__struct_fields__ if name != "check"]
_WEBHOOK = Notice(
    "webhook", "Tool calls that no recording answers go to the tool webhook, once for each sample that makes them."
)
_NO_CHECK = Notice("no_check", "Without a `check`, the samples are not judged and no effect is measured.")


class Outlets(Protocol):
    """Where the admin lets requests go."""

    @property
    def prices(self) -> Prices: ...

    def model(self) -> Endpoint: ...

    def tool_webhook(self) -> Webhook | None: ...


@dataclass
class Variant:
    """An arm, before it is applied. A control has no `edits`."""

    edits: Edits | None
    label: str | None = None
    failing: str | None = None
    passing: str | None = None


class Plan:
    def __init__(
        self,
        recording: Recording,
        call: Call,
        trial: Trial,
        variants: list[Variant],
        others: list[Recording],
        outlets: Outlets,
    ) -> None:
        """Raises Invalid or Conflict."""
        refuse_if_cut(call)
        self.recording, self.call, self.trial = recording, call, trial
        self.samples = trial.samples or 1
        if self.samples * len(variants) > MAX_SAMPLES_IN_ALL:
            raise Invalid(f"A fork may have {MAX_SAMPLES_IN_ALL:,} samples in all. Ask for fewer `samples`.")
        self.max_steps = trial.max_steps or DEFAULT_MAX_STEPS
        self.check = checks.usable(trial.check) if trial.check else None
        self._check_summary = checks.summary_of(self.check) if self.check else None
        self.starts = [start_of(recording, call, each.edits or Edits(), trial.model) for each in variants]
        self.arms = [_arm(variant, start) for variant, start in zip(variants, self.starts, strict=True)]
        self.toolbox = Toolbox(recording, call, others)
        self.user_turns = user_turns(call) if trial.replay_user else []
        self.webhook = None if trial.webhook is False else outlets.tool_webhook()
        self.blame: Blame | None = None
        cap = DEFAULT_MAX_COST_USD if trial.max_cost_usd is None else trial.max_cost_usd
        self.estimate = estimate_of(self.starts, self.samples, self.max_steps, cap, outlets.prices)
        self.warnings = self._warnings()
        self._copies_of: dict[Result, list[Copy]] = {}

    def preview(self) -> Preview:
        first = self.starts[0]
        is_supplied = first.forced and first.forced.arguments is not None
        return Preview(
            run_id=self.recording.run.id,
            step_id=self.call.step.id,
            check=_plain(self.check) if self.check else None,
            check_summary=self._check_summary,
            arms=self.arms,
            estimate=self.estimate,
            request=None if is_supplied else first.with_forced_tool(first.first_request().body),
            warnings=self.warnings,
        )

    def new_fork(self) -> Fork:
        """The arms take turns, so that a cap, or a change at the provider, meets them all alike."""
        return Fork(
            id=secrets.token_hex(8),
            run_id=self.recording.run.id,
            step_id=self.call.step.id,
            created_at=datetime.now(UTC),
            options={name: value for name in _OPTIONS if (value := getattr(self.trial, name)) is not None},
            check=_plain(self.check) if self.check else None,
            check_summary=self._check_summary,
            recording_passed=self.verdict(self._recorded_conduct(), is_over=True),
            arms=self.arms,
            samples=[Sample(arm=arm) for _ in range(self.samples) for arm in range(len(self.arms))],
            estimate=self.estimate,
            progress=Progress(samples=self.estimate.samples),
            blame=self.blame,
            warnings=list(self.warnings),
        )

    def verdict(self, conduct: checks.Conduct, is_over: bool) -> bool | None:
        return checks.verdict(self.check, conduct, is_over) if self.check else None

    def earlier_steps(self, arm: int) -> list[Copy]:
        return copies.with_edited_results(self._steps_before, self.recording, self.starts[arm])

    def steps_of(self, result: Result) -> list[Copy]:
        if result not in self._copies_of:
            self._copies_of[result] = copies.steps_of(result)
        return self._copies_of[result]

    @cached_property
    def _steps_before(self) -> list[Copy]:
        return copies.steps_before(self.recording, self.call)

    def _recorded_conduct(self) -> checks.Conduct:
        chain = list(chain_from(self.call))[: self.max_steps]
        replies = [call.reply for call in chain if call.reply]
        return checks.Conduct(
            calls=[(call.name, call.arguments) for reply in replies for call in calls_in(reply)],
            answers=list(filter(None, map(self.toolbox.answer_in, replies))),
            had_error=any(result.error for result in self.recording.results if result.asker in chain),
        )

    def _warnings(self) -> list[Notice]:
        found = list(caveats_of(self.recording, self.call, bool(self.trial.replay_user)))
        found += [each for start in self.starts for each in start.warnings]
        found += self.starts[0].first_request().warnings + self._on_cost()
        if self.webhook:
            found.append(_WEBHOOK)
        if len(self.arms) > 1 and not self.check:
            found.append(_NO_CHECK)
        if all(start.tools is not None for start in self.starts):
            found = [each for each in found if not each.code.startswith("tools_")]
        return list(dict.fromkeys(found))

    def _on_cost(self) -> list[Notice]:
        cost, cap = self.estimate.cost_usd, self.estimate.max_cost_usd
        if cost is not None:
            message = f"The estimate of ${cost:.4g} is above the cap of ${cap:g}, so the fork may stop early."
            return [Notice("over_cap", message)] if cost > cap else []
        models = cut(", ".join(dict.fromkeys(start.model_for(self.call) or "the model" for start in self.starts)), 200)
        if self.trial.max_cost_usd is not None:
            raise Invalid(
                f"`max_cost_usd` cannot be kept without a price for {models}. Add one in Settings, or leave it out."
            )
        return [Notice("no_price", f"There is no price for {models}, so only the limit on steps bounds the cost.")]


def plan_fork(library: Library, step_id: str, request: ForkRequest, outlets: Outlets) -> Plan:
    recording, call = library.call(step_id)
    variants = [Variant(request.edits or Edits())]
    if request.control:
        variants.append(Variant(None))
    others = [library.of(run_id) for run_id in request.results_from or []]
    return Plan(recording, call, request, variants, others, outlets)


def _arm(variant: Variant, start: Start) -> Arm:
    if variant.edits is None:
        return Arm(label="control", is_control=True)
    edits = {name: value for name, value in _plain(variant.edits).items() if value is not None}
    label = cut(variant.label or ", ".join(dict.fromkeys(start.changes)) or "no edit", _LABEL_LENGTH)
    return Arm(label=label, edits=edits, failing=variant.failing, passing=variant.passing)


def _plain(value: msgspec.Struct) -> dict[str, Any]:
    with as_written():
        fields: dict[str, Any] = loads(dumps(value))
    return fields
