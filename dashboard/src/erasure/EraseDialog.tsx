import { useMutation } from "@tanstack/react-query";
import { send } from "../api/client";
import { Refusal } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { oneLine, plural } from "../ui/format";
import { Aftermath } from "./Aftermath";
import { type Erased, erasurePath, forgetWhatWasRead, useErasureCount } from "./queries";

type Props = { kind: "user" | "session"; id: string; onErased: (erased: Erased) => void; onClose: () => void };

/** It counts first, and can be confirmed only once the count is shown. */
export function EraseDialog({ kind, id, onErased, onClose }: Props) {
  const path = erasurePath(kind, id);
  const counted = useErasureCount(path);
  const erase = useMutation({
    mutationFn: () => send<Erased>("DELETE", path),
    onSuccess: (erased) => {
      forgetWhatWasRead();
      onErased(erased);
    },
  });
  const runs = counted.data?.runs;
  const subject = (
    <>
      the {kind}{" "}
      <strong>
        <bdi>{oneLine(id)}</bdi>
      </strong>
    </>
  );
  return (
    <Confirm
      title={`Erase this ${kind}?`}
      action="Erase"
      isBusy={!runs || erase.isPending}
      onConfirm={() => erase.mutate()}
      onClose={onClose}
    >
      <p role="status">
        {counted.isPending && "Counting the runs…"}
        {runs === 0 && <>No run belongs to {subject}. The id must match exactly.</>}
        {runs !== undefined && runs > 0 && (
          <>
            This erases <strong>{plural(runs, "run")}</strong> of {subject}, with all notes, narrations and forks. It
            cannot be undone.
          </>
        )}
      </p>
      {runs !== 0 && <Aftermath />}
      <Refusal error={counted.error ?? erase.error} />
    </Confirm>
  );
}
