import { Link } from "wouter";
import { withParams } from "../api/client";
import type { Timeline } from "../api/timeline";
import { oneLine } from "../ui/format";

export function EntityLink({ timeline, id, label }: { timeline: Timeline; id: string; label?: string | null }) {
  const href = withParams("/entity", { [timeline.kind]: timeline.id, ...timeline.bounds, id });
  return (
    <Link href={href} title={oneLine(id)}>
      {oneLine(label || id)}
    </Link>
  );
}
