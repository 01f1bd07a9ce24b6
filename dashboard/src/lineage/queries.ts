import { withParams } from "../api/client";
import { stepPath, useStepPayload } from "../api/queries";
import type { Answer, Run } from "../api/types";

export type TracedValue = Answer<"TracedValue">;
export type Source = Answer<"Source">;

/** The server's limit. */
export const LONGEST_PHRASE = 2000;

/** Of the step's own values, or of a phrase. */
export function useLineage(run: Run, stepId: string, text?: string) {
  return useStepPayload<Answer<"Lineage">>(run, withParams(`${stepPath(stepId)}/lineage`, { text }));
}
