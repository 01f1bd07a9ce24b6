import { useEffect, useEffectEvent, useState } from "react";
import type { DiffRow } from "../api/types";
import { rowId } from "../diff/lines";
import { useSelection } from "../run/useSelection";

/** As in a run's replay: at speed 1 a step is shown for as long as it took, within these bounds. */
const SHORTEST_MS = 400;
const LONGEST_MS = 2000;

export type PairPlayer = ReturnType<typeof usePairPlayer>;

/** Moves through a diff's rows. It keeps its own time, so a recording with no server can use it. */
export function usePairPlayer(rows: DiffRow[]) {
  const [stepId, select] = useSelection();
  const [state, setState] = useState<"Paused" | "Playing" | "Ended">("Paused");
  const [speed, setSpeed] = useState(1);
  const found = rows.findIndex(({ a, b }) => stepId !== undefined && (a?.id === stepId || b?.id === stepId));
  const position = Math.max(0, found);
  const isLast = position === rows.length - 1;

  function show(wanted: number) {
    const row = rows[Math.max(0, Math.min(rows.length - 1, wanted))];
    if (row) select(rowId(row));
  }

  function goTo(wanted: number) {
    setState("Paused");
    show(wanted);
  }

  function toggle() {
    if (state !== "Playing" && isLast) show(0);
    setState(state === "Playing" ? "Paused" : "Playing");
  }

  const advance = useEffectEvent((from: number) => (isLast ? setState("Ended") : show(from + 1)));
  const tookMs = Math.max(rows[position]?.a?.duration_ms ?? 0, rows[position]?.b?.duration_ms ?? 0);
  useEffect(() => {
    if (state !== "Playing") return;
    const timer = setTimeout(() => advance(position), Math.min(LONGEST_MS, Math.max(SHORTEST_MS, tookMs)) / speed);
    return () => clearTimeout(timer);
  }, [state, position, tookMs, speed]);

  return { position, state, speed, setSpeed, goTo, toggle };
}
