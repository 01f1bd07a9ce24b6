import { Link } from "wouter";
import { useIsTeamAdmin } from "../access/roles";
import type { Timeline } from "../api/timeline";
import { Icon } from "../ui/Icon";
import { auditLink } from "../ui/links";

export function WhoLooked({ timeline: { kind, id, runs } }: { timeline: Timeline }) {
  if (!useIsTeamAdmin()) return null;
  const label = `Who looked at this ${kind}`;
  const href = auditLink({ q: `${kind} ${id}`, within: kind === "run" ? runs[0].session_id : null });
  return (
    <Link className="button quiet square" href={href} aria-label={label} title={label}>
      <Icon name="eye" />
    </Link>
  );
}
