import { Link } from "wouter";
import { useDiff } from "../../api/queries";
import type { Run } from "../../api/types";
import { Divergences } from "../../diff/Divergences";
import { difference } from "../../diff/Totals";
import { Mishaps, OutcomeTag, Status } from "../../ui/Badges";
import { cost, count, duration, plural, shortId } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { diffLink } from "../../ui/links";
import { Pending } from "../../ui/States";
import type { Comparison, Fork } from "../queries";
import { armName } from "./Samples";

const FIGURES = [
  { key: "cost_usd", label: "Cost", format: cost },
  { key: "duration_ms", label: "Duration", format: duration },
  { key: "total_tokens", label: "Tokens", format: count },
  { key: "llm_calls", label: "Model calls", format: count },
  { key: "tool_calls", label: "Tool calls", format: count },
] as const;

type ArmFigures = Comparison["arms"][number];

/** The parent and the mean of each arm. */
export function Beside({ fork, comparison: { parent, arms } }: { fork: Fork; comparison: Comparison }) {
  const known = FIGURES.filter(({ key }) => [parent, ...arms].some((each) => each[key] !== null));
  return (
    <section className="panel beside" aria-label="Comparison">
      <table className="numbers">
        <thead>
          <tr>
            <th className="eyebrow">Against the parent</th>
            <th>Outcome</th>
            {known.map(({ label }) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Parent</th>
            <td>
              <Ending run={parent} />
            </td>
            {known.map(({ key, format }) => (
              <td key={key}>{format(parent[key])}</td>
            ))}
          </tr>
          {arms.map((arm, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: an arm is known by its place
            <tr key={place}>
              <th scope="row">
                {armName(fork, place)}
                {arm.runs.length > 1 && <span className="muted">, mean of {count(arm.runs.length)}</span>}
              </th>
              <td>{arm.runs.length === 1 && arm.runs[0] ? <Ending run={arm.runs[0]} /> : outcomes(arm)}</td>
              {known.map(({ key, format }) => {
                const mean = arm[key] !== null && format === count ? Math.round(arm[key] * 10) / 10 : arm[key];
                return (
                  <td key={key}>
                    {format(mean)} <small className="muted">{difference(parent[key], mean, format)}</small>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">A sample's figures include the recorded steps before the fork.</p>
    </section>
  );
}

function Ending({ run }: { run: Run }) {
  return (
    <span className="row">
      <Status status={run.status} />
      <Mishaps run={run} />
      {run.outcome !== "failure" && run.status !== "failed" && <OutcomeTag outcome={run.outcome} />}
    </span>
  );
}

function outcomes({ runs, successes, failures }: ArmFigures): string {
  if (successes + failures > 0) return `${count(successes)} of ${count(successes + failures)} passed`;
  return `${count(runs.filter(({ status }) => status === "completed").length)} of ${plural(runs.length, "run")} completed`;
}

export function FirstDivergence({ parent, sample }: { parent: Run; sample: Run }) {
  const diff = useDiff(parent, sample);
  return (
    <section className="stack" aria-label="Diff">
      <div className="row">
        <h2 className="eyebrow grow">The parent (A) and sample {shortId(sample.id)} (B)</h2>
        <Link className="button small" href={diffLink(parent.id, sample.id)} title="The full diff (d)">
          <Icon name="compare" /> Full diff
        </Link>
      </div>
      {diff.data ? <Divergences diff={diff.data} /> : <Pending query={diff} />}
    </section>
  );
}
