/** The figures of a group of runs, for tables and charts alike. */

import type { Params } from "../../api/client";
import { cost, count, duration, oneLine } from "../../ui/format";
import { type Format, mean, percent } from "../amounts";
import type { Group } from "../queries";

export type Figure = {
  key: string;
  label: string;
  hint?: string;
  of: (group: Group) => number | null | undefined;
  format: Format;
  /** What puts the runs behind it first in their list. */
  opens?: Params;
  isCharted?: boolean;
};

const BY_COST = { sort: "cost_usd" };
const BY_TOKENS = { sort: "total_tokens" };
const BY_TIME = { sort: "duration_ms" };
const BY_ERRORS = { sort: "error_count" };

export const RUNS: Figure = { key: "runs", label: "Runs", of: (group) => group.runs, format: count };
export const SUCCESS: Figure = { key: "success", label: "Success", of: (group) => group.success_rate, format: percent };

const latency = (rank: keyof Group["latency_ms"], isCharted = false): Figure => ({
  key: rank,
  label: `Latency ${rank}`,
  hint: "Of whole runs",
  of: (group) => group.latency_ms[rank],
  format: duration,
  opens: BY_TIME,
  isCharted,
});

const OF_RUNS: Figure[] = [
  { key: "cost", label: "Total cost", of: (group) => group.cost_usd, format: cost, opens: BY_COST },
  {
    key: "cost_per_run",
    label: "Cost per run",
    of: (group) => group.cost_per_run.mean,
    format: cost,
    opens: BY_COST,
    isCharted: true,
  },
  {
    key: "tokens_per_run",
    label: "Tokens per run",
    of: (group) => group.tokens_per_run.mean,
    format: mean,
    opens: BY_TOKENS,
    isCharted: true,
  },
  {
    key: "tokens_per_step",
    label: "Tokens per step",
    hint: "For one model call",
    of: (group) => group.tokens_per_step,
    format: mean,
    opens: BY_TOKENS,
    isCharted: true,
  },
  {
    key: "cache",
    label: "Cache hits",
    hint: "The share of input tokens that were read from the cache",
    of: (group) => group.cache_hit_rate,
    format: percent,
    opens: BY_TOKENS,
    isCharted: true,
  },
  latency("p50", true),
  latency("p95", true),
  latency("p99"),
  {
    key: "tool_errors",
    label: "Tool errors",
    hint: "The share of tool calls that failed",
    of: (group) => group.tool_error_rate,
    format: percent,
    opens: BY_ERRORS,
    isCharted: true,
  },
  {
    key: "confidence",
    label: "Confidence",
    hint: "As the agent declared it",
    of: (group) => group.confidence.mean,
    format: percent,
    isCharted: true,
  },
];

const OF_CALLS: Figure[] = [
  { key: "calls", label: "Calls", of: ({ calls }) => calls?.calls, format: count },
  { key: "call_errors", label: "Failed calls", of: ({ calls }) => calls?.errors, format: count, opens: BY_ERRORS },
  {
    key: "call_error_rate",
    label: "Error rate",
    of: ({ calls }) => (calls?.calls ? calls.errors / calls.calls : null),
    format: percent,
    opens: BY_ERRORS,
  },
  { key: "call_tokens", label: "Tokens", of: ({ calls }) => calls?.total_tokens, format: mean, opens: BY_TOKENS },
  { key: "call_cost", label: "Cost", of: ({ calls }) => calls?.cost_usd, format: cost, opens: BY_COST },
  ...(["p50", "p90", "p95", "p99"] as const).map((rank) => ({
    ...latency(rank),
    key: `call_${rank}`,
    hint: "Of one call",
    of: ({ calls }: Group) => calls?.latency_ms[rank],
  })),
];

export const scoreOf = ({ scores }: Group, name: string) => (Object.hasOwn(scores, name) ? scores[name] : undefined);

/** A figure that none of the groups has takes no room. */
const knownIn = (groups: Group[], figures: Figure[]) =>
  figures.filter(({ of }) => groups.some((group) => of(group) != null));

export function runFigures(total: Group): Figure[] {
  const scores = Object.keys(total.scores).map((name) => ({
    key: `score.${name}`,
    label: `Score: ${oneLine(name)}`,
    of: (group: Group) => scoreOf(group, name)?.mean,
    format: mean,
    isCharted: true,
  }));
  return knownIn([total], [...OF_RUNS, ...scores]);
}

export const callFigures = (groups: Group[]) => knownIn(groups, OF_CALLS);

export const groupName = (key: string | null) => (key === null ? "(none)" : oneLine(key) || '""');
