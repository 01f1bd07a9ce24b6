import { useState } from "react";
import { Link } from "wouter";
import type { Timeline } from "../api/timeline";
import { WhoLooked } from "../audit/WhoLooked";
import { EraseSession } from "../erasure/EraseSession";
import { ReviewButtons } from "../review/ReviewButtons";
import { Levels } from "../run/Levels";
import { StoryLine } from "../run/StoryLine";
import { ExportButton } from "../share/ExportButton";
import { IS_RECORDING } from "../share/recording";
import { Stale } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { Figures } from "../ui/Figures";
import { cost, count, duration, moment, oneLine, plural } from "../ui/format";
import { runsLink, sessionsLink } from "../ui/links";
import { RecentLink } from "../ui/RecentLink";
import { PickPart } from "./PickPart";
import type { Session } from "./queries";
import { SessionStanding } from "./SessionStanding";

type Props = { session: Session; timeline: Timeline | null; staleBecause: Error | null };

export function SessionHeader({ session, timeline, staleBecause }: Props) {
  const [picking, setPicking] = useState(false);
  const { id, user_id, run_ids } = session;
  const isPart = Boolean(timeline?.bounds?.since || timeline?.bounds?.until);
  return (
    <header className="run-header">
      <div className="row">
        <h1 className="clip">
          <span className="muted">Session</span> {oneLine(id)}
        </h1>
        <SessionStanding session={session} />
        {timeline && isPart && (
          <span className="tag blue" title="The totals below are those of the whole session">
            showing {count(timeline.runs.length)} of {plural(run_ids.length, "run")}
          </span>
        )}
        <span className="push" />
        {timeline && !IS_RECORDING && (
          <button type="button" className="button" onClick={() => setPicking(true)}>
            Pick a part…
          </button>
        )}
        {timeline && <ReviewButtons timeline={timeline} />}
        {timeline && <ExportButton timeline={timeline} />}
        {timeline && <WhoLooked timeline={timeline} />}
        <EraseSession id={id} />
      </div>
      <dl className="story">
        <StoryLine label="First request" text={session.request} />
        <StoryLine label="Last answer" text={session.output} />
        <StoryLine label="Error" text={isPart ? null : (timeline?.runs.at(-1)?.error ?? null)} className="danger" />
      </dl>
      <Figures figures={figuresOf(session)} />
      <Stale error={staleBecause} />
      <Levels timeline={timeline}>
        {!IS_RECORDING && (
          <Link className="button quiet small" href={runsLink({ session_id: id })}>
            List its runs
          </Link>
        )}
        {user_id && !IS_RECORDING && (
          <Link className="button quiet small" href={sessionsLink({ user_id })}>
            <span className="clip">Sessions of {oneLine(user_id)}</span>
          </Link>
        )}
        <RecentLink agent={timeline?.runs.at(-1)?.agent} />
      </Levels>
      {picking && (
        <Dialog title="Pick a part of this session" onClose={() => setPicking(false)}>
          <PickPart session={session} />
        </Dialog>
      )}
    </header>
  );
}

function figuresOf(session: Session) {
  return {
    User: session.user_id && IS_RECORDING ? oneLine(session.user_id).slice(0, 60) : undefined,
    ...(session.started_at && { Started: moment(session.started_at), Duration: duration(session.duration_ms) }),
    Runs: count(session.run_ids.length),
    "Not done": session.failed_runs > 0 ? count(session.failed_runs) : undefined,
    "Model calls": count(session.llm_calls),
    "Tool calls": count(session.tool_calls),
    ...(session.total_tokens !== null && { Tokens: count(session.total_tokens), Cost: cost(session.cost_usd) }),
  };
}
