/** The map under a player's slider. */

import { memo } from "react";
import type { Step } from "../api/types";

const MOST_CELLS = 120;

/** A cell for each item, or for each stretch of a long list. `kindOf` gives its colour. */
export function Cells<Item>({ items, kindOf }: { items: Item[]; kindOf: (stretch: Item[]) => string }) {
  const size = Math.ceil(items.length / MOST_CELLS);
  const cells = [];
  for (let start = 0; start < items.length; start += size) {
    const stretch = items.slice(start, start + size);
    cells.push(<i key={start} className={`of-${kindOf(stretch)}`} style={{ flexGrow: stretch.length }} />);
  }
  return <div className="cells">{cells}</div>;
}

export const StepCells = memo(function StepCells({ steps }: { steps: Step[] }) {
  function kindOf(stretch: Step[]) {
    if (stretch.some((step) => step.status === "error")) return "error";
    return steps.length <= MOST_CELLS && stretch[0] ? stretch[0].type : "event";
  }
  return (
    <>
      <Cells items={steps} kindOf={kindOf} />
      <RunBorders steps={steps} />
    </>
  );
});

/** A tick where a session's next run begins, but no more than one to a cell. */
function RunBorders({ steps }: { steps: Step[] }) {
  const ticks = new Map<number, number>();
  for (let place = 1; place < steps.length; place++) {
    const share = place / steps.length;
    if (steps[place]?.run_id !== steps[place - 1]?.run_id) ticks.set(Math.round(share * MOST_CELLS), share);
  }
  return [...ticks].map(([cell, share]) => <i key={cell} className="run-tick" style={{ left: `${share * 100}%` }} />);
}
