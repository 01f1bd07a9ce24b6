import "../diff/diff.css";
import "./pair.css";
import { Link } from "wouter";
import { withParams } from "../api/client";
import { useDiff, useRun } from "../api/queries";
import type { Diff, Run } from "../api/types";
import { rowId } from "../diff/lines";
import { ExportButton } from "../share/ExportButton";
import { Mishaps, Status } from "../ui/Badges";
import { Stale, Warnings } from "../ui/Callout";
import { runTitle, shortId } from "../ui/format";
import { Icon } from "../ui/Icon";
import { runLink } from "../ui/links";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { PairBar } from "./PairBar";
import { PairedGraphs } from "./PairedGraphs";
import { PairedSteps } from "./PairedSteps";
import { type Both, SIDES, type Side } from "./pairing";
import { usePairPlayer } from "./usePairPlayer";

export function SideBySidePage() {
  const { a, b } = useParams();
  useTitle("Side by side");
  if (a && b) return <TwoRuns key={`${a} ${b}`} aId={a} bId={b} />;
  return (
    <Empty icon="compare" title="Playing side by side needs two runs">
      <p>Tick two in the list and compare them, then choose “Play side by side”.</p>
      <BackToRuns />
    </Empty>
  );
}

function TwoRuns({ aId, bId }: { aId: string; bId: string }) {
  const a = useRun(aId);
  const b = useRun(bId);
  if (!a.data) return <Pending query={a} />;
  if (!b.data) return <Pending query={b} />;
  return <Aligned runs={{ a: a.data, b: b.data }} error={a.error ?? b.error} />;
}

type Props = { runs: Both<Run>; error: Error | null };

function Aligned({ runs, error }: Props) {
  const query = useDiff(runs.a, runs.b);
  return query.data ? <Playing runs={runs} error={error} diff={query.data} /> : <Pending query={query} />;
}

function Playing({ runs, error, diff }: Props & { diff: Diff }) {
  const player = usePairPlayer(diff.rows);
  const row = diff.rows[player.position];
  if (!row) {
    return (
      <Empty icon="compare" title="Neither run has a step to play">
        <BackToRuns />
      </Empty>
    );
  }
  return (
    <div className="pair">
      <header className="stack">
        <div className="row">
          <h1 className="page-title">Side by side</h1>
          <p className="clip grow muted" title={diff.first_divergence?.summary}>
            {diff.first_divergence?.summary ?? "The two runs took the same steps."}
          </p>
          <Link className="button" href={withParams("/diff", { a: runs.a.id, b: runs.b.id, row: rowId(row) })}>
            <Icon name="compare" /> Diff
          </Link>
          <ExportButton pair={[runs.a, runs.b]} />
        </div>
        <Stale error={error} />
        <Warnings notices={diff.warnings} />
        <div className="columns">
          {SIDES.map((side) => (
            <RunName key={side} side={side} run={runs[side]} />
          ))}
        </div>
      </header>
      <PairedSteps row={row} runs={runs} />
      <PairedGraphs runs={runs} rows={diff.rows} position={player.position} />
      <PairBar player={player} rows={diff.rows} row={row} />
    </div>
  );
}

function RunName({ side, run }: { side: Side; run: Run }) {
  return (
    <div className="row">
      <span className={`side side-${side}`}>{side.toUpperCase()}</span>
      <Link className="clip" href={runLink(run.id)}>
        <strong>{runTitle(run)}</strong> <span className="mono">{shortId(run.id)}</span>
      </Link>
      <Status status={run.status} />
      <Mishaps run={run} />
    </div>
  );
}
