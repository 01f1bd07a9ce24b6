/** What a layout is computed from: all that ever was, so that nothing moves while a replay plays. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { EntityGraph } from "./queries";

export const MAX_DRAWN_ENTITIES = 500;
export const MAX_DRAWN_LINKS = 1000;
export const NODE = { width: 156, height: 46 };

/** A slot is a place in the drawing. It is an entity's id, unless two runs share the drawing. */
export type SlotOf = (entityId: string) => string;
export type Edge = { from: string; to: string; hasLabel: boolean };
export type Shape = { slots: string[]; edges: Edge[]; isCut: boolean };

export type Point = { x: number; y: number };
export type Route = { points: Point[]; label: Point };
/** `centres` are by slot, and `routes` by `edgeKey`. */
export type Layout = { width: number; height: number; centres: Map<string, Point>; routes: Map<string, Route> };

export const ownSlot: SlotOf = (id) => id;
export const edgeKey = (from: string, to: string) => JSON.stringify([from, to]);

export function shapeOf(...sides: [EntityGraph, SlotOf][]): Shape {
  const all = new Set(sides.flatMap(([graph, slotOf]) => graph.entities.map(({ id }) => slotOf(id))));
  const slots = new Set([...all].slice(0, MAX_DRAWN_ENTITIES));
  const edges = new Map<string, Edge>();
  for (const [graph, slotOf] of sides) {
    for (const event of graph.events) {
      if (event.action !== "linked" || event.to === null) continue;
      const [from, to] = [slotOf(event.entity_id), slotOf(event.to)];
      const hasLabel = event.relation !== null || edges.get(edgeKey(from, to))?.hasLabel === true;
      if (slots.has(from) && slots.has(to)) edges.set(edgeKey(from, to), { from, to, hasLabel });
    }
  }
  const isCut = all.size > MAX_DRAWN_ENTITIES || edges.size > MAX_DRAWN_LINKS;
  return { slots: [...slots], edges: [...edges.values()].slice(0, MAX_DRAWN_LINKS), isCut };
}

/** The query cache keeps a layout while its view comes and goes. The library is fetched on first use. */
export function useLayout(shape: Shape) {
  const key = useMemo(() => JSON.stringify(shape), [shape]);
  return useQuery({
    queryKey: ["layout", key],
    queryFn: async () => (await import("./layout")).layOut(shape),
    staleTime: Infinity,
    gcTime: 30_000,
    placeholderData: keepPreviousData,
  });
}
