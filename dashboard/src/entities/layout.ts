/** Lays each group of linked entities out from left to right, then sets the groups in rows. */

import { Graph, layout } from "@dagrejs/dagre";
import { type Edge, edgeKey, type Layout, NODE, type Point, type Route, type Shape } from "./shape";

const MARGIN = 20;
const GAP = 30;
const LABEL = { width: 76, height: 14, labelpos: "c" };
const BEND = { width: 44, height: 1, labelpos: "c" };
/** Routing slows sharply with the number of links. Past this, only those that hold a group together are routed. */
const MOST_ROUTED = 80;
const WIDTH_TO_HEIGHT = 1.5;

/** `tree` is just enough of the `edges` to join the slots. */
type Group = { slots: string[]; edges: Edge[]; tree: Edge[] };

export function layOut(shape: Shape): Layout {
  const parts = groupsOf(shape).map((group) => layOutGroup(group, shape.edges.length <= MOST_ROUTED));
  const area = parts.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const rowWidth = Math.max(Math.sqrt(area * WIDTH_TO_HEIGHT), ...parts.map(({ width }) => width));
  const whole: Layout = { width: 0, height: 0, centres: new Map(), routes: new Map() };
  let corner = { x: 0, y: 0 };
  for (const part of parts) {
    if (corner.x + part.width > rowWidth) corner = { x: 0, y: whole.height + GAP };
    const moved = ({ x, y }: Point) => ({ x: x + corner.x + MARGIN, y: y + corner.y + MARGIN });
    for (const [slot, centre] of part.centres) whole.centres.set(slot, moved(centre));
    for (const [key, route] of part.routes) {
      whole.routes.set(key, { points: route.points.map(moved), label: moved(route.label) });
    }
    whole.width = Math.max(whole.width, corner.x + part.width);
    whole.height = Math.max(whole.height, corner.y + part.height);
    corner.x += part.width + GAP;
  }
  return { ...whole, width: whole.width + 2 * MARGIN, height: whole.height + 2 * MARGIN };
}

function groupsOf({ slots, edges }: Shape): Group[] {
  const touching = new Map(slots.map((slot): [string, Edge[]] => [slot, []]));
  for (const edge of edges) {
    for (const end of new Set([edge.from, edge.to])) touching.get(end)?.push(edge);
  }
  const groups: Group[] = [];
  const reached = new Set<string>();
  for (const first of slots) {
    if (reached.has(first)) continue;
    const group: Group = { slots: [first], edges: [], tree: [] };
    groups.push(group);
    reached.add(first);
    // The list grows while it is walked.
    for (const slot of group.slots) {
      for (const edge of touching.get(slot) ?? []) {
        if (edge.from === slot) group.edges.push(edge);
        const other = edge.from === slot ? edge.to : edge.from;
        if (reached.has(other)) continue;
        reached.add(other);
        group.slots.push(other);
        group.tree.push(edge);
      }
    }
  }
  return groups;
}

function layOutGroup({ slots, edges, tree }: Group, routesAll: boolean): Layout {
  // The library keeps nodes as the keys of an object, where a recorded id such as `__proto__` would not do.
  const names = new Map(slots.map((slot, position) => [slot, `n${position}`]));
  const ends = ({ from, to }: Edge) => [names.get(from) ?? "", names.get(to) ?? ""] as const;
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 22, ranksep: 30, edgesep: 14 });
  for (const name of names.values()) graph.setNode(name, { ...NODE });
  for (const edge of routesAll ? edges : tree) {
    if (edge.from !== edge.to) graph.setEdge(...ends(edge), { ...(edge.hasLabel ? LABEL : BEND) });
  }
  layout(graph);

  const centreOf = (name: string): Point => graph.node(name);
  const routeOf = (edge: Edge): Route => {
    const [from, to] = ends(edge);
    const bends: Point[] = graph.edge(from, to)?.points.slice(1, -1) ?? [];
    return from === to ? loopAt(centreOf(from)) : routeBetween(centreOf(from), bends, centreOf(to));
  };
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    centres: new Map([...names].map(([slot, name]) => [slot, centreOf(name)])),
    routes: new Map(edges.map((edge) => [edgeKey(edge.from, edge.to), routeOf(edge)])),
  };
}

/** From the side of one box to the side of the other. */
function routeBetween(from: Point, bends: Point[], to: Point): Route {
  const reach = ((to.x < from.x ? -1 : 1) * NODE.width) / 2;
  const start = { x: from.x + reach, y: from.y };
  const end = { x: to.x === from.x ? start.x : to.x - reach, y: to.y };
  const middle = { x: to.x === from.x ? start.x + GAP : (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const through = bends.length > 0 ? bends : [middle];
  return { points: [start, ...through, end], label: through[Math.floor(through.length / 2)] ?? middle };
}

function loopAt({ x, y }: Point): Route {
  const [side, top] = [x + NODE.width / 2, y - NODE.height / 2];
  const points = [
    { x: side - 16, y: top },
    { x: side + 8, y: top - 12 },
    { x: side + 20, y: y - 12 },
    { x: side, y },
  ];
  return { points, label: { x: side, y: top - 12 } };
}
