import { useMemo } from "react";
import { hasStatus } from "../api/client";
import { useRun, useSteps } from "../api/queries";
import { timelineOf } from "../api/timeline";
import type { Run } from "../api/types";
import { runTitle, shortId } from "../ui/format";
import { Pending } from "../ui/States";
import { useTitle } from "../ui/useTitle";
import { RunHeader } from "./RunHeader";
import { TimelineBody } from "./TimelineBody";

export function RunPage({ id }: { id: string }) {
  const run = useRun(id);
  if (!run.data || hasStatus(run.error, 404)) return <Pending query={run} />;
  return <LoadedRun run={run.data} staleBecause={run.error} />;
}

function LoadedRun({ run, staleBecause }: { run: Run; staleBecause: Error | null }) {
  const steps = useSteps(run);
  const timeline = useMemo(() => timelineOf(run), [run]);
  useTitle(`${runTitle(run)} ${shortId(run.id)}`);
  return (
    <div className="run">
      <RunHeader run={run} staleBecause={staleBecause} />
      <TimelineBody timeline={timeline} steps={steps} />
    </div>
  );
}
