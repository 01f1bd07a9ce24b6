/** Every read of the API. */

import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { get, getWithPayloads, hasStatus, type Params, withParams } from "./client";
import { withSince } from "./timeRange";
import type {
  Context,
  Diff,
  Facets,
  FullStep,
  Hit,
  IndexState,
  IngestHealth,
  NearestPassing,
  Page,
  Run,
  Answer as Schema,
  ServerInfo,
  SettingsView,
  SignInState,
  Step,
} from "./types";

const SOON_MS = 200;
export const LIVE_MS = 1000;
/** Spans and logs may still arrive after a run has ended. */
const LATE_MS = 5000;

export const runPath = (id: string) => `/api/runs/${encodeURIComponent(id)}`;
export const stepPath = (id: string) => `/api/steps/${encodeURIComponent(id)}`;

export function useSession() {
  return useQuery({ queryKey: ["session"], queryFn: () => get<SignInState>("/api/session") });
}

export function useServerInfo() {
  return useQuery({ queryKey: ["server"], queryFn: () => get<ServerInfo>("/api/server") });
}

export function useSettings() {
  return useQuery({ queryKey: ["settings"], queryFn: () => get<SettingsView>("/api/settings") });
}

export function useIndexState() {
  return useQuery({
    queryKey: ["reindex"],
    queryFn: () => get<IndexState>("/api/reindex"),
    refetchInterval: ({ state }) => (state.data?.runs_left ? LIVE_MS : LATE_MS),
  });
}

export function useRuns(params: Params, everyMs = LIVE_MS) {
  return useQuery({
    queryKey: ["runs", params],
    queryFn: ({ signal }) => get<Page<"runs", Run>>(withParams("/api/runs", withSince(params)), signal),
    refetchInterval: everyMs,
    placeholderData: keepPreviousData,
  });
}

export function useFacets() {
  return useQuery({ queryKey: ["facets"], queryFn: () => get<Facets>("/api/facets"), refetchInterval: 2 * LATE_MS });
}

export function useRules() {
  return useQuery({ queryKey: ["rules"], queryFn: () => get<Schema<"RuleBook">>("/api/rules") });
}

export function useIngestHealth() {
  return useQuery({
    queryKey: ["health"],
    queryFn: () => get<IngestHealth>("/api/health/ingest"),
    refetchInterval: LATE_MS,
  });
}

/** Once a run is found it is kept, so that a diff does not change under its reader. */
export function useNearestPassing(id: string) {
  return useQuery({
    queryKey: ["nearest", id],
    queryFn: ({ signal }) => getWithPayloads<NearestPassing>(`${runPath(id)}/nearest-passing`, signal),
    refetchInterval: ({ state }) => (state.data?.run || hasStatus(state.error, 404) ? false : 2 * LIVE_MS),
    staleTime: Infinity,
    gcTime: 0,
  });
}

export function useRun(id: string) {
  return useQuery({
    queryKey: ["run", id],
    queryFn: ({ signal }) => getWithPayloads<Run>(runPath(id), signal),
    refetchInterval: ({ state }) => {
      if (hasStatus(state.error, 404)) return false;
      return state.data?.status === "running" ? LIVE_MS : LATE_MS;
    },
  });
}

export function useSteps(run: Run) {
  return useStepsAt([run], (cursor) => withParams(`${runPath(run.id)}/steps`, { cursor }));
}

type PagePath = (cursor: string | null) => string;

export function useStepsAt(runs: Run[], pathOf: PagePath) {
  return useUntilChanged(runs, ["steps", pathOf(null)], (signal) => allSteps(pathOf, signal));
}

async function allSteps(pathOf: PagePath, signal: AbortSignal): Promise<Step[]> {
  const pages: Step[][] = [];
  let cursor: string | null = null;
  do {
    const page: Page<"steps", Step> = await get(pathOf(cursor), signal);
    pages.push(page.steps);
    cursor = page.next_cursor;
  } while (cursor);
  return pages.flat();
}

export function useFullStep(run: Run, stepId: string) {
  return useStepPayload<FullStep>(run, stepPath(stepId));
}

export function useContextWindow(run: Run, stepId: string) {
  return useStepPayload<Context>(run, `${stepPath(stepId)}/context`);
}

export function useStepPayload<Answer>(run: Run, path: string) {
  return useUntilChanged([run], ["payload", path], async (signal) => {
    // A step that is only passed, by a held key or a fast replay, is aborted before it costs the server anything.
    await new Promise((resolve) => setTimeout(resolve, 40));
    return getWithPayloads<Answer>(path, signal);
  });
}

export function useDiff(a: Run, b: Run) {
  const path = withParams("/api/diff", { a: a.id, b: b.id });
  // The browser may have asked for the diff before it asked for the runs, so the diff says what it compared.
  const read = (signal: AbortSignal) => getWithPayloads<Diff>(path, signal);
  return useUntilChanged([a, b], ["diff", path], read, (diff) => [diff.a, diff.b]);
}

export function useHits(params: Params) {
  return useInfiniteQuery({
    queryKey: ["search", params],
    queryFn: ({ pageParam, signal }) =>
      get<Page<"hits", Hit>>(withParams("/api/search", { ...withSince(params), cursor: pageParam }), signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
  });
}

export function useQuickHits(q: string) {
  return useQuery({
    queryKey: ["quick search", q],
    queryFn: async ({ signal }) => {
      // A query that is typed over is aborted before it is sent.
      await new Promise((resolve) => setTimeout(resolve, 100));
      return get<Page<"hits", Hit>>(withParams("/api/search", { q, limit: 12 }), signal);
    },
    enabled: q !== "",
    placeholderData: keepPreviousData,
  });
}

/**
 * A read that is repeated only when something has arrived for one of the runs. The revision is not part of the key,
 * or a read that takes longer than the run takes to grow would never be shown.
 */
export function useUntilChanged<Answer>(
  runs: Run[],
  queryKey: string[],
  read: (signal: AbortSignal) => Promise<Answer>,
  runsSeenBy: (answer: Answer) => Run[] = () => runs,
) {
  return useQuery({
    queryKey,
    queryFn: async ({ signal }) => {
      const answer = await read(signal);
      return { revision: revisionOf(runsSeenBy(answer)), answer };
    },
    select: ({ answer }) => answer,
    refetchInterval: ({ state }) => {
      if (state.error) return LATE_MS;
      return state.data?.revision === revisionOf(runs) ? false : SOON_MS;
    },
    staleTime: Infinity,
    gcTime: 30_000,
  });
}

function revisionOf(runs: Run[]): string {
  return runs.map((run) => [run.received_at, run.step_count, run.status]).join();
}
