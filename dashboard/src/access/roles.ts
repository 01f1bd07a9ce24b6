/** Who is signed in, and what they may do. The server decides: this only keeps a refusal out of their way. */

import { createContext, use } from "react";
import type { Role, SignInState } from "../api/types";

/** As `x-permission` in the OpenAPI document. */
export type Permission = "ingest" | "edit" | "admin";

const ROLES_WITH: Record<Permission, Role[]> = {
  ingest: ["ingest", "editor", "admin"],
  edit: ["editor", "admin"],
  admin: ["admin"],
};

export const ROLES: Record<Role, string> = {
  viewer: "Reads, replays, searches and exports. Changes nothing.",
  editor: "Also annotates, forks, imports and sends runs.",
  admin: "Also deletes runs, reads the audit trail, and changes settings, rules and tokens.",
  ingest: "For an agent: sends runs, and reads nothing.",
};

/** Null in an exported recording, where nobody may change anything. */
export const SignedIn = createContext<SignInState | null>(null);

export function useMay(permission: Permission): boolean {
  const role = use(SignedIn)?.role;
  return role != null && ROLES_WITH[permission].includes(role);
}

/** False on a server with no tokens, whose one user has nobody to keep track of. */
export function useIsTeamAdmin(): boolean {
  const hasTokens = use(SignedIn)?.token_required ?? false;
  return useMay("admin") && hasTokens;
}
