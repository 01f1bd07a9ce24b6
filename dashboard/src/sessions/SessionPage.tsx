import { useMemo } from "react";
import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { useStepsAt } from "../api/queries";
import { type Timeline, timelinePath } from "../api/timeline";
import { TimelineBody } from "../run/TimelineBody";
import { oneLine } from "../ui/format";
import { sessionsLink } from "../ui/links";
import { Empty, Pending } from "../ui/States";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { PickPart } from "./PickPart";
import { needsOtherBounds, useSessionRuns, useSessionTotals } from "./queries";
import { SessionHeader } from "./SessionHeader";

export function SessionPage() {
  const { id, since, until } = useParams();
  useTitle(`Session ${oneLine(id ?? "")}`);
  if (id) return <OneSession key={[id, since, until].join()} id={id} since={since} until={until} />;
  return (
    <Empty icon="search" title="This address names no session">
      <Link className="button" href={sessionsLink()}>
        Go to the sessions
      </Link>
    </Empty>
  );
}

function OneSession({ id, since, until }: { id: string; since?: string; until?: string }) {
  const bounds = useMemo(() => ({ since, until }), [since, until]);
  const session = useSessionTotals(id);
  const runs = useSessionRuns(id, bounds);
  const timeline = useMemo((): Timeline | null => {
    const [first, ...rest] = runs.data ?? [];
    return first ? { kind: "session", id, runs: [first, ...rest], bounds } : null;
  }, [id, runs.data, bounds]);

  if (!session.data || hasStatus(session.error, 404)) return <Pending query={session} />;
  const refusal = needsOtherBounds(runs.error) ? runs.error : null;
  return (
    <div className="run">
      <SessionHeader
        session={session.data}
        timeline={refusal ? null : timeline}
        staleBecause={refusal ? null : session.error}
      />
      {refusal && (
        <Empty icon="clock" title="Pick a part of this session">
          <p role="alert">
            {hasStatus(refusal, 404) ? "None of its runs began in that time." : refusal.message.replaceAll("`", "")}
          </p>
          <PickPart session={session.data} />
        </Empty>
      )}
      {!refusal && (timeline ? <SessionBody timeline={timeline} /> : <Pending query={runs} />)}
    </div>
  );
}

function SessionBody({ timeline }: { timeline: Timeline }) {
  const steps = useStepsAt(timeline.runs, (cursor) => timelinePath(timeline, "/steps", { cursor }));
  return <TimelineBody timeline={timeline} steps={steps} />;
}
