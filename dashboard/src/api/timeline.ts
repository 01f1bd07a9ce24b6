/** A timeline is one run, or the runs of a session one after another. Most routes exist below both. */

import { createContext } from "react";
import { getWithPayloads, type Params, withParams } from "./client";
import { useUntilChanged } from "./queries";
import type { Run, Step } from "./types";

/** `bounds` are the `since` and `until` that pick a part of a long session. */
export type Timeline = { kind: "run" | "session"; id: string; runs: [Run, ...Run[]]; bounds?: Params };

/** The timeline that the page shows, if it shows one. */
export const ShownTimeline = createContext<Timeline | null>(null);

export function timelineOf(run: Run): Timeline {
  return { kind: "run", id: run.id, runs: [run] };
}

export function timelinePath({ kind, id, bounds }: Timeline, suffix: string, params: Params = {}): string {
  return withParams(`/api/${kind}s/${encodeURIComponent(id)}${suffix}`, { ...bounds, ...params });
}

export function timelineLink({ kind, id, bounds }: Timeline, params: Params = {}): string {
  return kind === "run" ? withParams(`/runs/${id}`, params) : withParams("/session", { id, ...bounds, ...params });
}

export function runOf({ runs }: Timeline, step: Pick<Step, "run_id">): Run {
  return runs.find((run) => run.id === step.run_id) ?? runs[0];
}

/** Reads a route below the timeline, again whenever one of its runs has grown. */
export function useOfTimeline<Answer>(timeline: Timeline, suffix: string, params: Params = {}) {
  const path = timelinePath(timeline, suffix, params);
  return useUntilChanged(timeline.runs, ["timeline", path], (signal) => getWithPayloads<Answer>(path, signal));
}
