/** The graph as it stood at one step. What was deleted stays, so that it can be struck out. */

import type { Action, Entity, EntityEvent } from "./queries";

/** `touches` are what the selected step did to it, and `confidenceBefore` is from before that step. */
export type Standing = Entity & { deleted: boolean; touches: Action[]; confidenceBefore: number | null };
export type StandingLink = { id: string; to: string; relation: string | null; deleted: boolean; touched: boolean };

/** With no `id`, the moment is after that index, and nothing counts as touched. */
export type Place = { id?: string; index: number };

export class Moment {
  readonly entities = new Map<string, Standing>();
  readonly links = new Map<string, StandingLink>();
  /** The entity that was dealt with last. */
  latestId: string | undefined;
  private readonly linksByEnd = new Map<string, Set<StandingLink>>();

  constructor(events: EntityEvent[], place: Place) {
    for (const event of events) {
      // A step's own events count even where it ends after the steps inside it.
      const isOwn = event.step_id === place.id;
      if (isOwn || event.index <= place.index) this.apply(event, isOwn);
    }
  }

  linksOf(id: string): StandingLink[] {
    return [...(this.linksByEnd.get(id) ?? [])];
  }

  private apply(event: EntityEvent, isOwn: boolean): void {
    const entity = this.entity(event.entity_id, event.action !== "read" && event.action !== "deleted");
    const action = event.action === "deleted" && event.to !== null ? null : event.action;
    this.latestId = entity.id;
    if (isOwn && entity.touches.length === 0) entity.confidenceBefore = entity.confidence;
    if (isOwn && action && !entity.touches.includes(action)) entity.touches.push(action);

    if (event.action === "deleted") this.delete(entity, event, isOwn);
    else if (event.to !== null) this.link(entity.id, event.to, event.relation, isOwn);
    else if (event.action !== "read") {
      entity.label = event.label ?? entity.label;
      entity.confidence = event.confidence ?? entity.confidence;
      entity.details = { ...entity.details, ...event.details };
    }
  }

  /** An entity that is written after its deletion starts anew. */
  private entity(id: string, isWritten: boolean): Standing {
    const known = this.entities.get(id);
    if (known && !(known.deleted && isWritten)) return known;
    const fresh = {
      id,
      label: null,
      confidence: null,
      details: {},
      deleted: false,
      touches: [],
      confidenceBefore: null,
    };
    this.entities.set(id, fresh);
    return fresh;
  }

  private link(id: string, to: string, relation: string | null, touched: boolean): void {
    this.entity(to, true);
    const key = JSON.stringify([id, to, relation]);
    const link = Object.assign(this.links.get(key) ?? { id, to, relation }, { deleted: false, touched });
    this.links.set(key, link);
    for (const end of [id, to]) this.linksByEnd.set(end, (this.linksByEnd.get(end) ?? new Set()).add(link));
  }

  private delete(entity: Standing, { to, relation }: EntityEvent, touched: boolean): void {
    if (to === null) entity.deleted = true;
    for (const link of this.linksOf(entity.id)) {
      const isNamed = link.id === entity.id && link.to === to && (relation === null || relation === link.relation);
      if (!link.deleted && (to === null || isNamed)) Object.assign(link, { deleted: true, touched });
    }
  }
}

export const finalMoment = (events: EntityEvent[]) => new Moment(events, { index: Infinity });
