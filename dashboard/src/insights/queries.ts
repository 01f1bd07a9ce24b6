/** Reads that span many runs. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, hasStatus, type Params, withParams } from "../api/client";
import { withSince } from "../api/timeRange";
import type { Answer } from "../api/types";
import { forApi } from "../runs/filterNames";
import { useFilters } from "./address";

export type Group = Answer<"Group">;

const REFRESH_MS = 30_000;
const RECONNECT_MS = 2000;

export function countedPath(route: string, filters: Params, params: Params = {}): string {
  const { forks, ...others } = withSince(forApi(filters));
  return withParams(`/api/${route}`, { ...others, forks, include_forks: forks ? null : "true", ...params });
}

type Options = { enabled?: boolean; refreshes?: boolean };

/** Of the runs that meet the page's filters. The last answer stays in view until the next has come. */
export function useCounted<Found>(route: string, params: Params = {}, { enabled, refreshes = true }: Options = {}) {
  const filters = useFilters();
  return useQuery({
    queryKey: ["counted", route, filters, params],
    queryFn: ({ signal }) => get<Found>(countedPath(route, filters, params), signal),
    enabled,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: refreshes,
    refetchInterval: ({ state }) => (hasStatus(state.error, null) ? RECONNECT_MS : refreshes && REFRESH_MS),
  });
}

export function useDimensions() {
  return useCounted<Answer<"Dimensions">>("stats/dimensions");
}

export const MOST_GROUPS = 500;

export function useStats(groupBy: string | undefined, options?: Options) {
  return useCounted<Answer<"Stats">>("stats", { group_by: groupBy, limit: MOST_GROUPS }, options);
}
