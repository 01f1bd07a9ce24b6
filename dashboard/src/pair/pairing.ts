/** Which entity of one run is which of the other, and how the two differ. */

import { asText } from "../api/json";
import type { Moment, Standing } from "../entities/moment";
import type { Entity } from "../entities/queries";
import type { SlotOf } from "../entities/shape";
import { confidenceText, nameOf } from "../entities/words";
import { oneLine } from "../ui/format";

export type Side = "a" | "b";
export type Both<Value> = Record<Side, Value>;
export const SIDES: Side[] = ["a", "b"];

/** The ids of an entity on each side. Both stand in the same `slot` of the drawing. */
export type Pair = Partial<Both<string>> & { slot: string; isGuess: boolean };
export type Pairs = { all: Pair[]; slotOf: Both<SlotOf> };

/** `note` is a word or two, and `detail` says which field has which value. */
export type Difference = { slot: string; name: string; note: string; detail: string };

/** By id, and then by a label that exactly one of the rest has on each side. */
export function pairUp(entities: Both<Entity[]>): Pairs {
  const ids = { a: new Set(entities.a.map(({ id }) => id)), b: new Set(entities.b.map(({ id }) => id)) };
  const restOfA = byUniqueLabel(entities.a.filter(({ id }) => !ids.b.has(id)));
  const guessed = new Map<string, string>();
  for (const [label, bId] of byUniqueLabel(entities.b.filter(({ id }) => !ids.a.has(id)))) {
    const aId = restOfA.get(label);
    if (aId != null && bId !== null) guessed.set(bId, aId);
  }
  const slotOf: Both<SlotOf> = { a: (id) => id, b: (id) => guessed.get(id) ?? id };
  const pairs = new Map<string, Pair>();
  for (const side of SIDES) {
    for (const id of ids[side]) {
      const slot = slotOf[side](id);
      pairs.set(slot, { ...pairs.get(slot), slot, [side]: id, isGuess: slot !== id });
    }
  }
  return { all: [...pairs.values()], slotOf };
}

/** A label that several have leads to null. */
function byUniqueLabel(entities: Entity[]): Map<string, string | null> {
  const found = new Map<string, string | null>();
  for (const { id, label } of entities) {
    const key = plain(label);
    if (key) found.set(key, found.has(key) ? null : id);
  }
  return found;
}

function plain(label: string | null): string {
  return (label ?? "").normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

export function differencesOf({ all, slotOf }: Pairs, moments: Both<Moment>): Difference[] {
  return all.flatMap((pair) => {
    const [a, b] = SIDES.map((side) => moments[side].entities.get(pair[side] ?? ""));
    const either = a ?? b;
    if (!either) return [];
    const about = { slot: pair.slot, name: nameOf(either) };
    if (!a || !b) {
      const [here, there] = a ? ["A", "B"] : ["B", "A"];
      const comesLater = pair.a !== undefined && pair.b !== undefined;
      return { ...about, note: comesLater ? `not yet in ${there}` : `only in ${here}`, detail: "" };
    }
    const detail = fieldDifferences(a, b);
    if (linkKeys(moments.a, a.id, slotOf.a) !== linkKeys(moments.b, b.id, slotOf.b)) detail.push("its links differ");
    return detail.length > 0 ? { ...about, note: "differs", detail: detail.join("; ") } : [];
  });
}

function fieldDifferences(a: Standing, b: Standing): string[] {
  const found: string[] = [];
  const say = (field: string, inA: string, inB: string) => found.push(`${field} ${inA} in A, ${inB} in B`);
  if (a.deleted !== b.deleted) found.push(`deleted in ${a.deleted ? "A" : "B"}`);
  if (plain(a.label) !== plain(b.label)) say("label", quoted(a.label), quoted(b.label));
  if (a.confidence !== b.confidence) say("confidence", confidenceText(a.confidence), confidenceText(b.confidence));
  for (const field of Object.keys({ ...a.details, ...b.details })) {
    const [inA, inB] = [a.details[field], b.details[field]];
    if (asText(inA) !== asText(inB)) say(oneLine(field), quoted(inA), quoted(inB));
  }
  return found;
}

function quoted(value: unknown): string {
  return value == null ? "none" : `“${oneLine(asText(value))}”`;
}

function linkKeys(moment: Moment, id: string, slotOf: SlotOf): string {
  const own = moment.linksOf(id).filter((link) => link.id === id && !link.deleted);
  const keys = own.map(({ to, relation }) => JSON.stringify([slotOf(to), relation]));
  return keys.sort().join();
}
