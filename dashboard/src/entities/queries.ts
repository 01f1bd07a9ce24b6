import { withParams } from "../api/client";
import { type Timeline, useOfTimeline } from "../api/timeline";
import type { Answer } from "../api/types";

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
