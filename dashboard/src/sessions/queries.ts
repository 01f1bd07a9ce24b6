import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, getWithPayloads, hasStatus, type Params, withParams } from "../api/client";
import { LIVE_MS } from "../api/queries";
import { withSince } from "../api/timeRange";
import type { Answer, Page, Run } from "../api/types";

export type Session = Answer<"Session">;

/** A session never ends: its next run may come at any time. */
const BETWEEN_RUNS_MS = 2000;

const sessionPath = (id: string) => `/api/sessions/${encodeURIComponent(id)}`;

export function useSessions(params: Params) {
  return useQuery({
    queryKey: ["sessions", params],
    queryFn: ({ signal }) => get<Page<"sessions", Session>>(withParams("/api/sessions", withSince(params)), signal),
    refetchInterval: LIVE_MS,
    placeholderData: keepPreviousData,
  });
}

export function useSessionTotals(id: string) {
  return useQuery({
    queryKey: ["session totals", id],
    queryFn: ({ signal }) => get<Session>(sessionPath(id), signal),
    refetchInterval: ({ state }) => {
      if (hasStatus(state.error, 404)) return false;
      return state.data?.status === "running" ? LIVE_MS : BETWEEN_RUNS_MS;
    },
  });
}

export function useSessionRuns(id: string, bounds: Params) {
  const path = withParams(`${sessionPath(id)}/runs`, bounds);
  return useQuery({
    queryKey: ["session runs", path],
    queryFn: async ({ signal }) => (await getWithPayloads<Page<"runs", Run>>(path, signal)).runs,
    refetchInterval: ({ state }) => {
      if (needsOtherBounds(state.error)) return false;
      return state.data?.some((run) => run.status === "running") ? LIVE_MS : BETWEEN_RUNS_MS;
    },
  });
}

/** The part that was asked for is too long, holds no run, or is not given by two times. */
export function needsOtherBounds(error: Error | null): boolean {
  return [409, 404, 400, 422].some((status) => hasStatus(error, status));
}
