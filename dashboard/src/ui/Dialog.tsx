import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef } from "react";
import { IconButton } from "./IconButton";

type Props = { title: string; onClose: () => void; wide?: boolean; className?: string; children: ReactNode };

/** Modal for as long as it is rendered. The focus starts on its first control and returns afterwards. */
export function Dialog({ title, onClose, wide, className = "", children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  // A file picker inside, or another dialog, sends the same events.
  function dismiss(event: SyntheticEvent) {
    if (event.target === event.currentTarget) onClose();
  }

  return (
    <dialog
      ref={dialog}
      className={wide ? `wide ${className}` : className}
      closedby="any"
      aria-labelledby={titleId}
      // "close" alone comes a frame late, and would shut a dialog that was opened again meanwhile.
      onCancel={dismiss}
      onClose={dismiss}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
      <IconButton icon="close" label="Close" className="quiet dialog-close" onClick={onClose} />
    </dialog>
  );
}
