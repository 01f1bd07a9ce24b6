import { Link } from "wouter";
import { cost, duration, oneLine, shortId } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { diffLink, runLink } from "../../ui/links";
import { Paged } from "../../ui/Paged";
import type { Comparison, Fork, Sample } from "../queries";
import { ForkStatus, STATUSES } from "../Standing";

const lookOf = ({ passed, status }: Sample) => (passed === null ? status : passed ? "passed" : "missed");
const verdictOf = ({ passed, status }: Sample) =>
  passed === null ? STATUSES[status][1].toLowerCase() : passed ? "passed" : "did not pass";

/** An arm at a glance. The cells are for the mouse: the list of samples has the same links. */
export function SampleCells({ fork, arm }: { fork: Fork; arm: number }) {
  const samples = fork.samples.filter((sample) => sample.arm === arm);
  return (
    <span className="sample-cells">
      {samples.map((sample, place) => {
        const [key, label] = [sample.run_id ?? place, `Sample ${place + 1}: ${verdictOf(sample)}`];
        if (!sample.run_id) return <span key={key} title={label} />;
        return (
          <Link
            key={key}
            className={lookOf(sample)}
            href={runLink(sample.run_id)}
            tabIndex={-1}
            title={label}
            aria-label={label}
          >
            {sample.passed !== null && <Icon name={sample.passed ? "check" : "close"} />}
          </Link>
        );
      })}
    </span>
  );
}

export function SampleList({ fork, comparison }: { fork: Fork; comparison?: Comparison }) {
  const runs = new Map(comparison?.arms.flatMap(({ runs }) => runs.map((run) => [run.id, run] as const)));
  const started = fork.samples.filter(({ run_id }) => run_id).sort((one, other) => one.arm - other.arm);
  if (started.length === 0) return null;
  return (
    <section className="stack" aria-label="Samples">
      <h2 className="eyebrow">Samples</h2>
      <div className={`panel sample-list ${fork.blame ? "of-blame" : ""}`}>
        <Paged items={started} size={20}>
          {(sample) => {
            const id = sample.run_id ?? "";
            const run = runs.get(id);
            const words = sample.reason ?? run?.output ?? "";
            return (
              <div className="row">
                <Link className="mono" href={runLink(id)} aria-label={`Run ${shortId(id)}`} data-row>
                  {shortId(id)}
                </Link>
                <span className="standing">
                  {sample.passed === null ? (
                    <ForkStatus status={sample.status} />
                  ) : (
                    <span className={`tag ${sample.passed ? "green" : "red"}`}>{verdictOf(sample)}</span>
                  )}
                </span>
                {fork.arms.length > 1 && <span className="muted clip arm">{armName(fork, sample.arm)}</span>}
                <span className={`clip grow ${sample.status === "failed" ? "danger" : ""}`} title={oneLine(words)}>
                  {oneLine(words)}
                </span>
                <span className="muted figure">{cost(run?.cost_usd ?? null)}</span>
                <span className="muted figure">{duration(run?.duration_ms ?? null)}</span>
                <Link className="button small" href={diffLink(fork.run_id, id)}>
                  Diff
                </Link>
              </div>
            );
          }}
        </Paged>
      </div>
    </section>
  );
}

export function armName({ arms, blame }: Fork, place: number): string {
  if (arms[place]?.is_control) return "Control";
  return blame ? oneLine(arms[place]?.label ?? "") : "Fork";
}
