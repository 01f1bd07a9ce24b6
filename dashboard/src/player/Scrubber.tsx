import { memo } from "react";
import type { Step } from "../api/types";
import { ScrubberMarks } from "../review/ScrubberMarks";

const MOST_CELLS = 120;

type Props = { steps: Step[]; position: number; description: string; onScrub: (step: Step | undefined) => void };

/** A slider over a map of the run: a cell for each step, or for each stretch of a long run. */
export function Scrubber({ steps, position, description, onScrub }: Props) {
  // Half a step's room on each side puts the thumb on the middle of its cell.
  const margin = `calc(${50 / steps.length}% - var(--thumb) / 2)`;
  return (
    <div className="scrubber">
      <Cells steps={steps} />
      <RunBorders steps={steps} />
      <input
        type="range"
        aria-label="Position in the run"
        aria-valuetext={description}
        style={{ marginInline: margin }}
        min={0}
        max={steps.length - 1}
        value={position}
        onChange={(event) => onScrub(steps[event.target.valueAsNumber])}
      />
      <ScrubberMarks steps={steps} />
    </div>
  );
}

const Cells = memo(function Cells({ steps }: { steps: Step[] }) {
  const size = Math.ceil(steps.length / MOST_CELLS);
  const cells = [];
  for (let start = 0; start < steps.length; start += size) {
    const stretch = steps.slice(start, start + size);
    const kind = stretch.some((step) => step.status === "error") ? "error" : size === 1 ? stretch[0]?.type : "event";
    cells.push(<i key={start} className={`of-${kind}`} style={{ flexGrow: stretch.length }} />);
  }
  return <div className="cells">{cells}</div>;
});

/** A tick where a session's next run begins, but no more than one to a cell. */
const RunBorders = memo(function RunBorders({ steps }: { steps: Step[] }) {
  const ticks = new Map<number, number>();
  for (let place = 1; place < steps.length; place++) {
    const share = place / steps.length;
    if (steps[place]?.run_id !== steps[place - 1]?.run_id) ticks.set(Math.round(share * MOST_CELLS), share);
  }
  return [...ticks].map(([cell, share]) => <i key={cell} className="run-tick" style={{ left: `${share * 100}%` }} />);
});
