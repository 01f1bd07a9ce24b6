import { Refusal } from "../ui/Callout";
import { oneLine, plural } from "../ui/format";
import { ConfirmErasure } from "./ConfirmErasure";
import { type Erased, erasurePath, useErasureCount } from "./queries";

type Props = {
  kind: "user" | "session";
  id: string;
  leaveFor?: string;
  onErased?: (erased: Erased) => void;
  onClose: () => void;
};

/** It counts first, and can be confirmed only once the count is shown. */
export function EraseDialog({ kind, id, ...afterwards }: Props) {
  const path = erasurePath(kind, id);
  const counted = useErasureCount(path);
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
    <ConfirmErasure title={`Erase this ${kind}?`} action="Erase" path={path} isReady={Boolean(runs)} {...afterwards}>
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
      <Refusal error={counted.error} />
    </ConfirmErasure>
  );
}
