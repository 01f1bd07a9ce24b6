import "./diff.css";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMay } from "../access/roles";
import { withParams } from "../api/client";
import { useDiff, useNearestPassing, useRun } from "../api/queries";
import type { Run } from "../api/types";
import { ExportButton } from "../share/ExportButton";
import { Stale, Warnings } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { blameLink, diffLink } from "../ui/links";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { AlignedRows } from "./AlignedRows";
import { Changes } from "./Changes";
import { Divergences } from "./Divergences";
import { HowMatched, NoPassingRun } from "./Nearest";
import { RunSide } from "./RunSide";
import { Setup } from "./Setup";
import { Totals } from "./Totals";

export function DiffPage() {
  const { a, b } = useParams();
  useTitle("Diff");
  if (a && b) return <TwoRuns key={`${a} ${b}`} aId={a} bId={b} />;
  if (b) return <AgainstNearest key={b} id={b} />;
  return (
    <Empty icon="compare" title="A diff needs two runs">
      <p>Tick two in the list, or choose “Diff” on a run that had trouble.</p>
      <BackToRuns />
    </Empty>
  );
}

function AgainstNearest({ id }: { id: string }) {
  const run = useRun(id);
  const nearest = useNearestPassing(id);
  if (!run.data) return <Pending query={run} />;
  if (!nearest.data) return <Pending query={nearest} />;
  if (!nearest.data.run) return <NoPassingRun run={run.data} />;
  return <TwoRuns aId={nearest.data.run.id} bId={id} note={<HowMatched nearest={nearest.data} />} />;
}

function TwoRuns({ aId, bId, note }: { aId: string; bId: string; note?: ReactNode }) {
  const a = useRun(aId);
  const b = useRun(bId);
  const mayFork = useMay("edit");
  if (!a.data) return <Pending query={a} />;
  if (!b.data) return <Pending query={b} />;
  return (
    <div className="page diff">
      <div className="row">
        <h1 className="page-title">Diff</h1>
        {note}
        <Link className="button push" href={diffLink(bId, aId)} replace>
          <Icon name="compare" /> Swap A and B
        </Link>
        <Link className="button" href={withParams("/side-by-side", { a: aId, b: bId })}>
          <Icon name="play" /> Play side by side
        </Link>
        {mayFork && <BlameLink failing={bId} passing={aId} />}
        <ExportButton pair={[a.data, b.data]} />
      </div>
      <Stale error={a.error ?? b.error} />
      <div className="columns">
        <RunSide side="a" run={a.data} />
        <RunSide side="b" run={b.data} />
      </div>
      <Comparison a={a.data} b={b.data} />
    </div>
  );
}

function BlameLink({ failing, passing }: { failing: string; passing: string }) {
  const [, navigate] = useLocation();
  const blame = blameLink(failing, passing);
  useKeys({ b: () => navigate(blame) });
  return (
    <Link className="button" href={blame} title="Swap each difference in, and measure which is the cause (b)">
      <Icon name="fork" /> Test the blame
    </Link>
  );
}

function Comparison({ a, b }: { a: Run; b: Run }) {
  const query = useDiff(a, b);
  const diff = query.data;
  if (!diff) return <Pending query={query} />;
  return (
    <>
      <Warnings notices={diff.warnings} />
      <Divergences diff={diff} />
      <Setup changes={diff.setup_changes} />
      <Totals a={a} b={b} />
      {diff.rows.length > 0 && <AlignedRows diff={diff} />}
      {diff.run_changes.length > 0 && (
        <section className="stack" aria-label="How the runs ended">
          <h2 className="eyebrow">How the runs ended</h2>
          <div className="panel">
            <Changes changes={diff.run_changes} />
          </div>
        </section>
      )}
    </>
  );
}
