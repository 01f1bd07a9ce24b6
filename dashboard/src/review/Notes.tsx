import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Needs } from "../access/Needs";
import { useStepsAt } from "../api/queries";
import { type Timeline, timelineLink, timelinePath } from "../api/timeline";
import type { Step } from "../api/types";
import { Stale } from "../ui/Callout";
import { count, oneLine, runTitle, shortId } from "../ui/format";
import { runLink } from "../ui/links";
import { Pending } from "../ui/States";
import { useParams } from "../ui/useParams";
import { type Annotation, type Thread, type Threads, targetOf, useThreads } from "./annotations";
import { NewForm } from "./Forms";
import { showing } from "./links";
import { ThreadCard } from "./ThreadCard";

const THREADS_AT_FIRST = 30;

/** What was written about a step or, without one, about the whole timeline and all that is in it. */
export function Notes({ timeline, step }: { timeline: Timeline; step?: Step }) {
  const threads = useThreads(timeline);
  const subject = step ? "step" : timeline.kind;
  const isOwn = ({ first }: Thread) => timeline.kind === "run" || first.session_id !== null;
  const own = (step ? threads.data?.onSteps[step.id] : threads.data?.onWhole.filter(isOwn)) ?? [];
  return (
    <div className="notes stack">
      <Needs permission="edit" to="write a note">
        <NewForm
          key={step?.id ?? timeline.id}
          target={step ? { step_id: step.id } : targetOf(timeline)}
          label={`Write a note on this ${subject}`}
        />
      </Needs>
      {threads.data ? <Stale error={threads.error} /> : <Pending query={threads} />}
      {threads.data && own.length === 0 && <p className="muted">Nothing has been written on this {subject}.</p>}
      <ThreadList threads={own.toReversed()} />
      {threads.data && !step && <Inside timeline={timeline} threads={threads.data} />}
    </div>
  );
}

function ThreadList({ threads, placeOf }: { threads: Thread[]; placeOf?: (first: Annotation) => ReactNode }) {
  const linkedId = useParams().annotation;
  const linked = threads.findIndex(({ first, replies }) => [first, ...replies].some(({ id }) => id === linkedId));
  const [shown, setShown] = useState(THREADS_AT_FIRST);
  const most = Math.max(shown, linked + 1);
  return (
    <>
      {threads.slice(0, most).map((thread) => (
        <ThreadCard key={thread.first.id} thread={thread} place={placeOf?.(thread.first)} />
      ))}
      {threads.length > most && (
        <button type="button" className="more" onClick={() => setShown(2 * most)}>
          Show more of the other {count(threads.length - most)}
        </button>
      )}
    </>
  );
}

/** The threads on a timeline's runs and steps, in its order. */
function Inside({ timeline, threads }: { timeline: Timeline; threads: Threads }) {
  const steps = useStepsAt(timeline.runs, (cursor) => timelinePath(timeline, "/steps", { cursor })).data ?? [];
  const byId = new Map(steps.map((step) => [step.id, step]));
  const onRuns = timeline.kind === "session" ? threads.onWhole.filter(({ first }) => first.run_id) : [];
  const indexOf = ({ first }: Thread) => byId.get(first.step_id ?? "")?.index ?? steps.length;
  const onSteps = Object.values(threads.onSteps)
    .flat()
    .sort((a, b) => indexOf(a) - indexOf(b));

  function runPlace({ run_id }: Annotation) {
    const run = timeline.runs.find(({ id }) => id === run_id);
    return (
      <Link className="clip" href={runLink(run_id ?? "")}>
        {run ? runTitle(run) : "Run"} <span className="mono">{shortId(run_id ?? "")}</span>
      </Link>
    );
  }

  function stepPlace(first: Annotation) {
    const step = byId.get(first.step_id ?? "");
    if (!step) return <span className="muted">On a step that is not shown here</span>;
    return (
      <>
        <Link className="clip" href={timelineLink(timeline, showing(first))}>
          {oneLine(step.name)}
        </Link>
        <span className="clip muted grow">{oneLine(step.error ?? step.gist)}</span>
      </>
    );
  }

  return (
    <>
      {onRuns.length > 0 && <h3 className="eyebrow">On its runs</h3>}
      <ThreadList threads={onRuns} placeOf={runPlace} />
      {onSteps.length > 0 && <h3 className="eyebrow">On its steps</h3>}
      <ThreadList threads={onSteps} placeOf={stepPlace} />
    </>
  );
}
