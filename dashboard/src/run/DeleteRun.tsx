import { runPath } from "../api/queries";
import type { Run } from "../api/types";
import { ConfirmErasure } from "../erasure/ConfirmErasure";
import { plural, runTitle, shortId } from "../ui/format";
import { runsLink } from "../ui/links";

export function DeleteRun({ run, onClose }: { run: Run; onClose: () => void }) {
  return (
    <ConfirmErasure
      title="Delete this run?"
      action="Delete"
      path={runPath(run.id)}
      leaveFor={runsLink()}
      onClose={onClose}
    >
      <p>
        Run <code>{shortId(run.id)}</code> of {runTitle(run)} and its {plural(run.step_count, "step")} will be removed
        from the record. Any forks of it go too, with their runs. This cannot be undone.
      </p>
    </ConfirmErasure>
  );
}
