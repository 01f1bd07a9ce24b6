/** Figures as people read them. What is unknown is a dash, never a zero. */

import type { Run, RunStatus, StepType } from "../api/types";

export const UNKNOWN = "–";

export const STEP_TYPES: Record<StepType, string> = {
  llm_call: "Model call",
  tool_call: "Tool call",
  tool_result: "Tool result",
  sub_agent: "Sub-agent",
  event: "Event",
};

export const RUN_STATUSES: Record<RunStatus, string> = {
  failed: "Failed",
  completed: "Completed",
  running: "Running",
  paused: "Paused",
  incomplete: "Incomplete",
};

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const whole = new Intl.NumberFormat("en");
const fraction = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const cents = new Intl.NumberFormat("en", { minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function count(value: number | null): string {
  return value === null ? UNKNOWN : whole.format(value);
}

export function shortCount(value: number | null): string {
  return value !== null && value >= 10_000 ? compact.format(value) : count(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function cost(dollars: number | null): string {
  if (dollars === null) return UNKNOWN;
  return `$${dollars >= 0.1 || dollars === 0 ? dollars.toFixed(2) : cents.format(dollars)}`;
}

export function bytes(size: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, size)) / 3));
  return `${threeDigits.format(size / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function duration(ms: number | null): string {
  if (ms === null) return UNKNOWN;
  if (ms < 10) return `${fraction.format(ms)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(ms < 9995 ? 2 : 1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function moment(time: string | null): string {
  return time === null ? UNKNOWN : clock.format(new Date(time));
}

export function date(time: string): string {
  return day.format(new Date(time));
}

export function ago(time: string | null, now: number): string {
  if (time === null) return UNKNOWN;
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < -1 || minutes >= 7 * 24 * 60) return date(time);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} d ago`;
}

export const shortId = (id: string) => id.slice(0, 8);

/** It failed, did not do its task, or met an error on the way. */
export const hadTrouble = (run: Run) => run.status === "failed" || run.outcome === "failure" || run.error_count > 0;

export const runTitle = (run: Run) => run.agent ?? run.name ?? shortId(run.id);

/** Enough of a text to fill one line, so that the browser never lays out the rest. */
export function oneLine(text: string): string {
  return text.slice(0, 400).replace(/\s+/g, " ").trim();
}
