import type { ReactNode } from "react";
import type { Timeline } from "../api/timeline";
import type { Change } from "../api/types";
import { roleTone } from "../context/MessageCard";
import { partsText } from "../context/Parts";
import { LongText } from "../payload/LongText";
import { StepLink } from "../step/StepLink";
import { oneLine } from "../ui/format";
import { Paged } from "../ui/Paged";
import { type Entities, EntityItem, LinkItem, MemoryItem, type State } from "./Items";

type Line = [what: string, content: ReactNode];
type Props = { timeline: Timeline; state: State; entities: Entities };

export function WhatChanged(props: Props) {
  const lines = linesOf(props);
  const since = props.state.changed.since_step_id;
  return (
    <section className="panel state-changes" aria-label="What changed">
      <h3 className="eyebrow">
        {lines.length > 0 ? "Changed" : "Nothing changed"} since{" "}
        {since ? (
          <StepLink to={since} params={{ view: "state" }}>
            the step before
          </StepLink>
        ) : (
          "the start"
        )}
      </h3>
      <Paged items={lines} size={12}>
        {([what, content]) => (
          <div className="state-change">
            <span className="muted">{what}</span>
            <div className="grow">{content}</div>
          </div>
        )}
      </Paged>
    </section>
  );
}

function linesOf({ timeline, state: { changed, conversation }, entities }: Props): Line[] {
  const known = { timeline, entities };
  const each = <Item,>(what: string, items: Item[], draw: (item: Item) => ReactNode) =>
    items.map((item): Line => [what, draw(item)]);
  const tools = (what: string, names: string[]) =>
    each(what, names.length > 0 ? [names.join(", ")] : [], (text) => <LongText text={text} limit={200} />);
  return [
    ...each("State", changed.state, (change) => <StateChange change={change} />),
    ...each("Entity", changed.entities, (id) => <EntityItem {...known} id={id} />),
    ...each("Linked", changed.links_added, (link) => <LinkItem {...known} link={link} />),
    ...each("Unlinked", changed.links_removed, (link) => <LinkItem {...known} link={link} />),
    ...each("Remembered", changed.memory_added, (record) => <MemoryItem record={record} brief />),
    ...each("Forgot", changed.memory_removed, (record) => <MemoryItem record={record} brief />),
    ...tools("Tools added", changed.tools_added),
    ...tools("Tools removed", changed.tools_removed),
    ...each("Message", conversation.slice(changed.messages_from ?? conversation.length), ({ role, parts }) => (
      <p className={`clip role-${roleTone(role)}`}>
        <strong>{oneLine(role)}</strong> {oneLine(partsText(parts.slice(0, 5), { brief: true }))}
      </p>
    )),
  ];
}

function StateChange({ change: { path, a, b } }: { change: Change }) {
  const shown = (value: unknown) => <LongText text={JSON.stringify(value)} limit={200} />;
  return (
    <code className="text word-diff">
      {path !== "state" && `${oneLine(path.replace(/^state\.?/, ""))}: `}
      {a !== null && <del>{shown(a)}</del>}
      {a !== null && (b === null ? " removed" : " → ")}
      {(b !== null || a === null) && <ins>{shown(b)}</ins>}
    </code>
  );
}
