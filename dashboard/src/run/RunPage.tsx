import "./run.css";
import { useMemo } from "react";
import { hasStatus } from "../api/client";
import { useRun, useSteps } from "../api/queries";
import { timelineOf } from "../api/timeline";
import type { Run } from "../api/types";
import { runTitle, shortId } from "../ui/format";
import { Empty, Pending } from "../ui/States";
import { useTitle } from "../ui/useTitle";
import { Debugger } from "./Debugger";
import { RunHeader } from "./RunHeader";
import { useFreshTotals } from "./useFreshTotals";

export function RunPage({ id }: { id: string }) {
  const run = useRun(id);
  if (!run.data || hasStatus(run.error, 404)) return <Pending query={run} />;
  return <LoadedRun run={run.data} staleBecause={run.error} />;
}

function LoadedRun({ run, staleBecause }: { run: Run; staleBecause: Error | null }) {
  const steps = useSteps(run);
  const timeline = useMemo(() => timelineOf(run), [run]);
  useFreshTotals(run);
  useTitle(`${runTitle(run)} ${shortId(run.id)}`);
  return (
    <div className="run">
      <RunHeader run={run} staleBecause={staleBecause} />
      {!steps.data && <Pending query={steps} />}
      {steps.data?.length === 0 && (
        <Empty icon="info" title="No steps">
          <p>
            {run.status === "running" ? "They will appear here as they arrive." : "None was recorded for this run."}
          </p>
        </Empty>
      )}
      {steps.data && <Debugger timeline={timeline} steps={steps.data} />}
    </div>
  );
}
