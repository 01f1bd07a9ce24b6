import { useState } from "react";
import { Link } from "wouter";
import type { Timeline } from "../api/timeline";
import { count, oneLine } from "../ui/format";
import { Paged } from "../ui/Paged";
import { type Pairing, pointing } from "./EntityNode";
import type { Moment, Standing } from "./moment";
import { entityLink } from "./queries";
import { confidenceText, nameOf, touchText } from "./words";

const FEW_ENTITIES = 12;
const MOST_LINKS = 5;

type Props = { label: string; timeline: Timeline; moment: Moment; pairingOf?: (id: string) => Pairing };

/** The graph in words. It has every entity, however many there are. */
export function EntityList({ label, timeline, moment, pairingOf }: Props) {
  const [typed, setTyped] = useState("");
  const matches = ({ id, label }: Standing) => `${id}\n${label ?? ""}`.toLowerCase().includes(typed.toLowerCase());
  const found = [...moment.entities.values()].filter(matches);
  return (
    <section className="entity-list stack" aria-label={label}>
      {(moment.entities.size > FEW_ENTITIES || typed) && (
        <input
          type="text"
          aria-label="Find an entity"
          placeholder="Find an entity"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      {typed && found.length === 0 && <p className="muted">No entity so far has that in its label or id.</p>}
      <div>
        <Paged items={found}>
          {(entity) => (
            <Row
              entity={entity}
              moment={moment}
              href={entityLink(timeline, entity.id)}
              pairing={pairingOf?.(entity.id)}
            />
          )}
        </Paged>
      </div>
    </section>
  );
}

type RowProps = { entity: Standing; moment: Moment; href: string; pairing?: Pairing };

function Row({ entity, moment, href, pairing }: RowProps) {
  const touch = touchText(entity);
  const links = moment.linksOf(entity.id).filter((link) => link.id === entity.id && !link.deleted);
  return (
    <article data-touched={touch !== undefined} data-deleted={entity.deleted} data-pointed={pairing?.isPointedAt}>
      <div className="row">
        <Link className="clip entity-name" href={href} {...pointing(pairing)}>
          {nameOf(entity)}
        </Link>
        {entity.deleted && touch !== "deleted" && <span className="tag red">deleted</span>}
        {touch && <span className="tag">this step: {touch}</span>}
        {pairing?.note && <span className="tag">{pairing.note}</span>}
        {pairing?.isGuess && <span className="tag">paired by label</span>}
        {entity.confidence !== null && (
          <span className="push">
            <span className="unseen">confidence </span>
            {confidenceText(entity.confidence)}
          </span>
        )}
      </div>
      {links.slice(0, MOST_LINKS).map(({ to, relation }) => (
        <p key={JSON.stringify([to, relation])} className="clip muted">
          {oneLine(relation ?? "linked to")} → {nameOf(moment.entities.get(to) ?? { id: to, label: null })}
        </p>
      ))}
      {links.length > MOST_LINKS && <p className="muted">and {count(links.length - MOST_LINKS)} more links</p>}
    </article>
  );
}
