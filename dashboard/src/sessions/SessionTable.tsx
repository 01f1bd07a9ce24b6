import "../runs/stacking.css";
import { Link } from "wouter";
import { Ago } from "../ui/Ago";
import { cost, count, duration, oneLine, shortCount, UNKNOWN } from "../ui/format";
import { sessionLink, sessionsLink } from "../ui/links";
import type { Session } from "./queries";
import { SessionStanding } from "./SessionStanding";

export function SessionTable({ sessions }: { sessions: Session[] }) {
  return (
    <table className="runs sessions stacks">
      <thead>
        <tr>
          <th className="state">Outcome</th>
          <th className="agent">Session</th>
          <th className="story-cell">First request and last answer</th>
          <th className="number few">Runs</th>
          <th className="number optional">Tool calls</th>
          <th className="number optional">Tokens</th>
          <th className="number cost">Cost</th>
          <th className="number optional">Duration</th>
          <th className="number when">Started</th>
        </tr>
      </thead>
      <tbody>
        {sessions.map((session) => (
          <SessionRow key={session.id} session={session} />
        ))}
      </tbody>
    </table>
  );
}

function SessionRow({ session }: { session: Session }) {
  const { user_id } = session;
  return (
    <tr>
      <td className="state">
        <div className="state-lines">
          <SessionStanding session={session} />
        </div>
      </td>
      <td className="agent">
        <Link className="row-link clip" href={sessionLink(session.id)} data-row>
          {oneLine(session.id)}
        </Link>
        <div className="labels clip">
          {user_id && (
            <Link href={sessionsLink({ user_id })} title="This user's sessions" tabIndex={-1}>
              user <b>{oneLine(user_id)}</b>
            </Link>
          )}
          {oneLine(session.agents.join(", "))}
        </div>
      </td>
      <td className="story-cell">
        <div className="clip">{oneLine(session.request ?? UNKNOWN)}</div>
        <div className="clip muted">{oneLine(session.output ?? UNKNOWN)}</div>
      </td>
      <td className="number few">
        {count(session.run_ids.length)}
        {session.failed_runs > 0 && session.run_ids.length > 1 && (
          <div className="danger">{count(session.failed_runs)} not done</div>
        )}
      </td>
      <td className="number optional">{count(session.tool_calls)}</td>
      <td className="number optional">{shortCount(session.total_tokens)}</td>
      <td className="number cost">{cost(session.cost_usd)}</td>
      <td className="number optional">{duration(session.duration_ms)}</td>
      <td className="number when muted">
        <Ago time={session.started_at} />
      </td>
    </tr>
  );
}
