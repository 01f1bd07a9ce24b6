import "./run.css";
import type { UseQueryResult } from "@tanstack/react-query";
import { ShownTimeline, type Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import { Overview } from "../overview/Overview";
import { Empty, Pending } from "../ui/States";
import { useParams } from "../ui/useParams";
import { Debugger } from "./Debugger";
import { useFreshTotals } from "./useFreshTotals";

/** What stands below the header of a run or session. */
export function TimelineBody({ timeline, steps }: { timeline: Timeline; steps: UseQueryResult<Step[]> }) {
  const isOverview = useParams().level === "overview";
  useFreshTotals(...timeline.runs);
  if (!steps.data) return <Pending query={steps} />;
  if (steps.data.length === 0 && !isOverview) {
    const isRunning = timeline.runs.some((run) => run.status === "running");
    return (
      <Empty icon="info" title="No steps">
        <p>{isRunning ? "They will appear here as they arrive." : `None was recorded for this ${timeline.kind}.`}</p>
      </Empty>
    );
  }
  const Level = isOverview ? Overview : Debugger;
  return (
    <ShownTimeline value={timeline}>
      <Level timeline={timeline} steps={steps.data} />
    </ShownTimeline>
  );
}
