import type { SubmitEvent } from "react";
import { Link, useLocation } from "wouter";
import { useRuns } from "../api/queries";
import { plural } from "../ui/format";
import { sessionLink } from "../ui/links";
import { localTime, timeIn } from "../ui/localTime";
import { useParams } from "../ui/useParams";
import type { Session } from "./queries";

const LATEST_RUNS = 50;

/** Picks a session's runs by when they began. */
export function PickPart({ session }: { session: Session }) {
  const { since, until } = useParams();
  const [, navigate] = useLocation();
  const latest = useRuns({ session_id: session.id, limit: LATEST_RUNS }, 30_000).data;
  const oldest = latest?.next_cursor ? latest.runs.at(-1) : undefined;

  function apply(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    navigate(sessionLink(session.id, { since: timeIn(form, "since"), until: timeIn(form, "until") }));
  }

  return (
    <form className="stack roomy session-part" onSubmit={apply}>
      <div className="columns">
        <label className="field">
          From
          <input type="datetime-local" step={1} name="since" defaultValue={localTime(since ?? session.started_at)} />
        </label>
        <label className="field">
          Until
          <input type="datetime-local" step={1} name="until" defaultValue={localTime(until)} />
        </label>
      </div>
      <div className="row wrap">
        {oldest && (
          <Link className="button" href={sessionLink(session.id, { since: oldest.started_at ?? oldest.received_at })}>
            The latest {plural(LATEST_RUNS, "run")}
          </Link>
        )}
        {(since || until) && (
          <Link className="button" href={sessionLink(session.id)}>
            All of it
          </Link>
        )}
        <button type="submit" className="button primary push">
          Open this part
        </button>
      </div>
    </form>
  );
}
