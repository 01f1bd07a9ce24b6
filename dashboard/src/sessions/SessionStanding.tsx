import { OutcomeTag, Status } from "../ui/Badges";
import { plural } from "../ui/format";
import type { Session } from "./queries";

/** The status of its last run, and the most telling thing beside it. */
export function SessionStanding({ session }: { session: Session }) {
  return (
    <>
      <Status status={session.status} />
      {session.status !== "failed" && <Remark session={session} />}
    </>
  );
}

function Remark({ session: { outcome, error_count } }: { session: Session }) {
  if (outcome !== null) return <OutcomeTag outcome={outcome} />;
  return error_count > 0 && <span className="tag amber">{plural(error_count, "error")}</span>;
}
