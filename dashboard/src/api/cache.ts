import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./client";
import type { SignInState } from "./types";

const RECONNECT_MS = 2000;
const SIGNED_OUT: SignInState = { signed_in: false, token_required: true, name: null, role: null };

export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // The server is usually on this machine, so the browser's idea of being offline says nothing about it.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && hasStatus(error, null),
      refetchInterval: ({ state }) => hasStatus(state.error, null) && RECONNECT_MS,
    },
    mutations: { networkMode: "always" },
  },
});

/** Any 401 leads to the sign-in page. */
export function noticeSignOut(error: unknown): void {
  if (hasStatus(error, 401)) cache.setQueryData(["session"], SIGNED_OUT);
}
