import { useEffect, useEffectEvent, useState } from "react";
import type { DiffRow } from "../api/types";
import { rowId } from "../diff/lines";
import { shownMs } from "../player/pace";
import type { PlayerState } from "../player/usePlayer";
import { useSelection } from "../run/useSelection";

export type PairPlayer = ReturnType<typeof usePairPlayer>;

/** Moves through a diff's rows. It keeps its own time, so a recording with no server can use it. */
export function usePairPlayer(rows: DiffRow[]) {
  const [stepId, select] = useSelection();
  const [state, setState] = useState<PlayerState>("paused");
  const [speed, setSpeed] = useState(1);
  const found = rows.findIndex(({ a, b }) => stepId !== undefined && (a?.id === stepId || b?.id === stepId));
  const position = Math.max(0, found);
  const isLast = position === rows.length - 1;

  function show(wanted: number) {
    const row = rows[Math.max(0, Math.min(rows.length - 1, wanted))];
    if (row) select(rowId(row));
  }

  function goTo(wanted: number) {
    setState("paused");
    show(wanted);
  }

  function toggle() {
    if (state !== "playing" && isLast) show(0);
    setState(state === "playing" ? "paused" : "playing");
  }

  const advance = useEffectEvent((from: number) => (isLast ? setState("ended") : show(from + 1)));
  const tookMs = Math.max(rows[position]?.a?.duration_ms ?? 0, rows[position]?.b?.duration_ms ?? 0);
  useEffect(() => {
    if (state !== "playing") return;
    const timer = setTimeout(() => advance(position), shownMs(tookMs, speed));
    return () => clearTimeout(timer);
  }, [state, position, tookMs, speed]);

  const step = (action: "next" | "prev") => goTo(position + (action === "next" ? 1 : -1));
  return { position, state, isPlaying: state === "playing", error: null, speed, setSpeed, step, goTo, toggle };
}
