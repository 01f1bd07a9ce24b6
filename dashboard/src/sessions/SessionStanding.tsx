import { OutcomeTag, Status } from "../ui/Badges";
import { plural } from "../ui/format";
import type { Session } from "./queries";

/** The status of its last run, the latest outcome, and what went wrong on the way. */
export function SessionStanding({ session: { status, outcome, failed_runs, error_count } }: { session: Session }) {
  const hasFailed = status === "failed";
  return (
    <>
      <Status status={status} />
      {outcome && !hasFailed && <OutcomeTag outcome={outcome} />}
      {failed_runs > Number(hasFailed) && <span className="tag amber">{plural(failed_runs, "failed run")}</span>}
      {failed_runs === 0 && error_count > 0 && <span className="tag amber">{plural(error_count, "error")}</span>}
    </>
  );
}
