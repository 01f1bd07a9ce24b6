import { useEffect, useState } from "react";
import type { Run } from "../api/types";
import { useSuspects } from "./useSuspects";

const SHORT_RUN_STEPS = 300;
const PATIENCE_MS = 600;
const SIGNS_OF_USE = ["pointerdown", "keydown", "wheel"];

/**
 * The step that a run opens on if `isWanted` at first: its first suspect, unless the user has stirred before it is
 * known. A short run `isAwaited` for a moment, so that no other step flashes by.
 */
export function useOpeningSuspect(run: Run, isWanted: boolean) {
  const [isUndecided, setUndecided] = useState(isWanted);
  const [isPatient, setPatient] = useState(isWanted && run.step_count <= SHORT_RUN_STEPS);
  const [stepId, setStepId] = useState<string>();
  const { data, error } = useSuspects(run, { asks: isPatient });

  if (isUndecided && (data || error)) {
    setStepId(data?.suspects[0]?.step_id);
    setUndecided(false);
  }

  useEffect(() => {
    if (!isUndecided) return;
    const stayPut = () => setUndecided(false);
    const timer = setTimeout(setPatient, PATIENCE_MS, false);
    for (const sign of SIGNS_OF_USE) addEventListener(sign, stayPut, { capture: true, passive: true });
    return () => {
      clearTimeout(timer);
      for (const sign of SIGNS_OF_USE) removeEventListener(sign, stayPut, { capture: true });
    };
  }, [isUndecided]);

  return { stepId, isAwaited: isUndecided && isPatient, suspects: data?.suspects };
}
