import { useQuery } from "@tanstack/react-query";
import { get, type Params, withParams } from "../api/client";
import { useUntilChanged } from "../api/queries";
import { type Timeline, timelinePath, useOfTimeline } from "../api/timeline";
import type { Answer, Page, Run, Step } from "../api/types";

export type Entity = Answer<"Entity">;
export type EntityEvent = Answer<"EntityEvent">;
export type EntityGraph = Answer<"EntityGraph">;
export type EntityHistory = Answer<"EntityHistory">;
export type Action = EntityEvent["action"];

export function useEntityGraph(timeline: Timeline) {
  return useOfTimeline<EntityGraph>(timeline, "/entities");
}

export function useEntityHistory(timeline: Timeline, id: string) {
  return useOfTimeline<EntityHistory>(timeline, "/entity", { id });
}

export function entityLink({ kind, id, bounds }: Timeline, entityId: string): string {
  return withParams("/entity", { [kind]: id, id: entityId, ...bounds });
}

export function useSessionTimeline(id: string, bounds: Params) {
  const path = withParams(`/api/sessions/${encodeURIComponent(id)}/runs`, bounds);
  return useQuery({
    queryKey: ["entity's session", path],
    queryFn: async (): Promise<Timeline> => ({ kind: "session", id, bounds, ...(await get<{ runs: [Run] }>(path)) }),
  });
}

export function useTimelineSteps(timeline: Timeline) {
  const path = timelinePath(timeline, "/steps");
  return useUntilChanged(
    timeline.runs,
    ["entity's steps", path],
    async () => (await get<Page<"steps", Step>>(path)).steps,
  );
}
