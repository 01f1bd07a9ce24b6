import { useState } from "react";
import type { Breakpoint, Step } from "../api/types";
import { ScrubberMarks } from "../review/ScrubberMarks";
import { oneLine, STEP_TYPES } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { BreakpointsDialog } from "./BreakpointsDialog";
import { StepCells } from "./Cells";
import { Controls } from "./Controls";
import type { Player } from "./usePlayer";

type Props = {
  player: Player;
  steps: Step[];
  selected: Step;
  breakpoints: Breakpoint[];
  onScrub: (step: Step | undefined) => void;
  onBreakpoints: (breakpoints: Breakpoint[]) => void;
};

export function PlayerBar({ player, steps, selected, breakpoints, onScrub, onBreakpoints }: Props) {
  const [editing, setEditing] = useState(false);
  useKeys({ B: () => setEditing(true) });
  const failure = selected.status === "error" ? ", failed" : "";
  return (
    <Controls
      player={player}
      steps={steps}
      position={steps.indexOf(selected)}
      onGoTo={(position) => onScrub(steps[position])}
      about={`: ${STEP_TYPES[selected.type]} ${oneLine(selected.name)}${failure}`}
      slider={{
        label: "Position in the run",
        under: <StepCells steps={steps} />,
        over: <ScrubberMarks steps={steps} />,
      }}
    >
      <button type="button" className="button" title="Breakpoints (Shift B)" onClick={() => setEditing(true)}>
        Breakpoints
        {breakpoints.length > 0 && <span className="tag red">{breakpoints.length}</span>}
      </button>
      {editing && (
        <BreakpointsDialog
          steps={steps}
          breakpoints={breakpoints}
          onChange={onBreakpoints}
          onClose={() => setEditing(false)}
        />
      )}
    </Controls>
  );
}
