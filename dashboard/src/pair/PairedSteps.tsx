import { Link } from "wouter";
import { useFullStep } from "../api/queries";
import type { DiffRow, Run, Step } from "../api/types";
import { Changes } from "../diff/Changes";
import { kindOf, rowId } from "../diff/lines";
import { ValueCard } from "../payload/ValueCard";
import { InputOutput } from "../step/InputOutput";
import { StepIcon } from "../ui/Badges";
import { CrashGuard } from "../ui/CrashGuard";
import { duration, oneLine } from "../ui/format";
import { stepLink } from "../ui/links";
import { Pending } from "../ui/States";
import { type Both, SIDES } from "./pairing";

const TONES: Record<string, string> = { cause: "red", echo: "amber" };

export function relationOf(row: DiffRow): string {
  if (!row.a || !row.b) return `only in ${row.a ? "A" : "B"}`;
  return row.op === "same" ? "equal" : "different";
}

/** One row of the diff: the two steps, and below them how they differ, or else what they hold. */
export function PairedSteps({ row, runs }: { row: DiffRow; runs: Both<Run> }) {
  const kind = kindOf(row);
  return (
    <section className="paired-steps" aria-label="Paired steps">
      <div className="paired-heads" data-paired={row.a !== null && row.b !== null}>
        <Head side="A" step={row.a} />
        <span className={`tag ${TONES[kind] ?? ""}`}>{relationOf(row) + (kind === "equal" ? "" : `: ${kind}`)}</span>
        <Head side="B" step={row.b} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div key={rowId(row)} className="paired-body" tabIndex={0}>
        <CrashGuard>
          {row.changes.length > 0 && row.a && row.b ? (
            <Changes changes={row.changes} />
          ) : (
            <div className="columns">
              {SIDES.map((side) => (
                <div key={side} className="stack">
                  {row[side] && <Content run={runs[side]} step={row[side]} />}
                </div>
              ))}
            </div>
          )}
        </CrashGuard>
      </div>
    </section>
  );
}

function Head({ side, step }: { side: string; step: Step | null }) {
  if (!step) return <div className="paired-head missing muted">Run {side} has no such step.</div>;
  const failed = step.status === "error";
  return (
    <Link className="paired-head" href={stepLink(step.id)} title={`Open this step in run ${side}`}>
      <span className="row">
        <StepIcon type={step.type} failed={failed} />
        <strong className="clip">{oneLine(step.name)}</strong>
        {step.agent && step.agent !== step.name && <span className="clip grow muted">{oneLine(step.agent)}</span>}
        {step.duration_ms !== null && <span className="push muted took">{duration(step.duration_ms)}</span>}
      </span>
      <span className={`clip ${failed ? "danger" : "muted"}`}>{oneLine(step.error ?? step.gist)}</span>
    </Link>
  );
}

function Content({ run, step }: { run: Run; step: Step }) {
  const query = useFullStep(run, step.id);
  const full = query.data;
  if (!full) return <Pending query={query} />;
  if (step.type !== "llm_call") return <InputOutput step={full} />;
  return (
    <>
      {full.reasoning !== null && <ValueCard title="Reasoning" value={full.reasoning} />}
      {full.output === null ? (
        <p className="muted">No output was recorded for this step.</p>
      ) : (
        <ValueCard title="Output" value={full.output} />
      )}
    </>
  );
}
