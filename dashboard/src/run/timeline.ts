/** Where steps lie on the waterfall. The idle time between a session's runs is left out, or no bar would be seen. */

import type { Step } from "../api/types";

/** One run's time. `idle` has passed since the runs before it ended, and `skipped` is all idle time up to it. */
type Stretch = { start: number; end: number; idle: number; skipped: number };
type Place = { left: number; width: number };

export type Timeline = { start: number; length: number; hasTimes: boolean; runs: Map<string, Stretch> };

export function timelineOf(steps: Step[]): Timeline {
  const runs = stretchesOf(steps);
  const inOrder = [...runs.values()].sort((one, other) => one.start - other.start);
  const start = inOrder[0]?.start ?? 0;
  let end = start;
  let skipped = 0;
  for (const run of inOrder) {
    run.idle = Math.max(0, run.start - end);
    skipped += run.idle;
    run.skipped = skipped;
    end = Math.max(end, run.end);
  }
  const hasTimes = steps.some((step) => step.started_at !== null || step.duration_ms !== null);
  return { start, length: end - start - skipped, hasTimes, runs };
}

/** As shares of the whole. A step that is still running reaches its run's end; one with no time has no place. */
export function placeOf(step: Step, timeline: Timeline): Place | null {
  const run = timeline.runs.get(step.run_id);
  if (step.started_at === null || !run) return null;
  const begins = milliseconds(step.started_at);
  return shares(begins - run.skipped, step.status === "running" ? run.end - begins : (step.duration_ms ?? 0), timeline);
}

export function placeOfRun(runId: string, timeline: Timeline): Place | null {
  const run = timeline.runs.get(runId);
  return run ? shares(run.start - run.skipped, run.end - run.start, timeline) : null;
}

function shares(begins: number, lasts: number, { start, length }: Timeline): Place {
  return { left: (begins - start) / (length || 1), width: lasts / (length || 1) };
}

function stretchesOf(steps: Step[]): Map<string, Stretch> {
  const runs = new Map<string, Stretch>();
  for (const step of steps) {
    if (step.started_at === null) continue;
    const begins = milliseconds(step.started_at);
    const run = runs.get(step.run_id) ?? { start: begins, end: begins, idle: 0, skipped: 0 };
    run.start = Math.min(run.start, begins);
    run.end = Math.max(run.end, begins + (step.duration_ms ?? 0));
    runs.set(step.run_id, run);
  }
  return runs;
}

/** `Date.parse` drops microseconds, which a fast run needs. */
function milliseconds(time: string): number {
  const finer = /\.\d{3}(\d+)/.exec(time)?.[1] ?? "0";
  return Date.parse(time) + Number(`0.${finer}`);
}
