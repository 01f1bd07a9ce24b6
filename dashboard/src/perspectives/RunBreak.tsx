import type { Timeline } from "../api/timeline";
import { count, moment } from "../ui/format";

/** Where a session's next run begins. */
export function RunBreak({ timeline: { kind, runs }, runId }: { timeline: Timeline; runId: string }) {
  const place = runs.findIndex((run) => run.id === runId);
  const run = runs[place];
  if (kind === "run" || !run) return null;
  return (
    <p className="run-break">
      Run {count(place + 1)}
      {run.started_at && ` · ${moment(run.started_at)}`}
    </p>
  );
}
