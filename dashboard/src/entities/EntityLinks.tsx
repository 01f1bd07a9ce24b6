import { Link } from "wouter";
import type { Timeline } from "../api/timeline";
import { oneLine } from "../ui/format";
import { Paged } from "../ui/Paged";
import type { Moment } from "./moment";
import { entityLink } from "./queries";
import { nameOf } from "./words";

/** To and from the entity, as they stood at the end. */
export function EntityLinks({ timeline, id, moment }: { timeline: Timeline; id: string; moment: Moment }) {
  const links = moment.linksOf(id);
  if (links.length === 0) return null;

  function end(endId: string) {
    if (endId === id) return <span>This</span>;
    return (
      <Link className="clip" href={entityLink(timeline, endId)}>
        {nameOf(moment.entities.get(endId) ?? { id: endId, label: null })}
      </Link>
    );
  }

  return (
    <section className="panel entity-rows" aria-label="Links">
      <h2 className="eyebrow">Links</h2>
      <Paged items={links}>
        {(link) => (
          <article className="row">
            {end(link.id)} <span className="clip muted">{oneLine(link.relation ?? "linked to")} →</span> {end(link.to)}
            {link.deleted && <span className="tag red">removed</span>}
          </article>
        )}
      </Paged>
    </section>
  );
}
