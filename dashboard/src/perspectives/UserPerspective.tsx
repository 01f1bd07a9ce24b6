import { useOfTimeline } from "../api/timeline";
import type { Answer, Step } from "../api/types";
import { Prose } from "../payload/Prose";
import { duration, moment, plural } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Empty, Pending } from "../ui/States";
import { Feed } from "./Feed";
import type { PerspectiveProps } from "./props";
import { RunBreak } from "./RunBreak";

type Turn = Answer<"Turn">;

const SPEAKERS = { user: "User", assistant: "Agent", error: "The run failed" };

export function UserPerspective({ timeline, byId, selected, onSelect }: PerspectiveProps) {
  const query = useOfTimeline<Answer<"Dialogue">>(timeline, "/dialogue");
  const turns = query.data?.turns;
  if (!turns) return <Pending query={query} />;
  if (turns.length === 0) {
    return (
      <Empty icon="info" title="Nothing that a user saw">
        <p>No request and no answer were recorded.</p>
      </Empty>
    );
  }
  const current = turns.findLastIndex((turn) => turn.index <= selected.index);
  const silent = timeline.runs.length - new Set(turns.map((turn) => turn.run_id)).size;
  return (
    <>
      {silent > 0 && (
        <p className="muted user-aside">
          Left out: {plural(silent, "run")} with no recorded words to or from the user.
        </p>
      )}
      <Feed label="User perspective" items={turns} current={current}>
        {(turn, place) => (
          <>
            {turns[place - 1]?.run_id !== turn.run_id && <RunBreak timeline={timeline} runId={turn.run_id} />}
            <div className={`user-turn from-${turn.role}`}>
              <button type="button" className="row" onClick={() => onSelect(byId.get(turn.step_id ?? ""))}>
                <strong>{SPEAKERS[turn.role]}</strong>
                {turn.waited_ms !== null && <span className="muted">after a wait of {duration(turn.waited_ms)}</span>}
                {turn.inferred && (
                  <span className="tag plain" title="Read from the messages of the model calls">
                    inferred
                  </span>
                )}
                {place > current && <span className="tag plain">still to come</span>}
              </button>
              <div className="turn-text" data-said-in={turn.step_id ?? undefined}>
                <Prose text={turn.text} />
              </div>
            </div>
            {place === current && turn.role === "user" && (
              <p className="row muted user-aside">
                <Icon name="clock" /> {waitOf(turn, selected)}
              </p>
            )}
          </>
        )}
      </Feed>
    </>
  );
}

function waitOf(since: Turn, selected: Step): string {
  if (selected.status === "running" && since.at) return `No answer since ${moment(since.at)}`;
  // A sub-agent ends only after the steps inside it, which are still to be played.
  const taken = selected.type === "sub_agent" || selected.plumbing ? 0 : (selected.duration_ms ?? 0);
  const waited = Date.parse(selected.started_at ?? "") + taken - Date.parse(since.at ?? "");
  return waited >= 0 ? `Waiting for ${duration(waited)} so far` : "Waiting";
}
