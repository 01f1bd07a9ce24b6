import { Link } from "wouter";
import type { Run } from "../api/types";
import { Mishaps, Status } from "../ui/Badges";
import { count, duration, oneLine, runTitle } from "../ui/format";
import { runLink } from "../ui/links";

export const BORDER_HEIGHT = 30;

type Props = { run: Run; number: number; idleMs: number; top: number };

/** Where a session's next run begins. It is for the eye and the mouse: the selected step names its run too. */
export function RunBorder({ run, number, idleMs, top }: Props) {
  return (
    <div className="row run-border" style={{ top, height: BORDER_HEIGHT }} aria-hidden>
      <Link href={runLink(run.id)} tabIndex={-1} title="Open this run alone">
        Run {count(number)}
      </Link>
      <span className="clip grow">{oneLine(run.request ?? runTitle(run))}</span>
      {run.status !== "completed" && <Status status={run.status} />}
      <Mishaps run={run} />
      {idleMs >= 1000 && (
        <span className="tag plain" title="Time in which no run went on. The waterfall leaves it out.">
          {duration(idleMs)} later
        </span>
      )}
    </div>
  );
}
