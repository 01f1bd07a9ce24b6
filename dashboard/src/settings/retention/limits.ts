/** The limits of retention, as they are typed and as they are saved, and what they would remove. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { get, withParams } from "../../api/client";
import type { Answer, SettingsView } from "../../api/types";
import { pauseInTyping } from "../../api/typing";

const DAYS = { unit: "days", most: 36_500 };

export const FIELDS = [
  { name: "retention_days", label: "Keep runs for", ...DAYS },
  { name: "retention_no_agent_days", label: "Keep traces with no agent for", ...DAYS },
  { name: "retention_gb", label: "Keep at most", unit: "GB", most: 1_000_000 },
  { name: "audit_days", label: "Keep the audit trail for", ...DAYS },
] as const;

export type Limits = Pick<SettingsView, (typeof FIELDS)[number]["name"]>;
export type Typed = Partial<Record<keyof Limits, string>>;

/** `auditBefore` is set if there are entries from before then, which would go. */
export type Removal = Answer<"RetentionPreview"> & { auditBefore: string | null };

const DAY_MS = 86_400_000;

/** Null for an empty field, and NaN for one that holds no positive number up to `most`. */
function limitIn(text: string, most: number): number | null {
  if (!text.trim()) return null;
  const limit = /^\s*(\d+\.?\d*|\.\d+)(e-?\d+)?\s*$/.test(text) ? Number(text) : Number.NaN;
  return limit > 0 && limit <= most ? limit : Number.NaN;
}

export function limitsOf(typed: Typed, saved: Limits): Limits {
  const limits = FIELDS.map(({ name, most }) => [
    name,
    typed[name] === undefined ? saved[name] : limitIn(typed[name], most),
  ]);
  return Object.fromEntries(limits);
}

export async function removalBy({ audit_days, ...limits }: Limits): Promise<Removal> {
  const removal = await get<Answer<"RetentionPreview">>(withParams("/api/retention", limits));
  if (audit_days === null) return { ...removal, auditBefore: null };
  const until = new Date(Math.max(0, Date.now() - audit_days * DAY_MS)).toISOString();
  const { entries } = await get<Answer<"AuditPage">>(withParams("/api/audit", { until, limit: 1 }));
  return { ...removal, auditBefore: entries.length > 0 ? until : null };
}

export const isNothing = ({ runs, bytes, auditBefore }: Removal) => runs === 0 && bytes === 0 && auditBefore === null;

export function useRemoval(limits: Limits, enabled: boolean) {
  return useQuery<Removal>({
    queryKey: ["retention", limits],
    queryFn: async ({ signal }) => {
      await pauseInTyping(signal);
      return removalBy(limits);
    },
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
