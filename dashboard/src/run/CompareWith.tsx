import { type KeyboardEvent, useEffect } from "react";
import { Link } from "wouter";
import { useRuns } from "../api/queries";
import type { Run } from "../api/types";
import { RunStory } from "../runs/RunStory";
import { Ago } from "../ui/Ago";
import { Mishaps, Status } from "../ui/Badges";
import { Dialog } from "../ui/Dialog";
import { focusRow } from "../ui/focusRow";
import { diffLink } from "../ui/links";
import { Empty, Pending } from "../ui/States";

const MOVES: Record<string, 1 | -1> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export function CompareWith({ run, onClose }: { run: Run; onClose: () => void }) {
  const page = useRuns(
    { agent: run.agent, all: run.has_agent ? null : "true", forks: run.forked_from ? null : "false", limit: 100 },
    30_000,
  );
  const others = page.data?.runs.filter(({ id }) => id !== run.id);
  return (
    <Dialog title="Compare with another run of this agent" wide onClose={onClose}>
      {!others && <Pending query={page} />}
      {others?.length === 0 && (
        <Empty icon="compare" title="This is the agent's only run">
          <p>Run it again, or pick any two runs in the list.</p>
        </Empty>
      )}
      {others && others.length > 0 && <Candidates run={run} others={others} />}
    </Dialog>
  );
}

function Candidates({ run, others }: { run: Run; others: Run[] }) {
  const passed = (other: Run) => other.status === "completed" && other.outcome !== "failure" && other.error_count === 0;
  const sameRequest = (other: Run) => other.request !== null && other.request === run.request;
  const promise = (other: Run) => 2 * Number(sameRequest(other)) + Number(passed(other));
  const ranked = others.toSorted((one, other) => promise(other) - promise(one));

  useEffect(() => {
    // After the dialog has opened and placed the focus itself.
    queueMicrotask(() => document.querySelector<HTMLElement>(".candidates a")?.focus());
  }, []);

  function move(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (!by) return;
    event.preventDefault();
    focusRow(by);
  }

  return (
    <ul className="candidates" onKeyDown={move}>
      {ranked.map((other) => (
        <li key={other.id}>
          <Link className="row" href={diffLink(other.id, run.id)} data-row>
            <div className="state-lines">
              <Status status={other.status} />
              <Mishaps run={other} />
            </div>
            <RunStory run={other} />
            {sameRequest(other) && <span className="tag blue">same request</span>}
            <span className="muted">
              <Ago time={other.started_at} />
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
