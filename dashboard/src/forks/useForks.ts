import { useQuery } from "@tanstack/react-query";
import { get } from "../api/client";
import { LIVE_MS, runPath } from "../api/queries";
import type { Answer } from "../api/types";
import { IS_RECORDING } from "../share/recording";

/** A run's newest forks. Rows come and go as the tree scrolls, so only the header `watches` for changes. */
export function useForks(runId: string, { watches = false } = {}) {
  return useQuery({
    queryKey: ["forks", runId],
    queryFn: ({ signal }) => get<Answer<"ForkPage">>(`${runPath(runId)}/forks?limit=100`, signal),
    enabled: !IS_RECORDING,
    refetchOnMount: watches,
    refetchInterval: ({ state }) =>
      watches && (state.data?.forks.some(({ status }) => status === "running") ? 2 : 15) * LIVE_MS,
  }).data;
}
