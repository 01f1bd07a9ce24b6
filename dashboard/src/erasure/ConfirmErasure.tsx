import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { send } from "../api/client";
import { Refusal } from "../ui/Callout";
import { Confirm } from "../ui/Confirm";
import { moment } from "../ui/format";
import { Option } from "../ui/Option";
import { type Erased, forgetWhatWasRead, usePurge, usePurgeState } from "./queries";

const PURGE_LINK = "/settings#erasure";

type Props = {
  title: string;
  action: string;
  path: string;
  isReady?: boolean;
  /** Where to go afterwards, from a page that showed what is erased. */
  leaveFor?: string;
  onErased?: (erased: Erased) => void;
  onClose: () => void;
  children: ReactNode;
};

/** Says when the bytes leave the disk, and offers to force that. */
export function ConfirmErasure({ path, isReady = true, leaveFor, onErased, children, ...dialog }: Props) {
  const [, navigate] = useLocation();
  const [purgesNow, setPurgesNow] = useState(false);
  const due = usePurgeState().data?.purge_by;
  const purge = usePurge();
  const erase = useMutation({
    mutationFn: () => send<Erased>("DELETE", path),
    onSuccess: (erased) => {
      forgetWhatWasRead();
      onErased?.(erased);
      if (purgesNow) purge.mutate();
      if (leaveFor) navigate(purgesNow ? PURGE_LINK : leaveFor, { replace: true });
    },
  });
  return (
    <Confirm {...dialog} isBusy={!isReady || erase.isPending} onConfirm={() => erase.mutate()}>
      {children}
      {isReady && (
        <>
          <p className="muted">Earlier backups and exports keep their copy.</p>
          <Option name="Purge now" isOn={purgesNow} onChange={setPurgesNow}>
            The data is hidden at once. Without this, it leaves the disk {due ? `by ${moment(due)}` : "within a day"}.
          </Option>
        </>
      )}
      <Refusal error={erase.error} />
    </Confirm>
  );
}
