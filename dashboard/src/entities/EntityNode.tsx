import { Link } from "wouter";
import type { Standing } from "./moment";
import { NODE, type Point } from "./shape";
import { confidenceText, nameOf, touchText } from "./words";

/** How an entity stands to its counterpart in another run. `isGuess` says that only their labels pair them. */
export type Pairing = { note?: string; isGuess: boolean; isPointedAt: boolean; onPoint: (isPointing: boolean) => void };

export function pointing(pairing: Pairing | undefined) {
  if (!pairing) return {};
  const [enter, leave] = [() => pairing.onPoint(true), () => pairing.onPoint(false)];
  return { onMouseEnter: enter, onFocus: enter, onMouseLeave: leave, onBlur: leave };
}

type Props = { entity: Standing; centre: Point; href: string; pairing?: Pairing };

export function EntityNode({ entity, centre, href, pairing }: Props) {
  const { confidence, deleted } = entity;
  const [name, touch] = [nameOf(entity), touchText(entity)];
  return (
    <Link
      className="entity-node"
      href={href}
      title={name}
      data-touched={touch !== undefined}
      data-deleted={deleted}
      data-pointed={pairing?.isPointedAt}
      style={{ ...NODE, left: centre.x - NODE.width / 2, top: centre.y - NODE.height / 2 }}
      {...pointing(pairing)}
    >
      <span className="entity-name">{name}</span>
      {confidence !== null && (
        <b>
          <span className="unseen">confidence</span> {confidenceText(confidence)}
          <i style={{ width: `${Math.min(1, confidence) * 100}%` }} />
        </b>
      )}
      {deleted && touch !== "deleted" && <span className="unseen">deleted</span>}
      {touch && (
        <span className="entity-touch">
          <span className="unseen">this step:</span> {touch}
        </span>
      )}
      {pairing?.note && <span className="entity-note">{pairing.note}</span>}
      {pairing?.isGuess && (
        <span className="entity-guess">
          ≈ <span className="unseen">paired by label, a guess</span>
        </span>
      )}
    </Link>
  );
}
