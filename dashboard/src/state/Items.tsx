/** One line for each thing that a state holds. */

import { asText } from "../api/json";
import type { Timeline } from "../api/timeline";
import type { Answer } from "../api/types";
import { Value } from "../payload/Value";
import { StepLink } from "../step/StepLink";
import { Confidence } from "../ui/Confidence";
import { oneLine } from "../ui/format";
import { EntityLink } from "./EntityLink";

export type State = Answer<"State">;
export type Entities = Map<string, Answer<"Entity">>;

type Known = { timeline: Timeline; entities: Entities };

export function EntityItem({ timeline, entities, id }: Known & { id: string }) {
  const entity = entities.get(id);
  return (
    <div className="row">
      <span className="clip grow">
        <EntityLink timeline={timeline} id={id} label={entity?.label} />
      </span>
      {entity ? <Confidence value={entity.confidence} /> : <span className="tag red">deleted</span>}
    </div>
  );
}

export function LinkItem({ timeline, entities, link }: Known & { link: Answer<"Link"> }) {
  const end = (id: string) => <EntityLink timeline={timeline} id={id} label={entities.get(id)?.label} />;
  return (
    <p className="text">
      {end(link.id)} <span className="muted">{oneLine(link.relation ?? "is linked to")} →</span> {end(link.to)}
    </p>
  );
}

export function MemoryItem({ record, brief }: { record: Answer<"MemoryRecord">; brief?: boolean }) {
  const name = oneLine([record.store, record.id].filter(Boolean).join(" / ")) || "A record";
  if (brief) {
    return (
      <p className="clip">
        <strong>{name}</strong> {record.content !== null && <code>{oneLine(asText(record.content))}</code>}
      </p>
    );
  }
  return (
    <div>
      <div className="row">
        <strong className="clip grow">{name}</strong>
        <StepLink to={record.step_id}>{record.recalled ? "recalled here" : "written here"}</StepLink>
      </div>
      {record.content === null ? (
        <p className="muted">Its content was not recorded.</p>
      ) : (
        <Value value={record.content} />
      )}
    </div>
  );
}
