import { memo, useMemo } from "react";
import type { DiffRow } from "../api/types";
import { kindOf } from "../diff/lines";
import { Cells } from "../player/Cells";
import { Controls, leaveFocus } from "../player/Controls";
import { oneLine } from "../ui/format";
import { useKeys } from "../ui/useKeys";
import { relationOf } from "./PairedSteps";
import type { PairPlayer } from "./usePairPlayer";

/** The player's bar, for two runs at once. */
export function PairBar({ player, rows, row }: { player: PairPlayer; rows: DiffRow[]; row: DiffRow }) {
  const steps = useMemo(() => rows.flatMap(({ a, b }) => b ?? a ?? []), [rows]);
  const { position, goTo } = player;
  const [inA, inB] = [row.a, row.b].map((step) => (step ? oneLine(step.name) : "nothing"));

  const differing = useMemo(() => rows.flatMap((each, at) => (each.op === "same" ? [] : at)), [rows]);
  const nextDifference = () => goTo(differing.find((at) => at > position) ?? differing[0] ?? position);
  useKeys({
    k: () => player.step("prev"),
    j: () => player.step("next"),
    Home: () => goTo(0),
    End: () => goTo(rows.length - 1),
    e: nextDifference,
  });

  return (
    <Controls
      player={player}
      steps={steps}
      position={position}
      onGoTo={goTo}
      about={`, ${relationOf(row)}: ${inA} in A, ${inB} in B`}
      slider={{ label: "Position in the two runs", under: <RowCells rows={rows} /> }}
    >
      <button
        type="button"
        className="button"
        title="Go to the next step that differs (e)"
        disabled={differing.length === 0}
        onClick={nextDifference}
        onMouseDown={leaveFocus}
      >
        Next difference
      </button>
    </Controls>
  );
}

/** Coloured where the runs differ. */
const RowCells = memo(function RowCells({ rows }: { rows: DiffRow[] }) {
  return <Cells items={rows} kindOf={worstOf} />;
});

function worstOf(rows: DiffRow[]): string {
  const kinds = rows.map(kindOf);
  if (kinds.includes("cause")) return "error";
  return kinds.includes("echo") ? "echo" : "event";
}
