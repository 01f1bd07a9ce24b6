import type { ReactNode } from "react";
import { Dialog } from "./Dialog";

type Props = {
  title: string;
  action: string;
  onConfirm: () => void;
  onClose: () => void;
  isBusy?: boolean;
  children: ReactNode;
};

export function Confirm({ title, action, onConfirm, onClose, isBusy, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <div className="row">
        <button type="button" className="button push" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="button destructive" disabled={isBusy} onClick={onConfirm}>
          {action}
        </button>
      </div>
    </Dialog>
  );
}
