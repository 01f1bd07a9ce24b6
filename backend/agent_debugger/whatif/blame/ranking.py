"""Orders a blame's differences by their effect, and names a cause only on evidence."""

from agent_debugger.model.forks import Blame, Effect, Fork


def rank(fork: Fork, blame: Blame) -> None:
    effects = {position: arm.effect for position, arm in enumerate(fork.arms) if arm.effect}
    blame.ranking = sorted(effects, key=lambda position: _strength(effects[position]), reverse=True)
    helping = [position for position in blame.ranking if effects[position].verdict == "helps"]
    blame.cause = helping[0] if helping else None
    fork.effect = effects[blame.ranking[0]]
    tried = f"Of the {len(effects)} differences tried" if len(effects) > 1 else "With only one difference to try"
    control = fork.effect.control
    if blame.cause is None:
        blame.summary = f"{tried}, there is no evidence for a cause."
        if control.judged and control.passed == control.judged:
            blame.summary += " Every control passed, so the failure did not come back."
        return
    edited = effects[blame.cause].edited
    blame.summary = (
        f"{tried}, the cause is {fork.arms[blame.cause].label}: with it as in the passing run, "
        f"{edited.passed} of {edited.judged} samples passed, against {control.passed} of {control.judged} controls."
    )
    if len(helping) > 1:
        blame.summary += f" {len(helping) - 1} more of them help too."


def _strength(effect: Effect) -> tuple[bool, float, float]:
    return effect.verdict == "helps", -2 if effect.difference is None else effect.difference, effect.interval[0]
