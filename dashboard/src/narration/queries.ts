import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, type Params, withParams } from "../api/client";
import { useUntilChanged } from "../api/queries";
import { type Timeline, timelinePath } from "../api/timeline";
import type { Answer } from "../api/types";
import { IS_RECORDING } from "../share/recording";

export type Beat = Answer<"Beat">;
export type Narration = Answer<"Narration">;
export type RecentNarration = Answer<"RecentNarration">;

export const NARRATION = "narration";

const LIVE_MS = 3000;

export function useNarration(timeline: Timeline) {
  const path = timelinePath(timeline, "/narration", IS_RECORDING ? {} : { saved: 1 });
  return useUntilChanged(timeline.runs, [NARRATION, path], (signal) => get<Narration>(path, signal));
}

export function useRecentNarration(params: Params) {
  const path = withParams("/api/narration", { ...params, saved: 1 });
  return useQuery({
    queryKey: [NARRATION, path],
    queryFn: ({ signal }) => get<RecentNarration>(path, signal),
    refetchInterval: LIVE_MS,
    placeholderData: keepPreviousData,
  });
}
