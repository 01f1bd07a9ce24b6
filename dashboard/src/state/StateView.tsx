import "./state.css";
import { useState } from "react";
import { withParams } from "../api/client";
import { stepPath, useStepPayload } from "../api/queries";
import type { Timeline } from "../api/timeline";
import type { Run, Step } from "../api/types";
import { MessageCard } from "../context/MessageCard";
import { Tools } from "../context/Tools";
import { ValueCard } from "../payload/ValueCard";
import { IS_RECORDING } from "../share/recording";
import { StepLink } from "../step/StepLink";
import { Warnings } from "../ui/Callout";
import { Card } from "../ui/Card";
import { count, oneLine, plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { Pending } from "../ui/States";
import { GoToTime } from "./GoToTime";
import { EntityItem, LinkItem, MemoryItem, type State } from "./Items";
import { WhatChanged } from "./WhatChanged";

const RECENT_MESSAGES = 12;
const either = new Intl.ListFormat("en", { type: "disjunction" });

export function StateView({ timeline, run, step }: { timeline: Timeline; run: Run; step: Step }) {
  const session = timeline.kind === "session" ? "true" : null;
  const query = useStepPayload<State>(run, withParams(`${stepPath(step.id)}/state`, { session }));
  const state = query.data;
  if (!state) return <Pending query={query} />;

  const entities = new Map(state.entities.map((entity) => [entity.id, entity]));
  const known = { timeline, entities };
  const lacking = [
    state.state === null && "state of its own",
    state.memory.length === 0 && "memory",
    entities.size === 0 && "entities",
  ].filter((each) => each !== false);
  return (
    <>
      {!IS_RECORDING && run.started_at !== null && <GoToTime timeline={timeline} at={state.at ?? step.started_at} />}
      <Warnings notices={state.warnings} />
      <WhatChanged state={state} {...known} />
      {state.state !== null && (
        <ValueCard title={state.state_of ? `State of ${oneLine(state.state_of)}` : "State"} value={state.state} />
      )}
      {state.memory.length > 0 && (
        <Card title="Memory" marks={<span className="tag plain">{count(state.memory.length)}</span>} startsOpen>
          <Paged items={state.memory} size={10}>
            {(record) => <MemoryItem record={record} />}
          </Paged>
        </Card>
      )}
      {entities.size + state.links.length > 0 && (
        <Card title="Entities" marks={<span className="tag plain">{count(entities.size)}</span>} startsOpen>
          <Paged items={state.entities} size={10}>
            {({ id }) => <EntityItem {...known} id={id} />}
          </Paged>
          <Paged items={state.links} size={10}>
            {(link) => <LinkItem {...known} link={link} />}
          </Paged>
        </Card>
      )}
      <Tools tools={state.available_tools} />
      <Conversation state={state} />
      {lacking.length > 0 && <p className="muted">Up to here, the agent has declared no {either.format(lacking)}.</p>}
    </>
  );
}

function Conversation({ state: { conversation, call_id, changed } }: { state: State }) {
  const [isWhole, setIsWhole] = useState(false);
  if (conversation.length === 0) return null;
  const from = isWhole ? 0 : Math.max(0, conversation.length - RECENT_MESSAGES);
  const firstNew = changed.messages_from ?? conversation.length;
  return (
    <>
      <div className="row">
        <h3 className="eyebrow grow">Conversation, {plural(conversation.length, "message")}</h3>
        {call_id && <StepLink to={call_id}>The latest model call</StepLink>}
      </div>
      {from > 0 && (
        <button type="button" className="more gap" onClick={() => setIsWhole(true)}>
          Show {plural(from, "earlier message")}
        </button>
      )}
      <Paged key={from} items={conversation.slice(from)}>
        {(message, place) => <MessageCard message={message} change={from + place >= firstNew ? "new" : undefined} />}
      </Paged>
    </>
  );
}
