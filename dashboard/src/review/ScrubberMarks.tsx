import { memo, use } from "react";
import { ShownTimeline } from "../api/timeline";
import type { Step } from "../api/types";
import { setParams } from "../ui/useParams";
import { type Thread, useThreads } from "./annotations";
import { KindIcon } from "./Kinds";
import { classOf, markOf, tooltipOf } from "./StepMarks";

/** Marks that would overlap in a long run become one. */
const MOST_MARKS = 32;

type Mark = { stepId: string; position: number; threads: Thread[] };

/** For the mouse alone: the tree's rows and the list of all notes say the same. */
export const ScrubberMarks = memo(function ScrubberMarks({ steps }: { steps: Step[] }) {
  const onSteps = useThreads(use(ShownTimeline)).data?.onSteps;
  if (!onSteps) return null;
  return (
    <div className="scrubber-marks" aria-hidden="true">
      {marksOf(steps, onSteps).map(({ stepId, position, threads }) => (
        <button
          key={stepId}
          type="button"
          tabIndex={-1}
          className={classOf(threads)}
          style={{ left: `${(100 * (position + 0.5)) / steps.length}%` }}
          title={tooltipOf(threads)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => setParams({ step: stepId, view: "notes" })}
        >
          <KindIcon kind={threads.map(markOf).find((kind) => kind !== "score") ?? "score"} />
        </button>
      ))}
    </div>
  );
});

function marksOf(steps: Step[], onSteps: Record<string, Thread[]>): Mark[] {
  const marks: Mark[] = [];
  for (const [position, step] of steps.entries()) {
    const threads = onSteps[step.id];
    if (!threads) continue;
    const last = marks.at(-1);
    if (last && position - last.position < steps.length / MOST_MARKS) last.threads.push(...threads);
    else marks.push({ stepId: step.id, position, threads: [...threads] });
  }
  return marks;
}
