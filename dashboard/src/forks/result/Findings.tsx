import { Link } from "wouter";
import { useMay } from "../../access/roles";
import { shortId } from "../../ui/format";
import { diffLink, forkEditorLink } from "../../ui/links";
import { Sides } from "../blame/Sides";
import type { Fork } from "../queries";
import { VERDICT_TONES, VerdictTag } from "../Standing";
import { Interval, passes } from "./Interval";
import { SampleCells } from "./Samples";

const HEADLINES = {
  helps: "The edit helps",
  hurts: "The edit hurts",
  "no evidence": "No evidence that the edit matters",
};

export function EffectPanel({ fork }: { fork: Fork }) {
  // An effect measured while samples wait for a result would mostly say that they are waiting.
  const effect = fork.status === "needs_tool_result" ? null : fork.effect;
  if (!fork.check) return null;
  const caveat = caveatOf(fork);
  return (
    <section className={`panel stack finding ${effect ? VERDICT_TONES[effect.verdict] : ""}`} aria-label="Effect">
      <div className="columns">
        <div className="stack">
          <h2 className="headline">{effect ? HEADLINES[effect.verdict] : passedSoFar(fork)}</h2>
          <CheckLine fork={fork} />
        </div>
        {effect && <Interval effect={effect} />}
      </div>
      {fork.arms.map(({ is_control }, arm) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an arm is known by its place
        <div key={arm} className="row arm-line">
          <span>
            {is_control ? "Controls" : "With the edit"}
            {effect && <strong> {passes(is_control ? effect.control : effect.edited)}</strong>}
          </span>
          <SampleCells fork={fork} arm={arm} />
        </div>
      ))}
      {caveat && <p className="muted">{caveat}</p>}
    </section>
  );
}

function passedSoFar({ samples, arms, status }: Fork): string {
  const own = samples.filter(({ arm }) => !arms[arm]?.is_control);
  const passed = own.filter((sample) => sample.passed).length;
  const isOpen = status === "running" || status === "needs_tool_result";
  const judged = own.filter((sample) => sample.passed !== null).length;
  if (judged === 0) return isOpen ? "No sample has been judged yet" : "No sample could be judged";
  return `${passed} of ${judged} passed${isOpen ? " so far" : ""}`;
}

function caveatOf({ effect, arms, status }: Fork): string | null {
  if (!arms.some((arm) => arm.is_control)) return "Without controls, this does not show that the edit is the reason.";
  if (status === "needs_tool_result") return "The effect is given once no sample waits for a result.";
  if (!effect) return "The effect is given at the end, since stopping at a good moment would bias it.";
  if (status === "cancelled") return "This counts only the samples that ended first, which may not be typical.";
  const isOpen = effect.verdict === "no evidence";
  return isOpen ? "The interval includes zero, so chance could explain this. More samples narrow it." : null;
}

function CheckLine({ fork }: { fork: Fork }) {
  return (
    <p className="muted check-line">
      {fork.blame?.check_is_guessed && <span className="tag amber">guessed check</span>} A sample passes if it{" "}
      {fork.check_summary}.
      {fork.recording_passed !== null && ` The recording ${fork.recording_passed ? "passes" : "does not"}.`}
    </p>
  );
}

export function Ranking({ fork, blame }: { fork: Fork; blame: NonNullable<Fork["blame"]> }) {
  const control = fork.arms.length - 1;
  const order = blame.ranking.length > 0 ? blame.ranking : [...Array(control).keys()];
  return (
    <>
      <section className={`panel stack finding ${blame.cause === null ? "" : "green"}`} aria-label="Finding">
        <h2 className="headline">{blame.summary ?? "The differences are ranked when all samples have ended."}</h2>
        <CheckLine fork={fork} />
        <div className="row arm-line">
          <span>Controls{fork.effect && <strong> {passes(fork.effect.control)}</strong>}</span>
          <SampleCells fork={fork} arm={control} />
          <Link className="button small push" href={diffLink(blame.passing_run_id, fork.run_id)}>
            Diff with passing run {shortId(blame.passing_run_id)}
          </Link>
        </div>
      </section>
      <section className="stack" aria-label="Differences">
        <h2 className="eyebrow">Each difference, swapped in alone</h2>
        {order.map((place) => (
          <Difference key={place} fork={fork} place={place} isCause={place === blame.cause} />
        ))}
        {blame.untested.length > 0 && <p className="muted text">Not tested: {blame.untested.join("; ")}</p>}
      </section>
    </>
  );
}

function Difference({ fork, place, isCause }: { fork: Fork; place: number; isCause: boolean }) {
  const mayFork = useMay("edit");
  const arm = fork.arms[place];
  if (!arm) return null;
  return (
    <article className="panel stack difference">
      <div className="columns">
        <div className="stack">
          <div className="row">
            <h3 className="text">{arm.label}</h3>
            {isCause ? <span className="tag green">the cause</span> : arm.effect && <VerdictTag {...arm.effect} />}
          </div>
          <div className="row arm-line">
            {arm.effect && <span>Passed: {passes(arm.effect.edited)}</span>}
            <SampleCells fork={fork} arm={place} />
          </div>
        </div>
        {arm.effect && <Interval effect={arm.effect} />}
      </div>
      <Sides arm={arm} />
      {mayFork && (
        <Link className="more" href={forkEditorLink(fork.step_id, { from: fork.id, arm: place })}>
          Fork with this swapped in
        </Link>
      )}
    </article>
  );
}
