/** Reads the audit trail, and words it. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, type Params, withParams } from "../api/client";
import { withSince } from "../api/timeRange";
import type { Answer, AuditEntry } from "../api/types";
import { forkLink, runLink, runsLink, sessionLink } from "../ui/links";

const REFRESH_MS = 5000;

export const ACTIONS: Record<AuditEntry["action"], string> = {
  view: "View",
  search: "Search",
  export: "Export",
  import: "Import",
  fork: "Fork",
  change: "Change",
  delete: "Delete",
  sign_in: "Sign-in",
};

const PAGES = new Map<string, (id: string) => string>([
  ["run", runLink],
  ["session", sessionLink],
  ["fork", forkLink],
  ["user", (user_id) => runsLink({ user_id })],
]);

export function useEntries(filters: Params) {
  return useQuery({
    queryKey: ["audit", filters],
    queryFn: ({ signal }) => get<Answer<"AuditPage">>(withParams("/api/audit", withSince(filters)), signal),
    refetchInterval: !filters.cursor && REFRESH_MS,
    placeholderData: keepPreviousData,
  });
}

export const wasRefused = ({ status }: AuditEntry) => status !== null && status >= 400;

/** Every dialog that erases counts first, also when it is then cancelled. */
export const wasDryRun = ({ action, detail }: AuditEntry) => action === "delete" && detail?.endsWith(", only counted");

/** Null when the target has no page, or the entry tells of its deletion. */
export function targetLink(entry: AuditEntry): string | null {
  const [, kind = "", id = ""] = /^(\w+) (.+)$/s.exec(entry.target) ?? [];
  const hasDeleted = entry.action === "delete" && !wasRefused(entry) && !wasDryRun(entry);
  const isGone = hasDeleted && !entry.route?.includes("/annotations");
  return isGone ? null : (PAGES.get(kind)?.(id) ?? null);
}
