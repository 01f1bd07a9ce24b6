import "./entities.css";
import type { Timeline } from "../api/timeline";
import { Callout } from "../ui/Callout";
import { Choice } from "../ui/Choice";
import { count } from "../ui/format";
import { Pending } from "../ui/States";
import { setParams, useParams } from "../ui/useParams";
import { Edges } from "./Edges";
import { EntityList } from "./EntityList";
import { EntityNode, type Pairing } from "./EntityNode";
import type { Moment } from "./moment";
import { entityLink } from "./queries";
import { MAX_DRAWN_ENTITIES, MAX_DRAWN_LINKS, ownSlot, type Shape, type SlotOf, useLayout } from "./shape";
import { Viewport } from "./Viewport";

type Props = {
  label: string;
  timeline: Timeline;
  moment: Moment;
  shape: Shape;
  slotOf?: SlotOf;
  /** The slot of an entity that the user points at elsewhere. */
  pointsAt?: string;
  pairingOf?: (id: string) => Pairing;
};

/** A moment of the graph, drawn or listed. */
export function Picture(props: Props) {
  return useParams().as === "list" ? <EntityList {...props} /> : <Drawing {...props} />;
}

export function GraphOrList() {
  const options: [string, string][] = [
    ["", "Graph"],
    ["list", "List"],
  ];
  const chosen = useParams().as === "list" ? "list" : "";
  return <Choice label="Show entities as" options={options} value={chosen} onChange={(as) => setParams({ as })} />;
}

export function Inferred() {
  return (
    <span
      className="tag amber"
      title="The agent declares no entities. These are the ids in its tools' arguments and results, linked where they came together."
    >
      guessed from ids in tool calls
    </span>
  );
}

function Drawing({ label, timeline, moment, shape, slotOf = ownSlot, pointsAt, pairingOf }: Props) {
  const query = useLayout(shape);
  const layout = query.data;
  if (!layout) return <Pending query={query} />;
  return (
    <>
      {shape.isCut && (
        <Callout tone="warning">
          The drawing stops at {count(MAX_DRAWN_ENTITIES)} entities and {count(MAX_DRAWN_LINKS)} links. The list has
          every entity.
        </Callout>
      )}
      <Viewport
        label={label}
        layout={layout}
        follows={layout.centres.get(slotOf(moment.latestId ?? ""))}
        visits={layout.centres.get(pointsAt ?? "")}
      >
        <Edges moment={moment} layout={layout} slotOf={slotOf} />
        {[...moment.entities].map(([id, entity]) => {
          const centre = layout.centres.get(slotOf(id));
          if (!centre) return null;
          const href = entityLink(timeline, id);
          return <EntityNode key={id} entity={entity} centre={centre} href={href} pairing={pairingOf?.(id)} />;
        })}
      </Viewport>
    </>
  );
}
