import "./narration.css";
import { type Params, withParams } from "../api/client";
import { useFacets } from "../api/queries";
import { Stale, Warnings } from "../ui/Callout";
import { SelectFilter } from "../ui/Filters";
import { ROW_KEYS } from "../ui/focusRow";
import { moment, plural } from "../ui/format";
import { Paged } from "../ui/Paged";
import { BackToRuns, Empty, Pending } from "../ui/States";
import { useKeys } from "../ui/useKeys";
import { useParams } from "../ui/useParams";
import { useTitle } from "../ui/useTitle";
import { AskModel } from "./AskModel";
import { type Beat, useRecentNarration } from "./queries";
import { RecentRun } from "./RecentRun";
import { spoken } from "./Sentence";

const TIMES: [string, string][] = [
  ["15", "Last 15 minutes"],
  ["60", "Last hour"],
  ["1440", "Last 24 hours"],
];

/** What an agent has just done, in sentences. */
export function RecentPage() {
  const { agent, minutes, until } = useParams();
  const agents = useFacets().data?.agent ?? [];
  useTitle(agent ? `${agent} · Just now` : "Just now");
  useKeys(ROW_KEYS);
  return (
    <div className="page medium recent">
      <div className="row wrap">
        <h1 className="page-title grow">Just now</h1>
        <SelectFilter name="agent" label="Agent" any="Any agent" options={agents.map(({ value }) => [value, value])} />
        <SelectFilter name="minutes" label="Time" any="Last 5 minutes" options={TIMES} />
      </div>
      <Told scope={{ agent, minutes, until }} />
    </div>
  );
}

function Told({ scope }: { scope: Params }) {
  const recent = useRecentNarration(scope);
  if (!recent.data) return <Pending query={recent} />;
  const { beats, runs, since, until, warnings } = recent.data;
  const latest = beats.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1);
  return (
    <>
      <Stale error={recent.error} />
      <Warnings notices={warnings} />
      <p className="unseen" aria-live="polite" aria-atomic="true">
        {latest && spoken(latest)}
      </p>
      {beats.length === 0 ? (
        <Empty icon="event" title="Nothing happened in this time">
          <p>No step since {moment(since)}. New ones appear here as they arrive.</p>
          <BackToRuns />
        </Empty>
      ) : (
        <>
          <p className="muted">
            {plural(beats.length, "step")} in {plural(runs.length, "run")} since {moment(since)}, the latest run first.
          </p>
          <AskModel
            key={withParams("", scope)}
            beats={beats}
            path={(start) => withParams("/api/narration", { ...scope, until, start })}
          />
          <Paged items={runs.toReversed()} size={20}>
            {(run) => <RecentRun key={run.id} run={run} beats={beats.filter((beat) => beat.run_id === run.id)} />}
          </Paged>
        </>
      )}
    </>
  );
}

const timeOf = (beat: Beat) => (beat.at ? Date.parse(beat.at) : 0);
