import { useState } from "react";
import { useFullStep } from "../api/queries";
import type { Run } from "../api/types";
import { Warnings } from "../ui/Callout";
import { oneLine, plural } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Paged } from "../ui/Paged";
import { Pending } from "../ui/States";
import { FirstSaid, NamedValue, SourceLink, Verdict } from "./Origin";
import { type Source, type TracedValue, useLineage } from "./queries";
import { flaggedFirst, MATCHES, VERDICTS } from "./wording";

/** These came from outside the agent, so nothing lies behind them. */
const BEGINNINGS: Source["kind"][] = ["user_message", "system_prompt", "tool_definition"];

type Props = { run: Run; stepId: string; phrase?: string; ifNone: string };

/** Each value of a step, or a phrase, back to its source, and from there to the sources of what that step was given. */
export function Trails({ run, stepId, phrase, ifNone }: Props) {
  const query = useLineage(run, stepId, phrase);
  if (!query.data) return <Pending query={query} />;
  const { values, warnings } = query.data;
  return (
    <>
      <Warnings notices={warnings} />
      {values.length === 0 && <p className="muted">{ifNone}</p>}
      <Paged items={flaggedFirst(values)} size={30}>
        {(traced) => <Trail run={run} stepId={stepId} traced={traced} />}
      </Paged>
    </>
  );
}

function Trail({ run, stepId, traced }: { run: Run; stepId: string; traced: TracedValue }) {
  const { verdict, source } = traced;
  return (
    <article className={`trail ${verdict}`}>
      <header className="row">
        <NamedValue traced={traced} />
        <Verdict verdict={verdict} />
      </header>
      {verdict !== "traced" && (
        <p>
          <span className="muted">{VERDICTS[verdict].meaning}</span> <FirstSaid traced={traced} here={stepId} />
        </p>
      )}
      {source && <Passage source={source} />}
      {source?.kind === "memory" && traced.first_said_by?.startsWith(run.id) === false && (
        <p>
          <FirstSaid traced={traced} here={stepId} />
        </p>
      )}
      <Paged items={flaggedFirst(traced.parts)} size={10}>
        {(part) => <Trail run={run} stepId={stepId} traced={{ ...part, path: "" }} />}
      </Paged>
      {traced.also_in.length > 0 && (
        <details>
          <summary>Also in {plural(traced.also_in.length, "later place")}</summary>
          <Paged items={traced.also_in}>{(later) => <Passage source={later} />}</Paged>
        </details>
      )}
      {source && !BEGINNINGS.includes(source.kind) && <FurtherBack run={run} source={source} />}
    </article>
  );
}

function Passage({ source }: { source: Source }) {
  return (
    <div className="trail-passage">
      <div className="row">
        <SourceLink source={source} />
        {source.path && <code className="clip muted push">{oneLine(source.path)}</code>}
      </div>
      <blockquote className="text mono">
        <Paged items={source.excerpt}>{({ text, match }) => (match ? <mark>{text}</mark> : text)}</Paged>
      </blockquote>
      {source.match !== "same" && <p className="muted">{MATCHES[source.match]}</p>}
    </div>
  );
}

function FurtherBack({ run, source }: { run: Run; source: Source }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="row further" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="chevron" />
        <span className="clip">Further back: what {oneLine(source.step_name)} was given</span>
      </button>
      {open && <Given run={run} stepId={source.step_id} />}
    </>
  );
}

function Given({ run, stepId }: { run: Run; stepId: string }) {
  const step = useFullStep(run, stepId);
  if (!step.data) return <Pending query={step} />;
  // A model call's own values are those that it gave, which would lead forward again.
  if (step.data.type === "llm_call") return <p className="muted">The record goes no further back.</p>;
  return <Trails run={run} stepId={stepId} ifNone="Nothing that it was given is recorded." />;
}
