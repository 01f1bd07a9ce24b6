import { useMemo, useState } from "react";
import { timelineOf } from "../api/timeline";
import type { DiffRow, Run } from "../api/types";
import type { Pairing } from "../entities/EntityNode";
import { Moment, type Place } from "../entities/moment";
import { GraphOrList, Inferred, Picture } from "../entities/Picture";
import { type EntityGraph, useEntityGraph } from "../entities/queries";
import { shapeOf } from "../entities/shape";
import { Warnings } from "../ui/Callout";
import { count } from "../ui/format";
import { Paged } from "../ui/Paged";
import { Pending } from "../ui/States";
import { type Both, type Difference, differencesOf, pairUp, SIDES, type Side } from "./pairing";

type Props = { runs: Both<Run>; rows: DiffRow[]; position: number };

/** Each run's entities so far. One layout serves both, so that a pair stands in the same place on each side. */
export function PairedGraphs(props: Props) {
  const a = useEntityGraph(timelineOf(props.runs.a));
  const b = useEntityGraph(timelineOf(props.runs.b));
  if (!a.data) return <Pending query={a} />;
  if (!b.data) return <Pending query={b} />;
  if (a.data.entities.length + b.data.entities.length > 0) return <Graphs {...props} a={a.data} b={b.data} />;
  return (
    <p className="no-graphs muted">Neither run has entities: none were declared, and no ids passed through tools.</p>
  );
}

function Graphs({ runs, rows, position, a, b }: Props & Both<EntityGraph>) {
  const [pointedAt, setPointedAt] = useState<{ slot: string; from?: Side }>();
  const pairs = useMemo(() => pairUp({ a: a.entities, b: b.entities }), [a, b]);
  const shape = useMemo(() => shapeOf([a, pairs.slotOf.a], [b, pairs.slotOf.b]), [a, b, pairs]);
  const moments = useMemo(() => {
    const [inA, inB] = [placeOf(rows, position, "a"), placeOf(rows, position, "b")];
    return { a: new Moment(a.events, inA), b: new Moment(b.events, inB) };
  }, [a, b, rows, position]);
  const differences = useMemo(() => differencesOf(pairs, moments), [pairs, moments]);
  const notes = new Map(differences.map(({ slot, note }) => [slot, note]));
  const guessed = new Set(pairs.all.filter(({ isGuess }) => isGuess).map(({ slot }) => slot));

  function pairingOf(side: Side, id: string): Pairing {
    const slot = pairs.slotOf[side](id);
    return {
      note: notes.get(slot),
      isGuess: guessed.has(slot),
      isPointedAt: pointedAt?.slot === slot,
      onPoint: (isPointing) => setPointedAt(isPointing ? { slot, from: side } : undefined),
    };
  }

  return (
    <section className="paired-graphs stack" aria-label="Entities of both runs">
      <div className="row wrap">
        <h2 className="eyebrow">Entities so far</h2>
        {(a.inferred || b.inferred) && <Inferred />}
        {guessed.size > 0 && <span className="tag amber">≈ {count(guessed.size)} paired by label, a guess</span>}
        <span className="push" />
        <GraphOrList />
      </div>
      <Warnings notices={[...a.warnings, ...b.warnings]} />
      <div className="columns">
        {SIDES.map((side) => (
          <div key={side} className="stack">
            {moments[side].entities.size === 0 ? (
              <p className="entity-none muted">No entity in {side.toUpperCase()} so far.</p>
            ) : (
              <Picture
                label={`Entities of run ${side.toUpperCase()}`}
                timeline={timelineOf(runs[side])}
                moment={moments[side]}
                shape={shape}
                slotOf={pairs.slotOf[side]}
                pointsAt={pointedAt?.from === side ? undefined : pointedAt?.slot}
                pairingOf={(id) => pairingOf(side, id)}
              />
            )}
          </div>
        ))}
      </div>
      <Differences differences={differences} onPoint={(slot) => setPointedAt(slot ? { slot } : undefined)} />
    </section>
  );
}

/** A run with no step in this row waits at its last one. */
function placeOf(rows: DiffRow[], position: number, side: Side): Place {
  const reached = rows.findLast((row, at) => at <= position && row[side] !== null)?.[side];
  return rows[position]?.[side] ?? { index: reached?.index ?? -1 };
}

function Differences({ differences, onPoint }: { differences: Difference[]; onPoint: (slot?: string) => void }) {
  return (
    <section className="entity-differences" aria-label="Entities that differ">
      {differences.length === 0 && <p className="muted">No entity differs so far.</p>}
      <Paged items={differences} size={50}>
        {({ slot, name, note, detail }) => (
          <button
            type="button"
            className="row"
            title={detail}
            onClick={() => onPoint(slot)}
            onMouseEnter={() => onPoint(slot)}
            onMouseLeave={() => onPoint()}
            onFocus={() => onPoint(slot)}
            onBlur={() => onPoint()}
          >
            <span className="tag red">{note}</span> <strong className="clip">{name}</strong>{" "}
            <span className="clip grow muted">{detail}</span>
          </button>
        )}
      </Paged>
    </section>
  );
}
