import "./page.css";
import { useMemo } from "react";
import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { useRun, useStepsAt } from "../api/queries";
import { ShownTimeline, type Timeline, timelineLink, timelineOf, timelinePath } from "../api/timeline";
import { ValueCard } from "../payload/ValueCard";
import { useSessionRuns } from "../sessions/queries";
import { IS_RECORDING } from "../share/recording";
import { Figures } from "../ui/Figures";
import { oneLine, runTitle, shortId } from "../ui/format";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { ConfidenceChart } from "./ConfidenceChart";
import { EntityLinks } from "./EntityLinks";
import { History } from "./History";
import { finalMoment } from "./moment";
import { Inferred } from "./Picture";
import { type EntityHistory, useEntityGraph, useEntityHistory } from "./queries";
import { SourceText } from "./SourceText";
import { confidenceText, nameOf } from "./words";

export function EntityPage() {
  const { run, session, id, since, until } = useParams();
  useTitle(id ? `Entity ${oneLine(id)}` : "Entity");
  if (id && run) return <InRun key={`${run} ${id}`} runId={run} id={id} />;
  if (id && session)
    return <InSession key={`${session} ${id}`} sessionId={session} id={id} since={since} until={until} />;
  return (
    <Empty icon="search" title="This address names no entity">
      <p>Open a run, choose “Entities” above its step, and pick one.</p>
      <BackToRuns />
    </Empty>
  );
}

function InRun({ runId, id }: { runId: string; id: string }) {
  const run = useRun(runId);
  return run.data ? <InTimeline timeline={timelineOf(run.data)} id={id} /> : <Pending query={run} />;
}

function InSession({ sessionId, id, ...bounds }: { sessionId: string; id: string; since?: string; until?: string }) {
  const query = useSessionRuns(sessionId, bounds);
  const [first, ...rest] = query.data ?? [];
  if (!first) return <Pending query={query} />;
  return <InTimeline timeline={{ kind: "session", id: sessionId, runs: [first, ...rest], bounds }} id={id} />;
}

function InTimeline({ timeline, id }: { timeline: Timeline; id: string }) {
  const query = useEntityHistory(timeline, id);
  // A recording may hold an entity and not its page, and says so itself.
  if (hasStatus(query.error, 404) && !IS_RECORDING) {
    return (
      <Empty icon="search" title={`This ${timeline.kind} has no entity “${oneLine(id)}”`}>
        <Link className="button" href={timelineLink(timeline, { view: "entities" })}>
          See its entities
        </Link>
      </Empty>
    );
  }
  if (!query.data) return <Pending query={query} />;
  return (
    <ShownTimeline value={timeline}>
      <Life timeline={timeline} history={query.data} />
    </ShownTimeline>
  );
}

function Life({ timeline, history }: { timeline: Timeline; history: EntityHistory }) {
  const graph = useEntityGraph(timeline);
  const steps = useStepsAt(timeline.runs, (cursor) => timelinePath(timeline, "/steps", { cursor }));
  const byId = useMemo(() => new Map(steps.data?.map((step) => [step.id, step])), [steps.data]);
  const moment = useMemo(() => finalMoment(graph.data?.events ?? []), [graph.data]);
  if (!graph.data) return <Pending query={graph} />;
  if (!steps.data) return <Pending query={steps} />;

  const { entity, events } = history;
  const details = Object.entries(entity.details).filter(([, value]) => value !== history.source_text);
  const place = timeline.kind === "run" ? `${runTitle(timeline.runs[0])} ${shortId(timeline.id)}` : timeline.id;
  return (
    <div className="page medium entity-page">
      <header className="stack">
        <p className="clip muted">
          An entity of the {timeline.kind} <Link href={timelineLink(timeline)}>{oneLine(place)}</Link>
        </p>
        <div className="row">
          <h1>{nameOf(entity)}</h1>
          {history.deleted && <span className="tag red">deleted</span>}
          {history.inferred && <Inferred />}
          <Link
            className="button push"
            href={timelineLink(timeline, { step: events.at(-1)?.step_id, view: "entities" })}
          >
            Show in the graph
          </Link>
        </div>
        <Figures
          figures={{
            Id: oneLine(entity.id),
            Confidence: entity.confidence === null ? undefined : confidenceText(entity.confidence),
          }}
        />
      </header>
      <SourceText history={history} />
      <ConfidenceChart history={history} steps={byId} />
      <History history={history} steps={byId} moment={moment} />
      <EntityLinks timeline={timeline} id={entity.id} moment={moment} />
      {details.length > 0 && <ValueCard title="Its other fields" value={Object.fromEntries(details)} />}
    </div>
  );
}
