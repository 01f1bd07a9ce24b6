import { moment } from "../ui/format";
import { usePurgeState } from "./queries";

/** What every dialog that erases says of the disk. */
export function Aftermath() {
  const due = usePurgeState().data?.purge_by;
  return (
    <p className="muted">
      Erased data is gone from every answer at once, and leaves the disk {due ? `by ${moment(due)}` : "within a day"}.
      To force that, choose Purge now in Settings. Earlier backups and exports keep it.
    </p>
  );
}
