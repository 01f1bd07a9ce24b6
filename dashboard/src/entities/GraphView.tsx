import { useMemo } from "react";
import type { Timeline } from "../api/timeline";
import type { Step } from "../api/types";
import { Warnings } from "../ui/Callout";
import { count } from "../ui/format";
import { Empty, Pending } from "../ui/States";
import { setParams } from "../ui/useParams";
import { Moment } from "./moment";
import { GraphOrList, Inferred, Picture } from "./Picture";
import { type EntityGraph, useEntityGraph } from "./queries";
import { ownSlot, shapeOf } from "./shape";

const EXAMPLE = `[{"op": "upsert", "id": "c1",
  "label": "The bridge is open",
  "confidence": 0.9}]`;

type Props = { timeline: Timeline; selected: Step };

/** The entities as of the selected step. */
export function GraphView({ timeline, selected }: Props) {
  const query = useEntityGraph(timeline);
  if (!query.data) return <Pending query={query} />;
  if (query.data.entities.length > 0) return <Graph timeline={timeline} selected={selected} graph={query.data} />;
  return (
    <Empty icon="info" title={`This ${timeline.kind} has no entities`}>
      <p>
        Entities are the things that an agent keeps track of, such as claims, orders or files. None were declared, and
        no ids passed through its tools.
      </p>
      <p>
        To declare one, give a step <code>changes</code>, or a span the attribute <code>agent_debugger.changes</code>:
      </p>
      <pre className="entity-example">{EXAMPLE}</pre>
    </Empty>
  );
}

function Graph({ timeline, selected, graph }: Props & { graph: EntityGraph }) {
  const shape = useMemo(() => shapeOf([graph, ownSlot]), [graph]);
  const moment = useMemo(() => new Moment(graph.events, selected), [graph, selected]);
  const touched = [...moment.entities.values()].filter(({ touches }) => touches.length > 0);
  const next = nextEvent(graph, selected);
  return (
    <div className="entity-graph stack">
      <div className="row wrap">
        <span>
          <strong>{count(moment.entities.size)}</strong> of {count(graph.entities.length)} so far
          {touched.length > 0 && <span className="muted">, {count(touched.length)} in this step</span>}
        </span>
        {graph.inferred && <Inferred />}
        <button
          type="button"
          className="button quiet small push"
          title="Go to the next step that deals with an entity"
          disabled={!next}
          onClick={() => setParams({ step: next?.step_id })}
        >
          Next change
        </button>
        <GraphOrList />
      </div>
      <Warnings notices={graph.warnings} />
      {moment.entities.size > 0 ? (
        <Picture label="Entities" timeline={timeline} moment={moment} shape={shape} />
      ) : (
        <p className="entity-none muted">No entity yet. Play on, or choose “Next change”.</p>
      )}
    </div>
  );
}

/** A step's events come when it ends, so after those of the steps inside it. */
function nextEvent({ events }: EntityGraph, selected: Step) {
  const lastOwn = events.findLastIndex((event) => event.step_id === selected.id);
  return lastOwn >= 0 ? events[lastOwn + 1] : events.find((event) => event.index > selected.index);
}
