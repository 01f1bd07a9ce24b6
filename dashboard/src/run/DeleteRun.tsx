import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { send } from "../api/client";
import { runPath } from "../api/queries";
import type { Run } from "../api/types";
import { Aftermath } from "../erasure/Aftermath";
import { forgetWhatWasRead } from "../erasure/queries";
import { Refusal } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { plural, runTitle, shortId } from "../ui/format";

export function DeleteRun({ run, onClose }: { run: Run; onClose: () => void }) {
  const [, navigate] = useLocation();
  const deletion = useMutation({
    mutationFn: () => send("DELETE", runPath(run.id)),
    onSuccess: () => {
      forgetWhatWasRead();
      navigate("/", { replace: true });
    },
  });
  return (
    <Confirm title="Delete this run?" action="Delete" onConfirm={() => deletion.mutate()} onClose={onClose}>
      <p>
        Run <code>{shortId(run.id)}</code> of {runTitle(run)} and its {plural(run.step_count, "step")} will be removed
        from the record. Any forks of it go too, with their runs. This cannot be undone.
      </p>
      <Aftermath />
      <Refusal error={deletion.error} />
    </Confirm>
  );
}
