import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext } from "react";
import { get } from "../api/client";
import { LIVE_MS, runPath } from "../api/queries";
import type { Answer, Run } from "../api/types";

export type Suspect = Answer<"Suspect">;

export const KINDS: Record<Suspect["kind"], string> = {
  loop: "Loop",
  repeated_call: "Repeated call",
  ignored_error: "Ignored error",
  invented_argument: "Invented argument",
  context_dropped: "Context dropped",
  context_near_limit: "Near the limit",
  cut_off: "Cut off",
  rare_action: "Rare action",
  error: "Error",
};

/** Those of the run on the page, the strongest first. */
export const ShownSuspects = createContext<Suspect[] | undefined>(undefined);

/** The server reads the whole run for them, so a caller that does not `ask` only hears what another was told. */
export function useSuspects(run: Run, { asks }: { asks: boolean }) {
  const isRunning = run.status === "running";
  return useQuery({
    queryKey: ["suspects", run.id, isRunning || run.step_count],
    queryFn: ({ signal }) => get<Answer<"Suspects">>(`${runPath(run.id)}/suspects?limit=100`, signal),
    enabled: asks,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (isRunning || state.error !== null) && 10 * LIVE_MS,
    staleTime: 60_000,
  });
}
