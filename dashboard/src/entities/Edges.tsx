import { useId } from "react";
import { oneLine } from "../ui/format";
import type { Moment, StandingLink } from "./moment";
import { edgeKey, type Layout, type Point, type SlotOf } from "./shape";

const LONGEST_LABEL = 18;

/** One arrow for all the links from one entity to another. The list says the same in words. */
export function Edges({ moment, layout, slotOf }: { moment: Moment; layout: Layout; slotOf: SlotOf }) {
  const head = useId();
  const bundles = new Map<string, StandingLink[]>();
  for (const link of moment.links.values()) {
    const key = edgeKey(slotOf(link.id), slotOf(link.to));
    bundles.set(key, [...(bundles.get(key) ?? []), link]);
  }
  return (
    <svg className="entity-edges" width={layout.width} height={layout.height} aria-hidden="true">
      <marker id={head} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0 8 4 0 8Z" />
      </marker>
      {[...bundles].map(([key, links]) => {
        const route = layout.routes.get(key);
        if (!route) return null;
        const standing = links.filter((link) => !link.deleted);
        const label = oneLine(
          (standing.length > 0 ? standing : links).flatMap((link) => link.relation ?? []).join(", "),
        );
        return (
          <g key={key} data-touched={links.some((link) => link.touched)} data-deleted={standing.length === 0}>
            <title>{label}</title>
            <path d={curveThrough(route.points)} markerEnd={`url(#${head})`} />
            <text x={route.label.x} y={route.label.y - 5}>
              {label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

/** Each bend is rounded off, from the middle of the stretch before it to the middle of the one after. */
function curveThrough(points: Point[]): string {
  const parts = points.map(({ x, y }, position) => {
    const next = points[position + 1];
    if (position === 0) return `M${x} ${y}`;
    if (!next) return `L${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return parts.join("");
}
