import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { cache } from "../../api/cache";
import { send } from "../../api/client";
import { Refusal } from "../../ui/Callout";
import { Confirm } from "../../ui/Confirm";
import { plural } from "../../ui/format";
import { stepLink } from "../../ui/links";
import { type Fork, forkPath } from "../queries";

export function DeleteFork({ fork, onClose }: { fork: Fork; onClose: () => void }) {
  const [, navigate] = useLocation();
  const deletion = useMutation({
    mutationFn: () => send("DELETE", forkPath(fork.id)),
    onSuccess: () => {
      for (const queryKey of [["runs"], ["forks"], ["fork", fork.id]]) cache.removeQueries({ queryKey });
      navigate(stepLink(fork.step_id), { replace: true });
    },
  });
  return (
    <Confirm title="Delete this fork?" action="Delete" onConfirm={() => deletion.mutate()} onClose={onClose}>
      <p>
        It will be removed with its {plural(fork.run_ids.length + fork.control_run_ids.length, "run")} and any forks of
        those. The parent stays. This cannot be undone.
      </p>
      <Refusal error={deletion.error} />
    </Confirm>
  );
}
