import { useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { get, send } from "../../api/client";
import type { Answer, Role } from "../../api/types";

export type TokenRequest = { name: string; role: Role; expires_in_days: number | null };

const PATH = "/api/tokens";
const REFRESH_MS = 10_000;

const refresh = () => cache.invalidateQueries({ queryKey: ["tokens"] });

/** The first page holds as many as there may be. */
export function useTokens() {
  return useQuery({ queryKey: ["tokens"], queryFn: () => get<Answer<"TokenPage">>(PATH), refetchInterval: REFRESH_MS });
}

export function useCreateToken() {
  return useMutation({
    mutationFn: (request: TokenRequest) => send<Answer<"CreatedToken">>("POST", PATH, request),
    onSuccess: refresh,
    // The secret goes with the screen that showed it.
    gcTime: 0,
  });
}

export function useRevokeToken(id: string) {
  return useMutation({ mutationFn: () => send("DELETE", `${PATH}/${id}`), onSuccess: refresh });
}
