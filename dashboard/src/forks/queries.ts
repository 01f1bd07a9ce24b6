/** Reads of forks. An estimate is a POST, but sends nothing to the model. */

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { getWithPayloads, hasStatus, postWithPayloads, send } from "../api/client";
import { LIVE_MS, stepPath } from "../api/queries";
import type { Answer } from "../api/types";
import { pauseInTyping } from "../api/typing";

export type Fork = Answer<"Fork">;
export type Arm = Answer<"Arm">;
export type Sample = Answer<"Sample">;
export type Effect = Answer<"Effect">;
export type Draft = Answer<"Draft">;
export type Preview = Answer<"Preview">;
export type Comparison = Answer<"Comparison">;
export type Fields = Record<string, unknown>;

const RUNNING_MS = 400;

export const forkPath = (id: string) => `/api/forks/${encodeURIComponent(id)}`;

export const draftQuery = (stepId: string) => ({
  queryKey: ["fork draft", stepId],
  queryFn: () => getWithPayloads<Draft>(`${stepPath(stepId)}/fork/draft`),
  staleTime: 30_000,
});

export function useForkDraft(stepId: string | undefined) {
  return useQuery({ ...draftQuery(stepId ?? ""), enabled: stepId !== undefined });
}

export function useFork(id: string) {
  return useQuery({
    queryKey: ["fork", id],
    queryFn: ({ signal }) => getWithPayloads<Fork>(forkPath(id), signal),
    refetchInterval: ({ state }) => {
      if (hasStatus(state.error, 404)) return false;
      if (state.data?.status === "running") return RUNNING_MS;
      return state.error || state.data?.status === "needs_tool_result" ? 2 * LIVE_MS : false;
    },
  });
}

export function useComparison({ id, status, progress }: Fork) {
  const isRunning = status === "running";
  return useQuery({
    queryKey: ["fork comparison", id, status, isRunning || progress.model_calls],
    queryFn: ({ signal }) => getWithPayloads<Comparison>(`${forkPath(id)}/comparison`, signal),
    refetchInterval: ({ state }) => (isRunning || state.error ? LIVE_MS : false),
    placeholderData: keepPreviousData,
  });
}

/** With no `request`, as while a field is wrong, the last estimate stays as a placeholder. */
export function useEstimate(path: string, request: Fields | null) {
  return useQuery({
    queryKey: ["fork estimate", path, JSON.stringify(request)],
    queryFn: async ({ signal }) => {
      await pauseInTyping(signal);
      return postWithPayloads<Preview>(`${path}/estimate`, request ?? {}, signal);
    },
    enabled: request !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** Cancels a fork, or supplies a result to it. */
export function useForkAction(id: string, action: "cancel" | "tool-results") {
  return useMutation({
    mutationFn: (body?: Fields) => send("POST", `${forkPath(id)}/${action}`, body),
    onSettled: () => cache.invalidateQueries({ queryKey: ["fork", id] }),
  });
}
