import { useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { get, send, withParams } from "../api/client";
import type { Answer } from "../api/types";

export type Erased = Answer<"Erased">;
export type PurgeState = Answer<"PurgeState">;

const PURGING_MS = 500;
const WAITING_MS = 10_000;
const NOT_OF_RUNS = ["session", "server", "settings", "purge", "retention"];

export const erasurePath = (kind: "user" | "session", id: string) => `/api/${kind}s/${encodeURIComponent(id)}`;

export function useErasureCount(path: string) {
  return useQuery({
    queryKey: ["erasure count", path],
    queryFn: () => send<Erased>("DELETE", withParams(path, { dry_run: "true" })),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
}

/** So that going back shows nothing that was erased. */
export function forgetWhatWasRead(): void {
  cache.removeQueries({ predicate: ({ queryKey }) => !NOT_OF_RUNS.includes(String(queryKey[0])) });
  for (const key of ["purge", "retention"]) cache.invalidateQueries({ queryKey: [key] });
}

export function usePurgeState() {
  return useQuery({
    queryKey: ["purge"],
    queryFn: () => get<PurgeState>("/api/purge"),
    refetchInterval: ({ state }) => (state.data?.running ? PURGING_MS : WAITING_MS),
  });
}

export function usePurge() {
  return useMutation({
    mutationFn: () => send<PurgeState>("POST", "/api/purge"),
    // Read again, or a read that began before the purge could overwrite its state.
    onSuccess: () => cache.invalidateQueries({ queryKey: ["purge"] }),
  });
}
