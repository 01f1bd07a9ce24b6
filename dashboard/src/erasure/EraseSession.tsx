import { useState } from "react";
import { useMay } from "../access/roles";
import { IconButton } from "../ui/IconButton";
import { sessionsLink } from "../ui/links";
import { EraseDialog } from "./EraseDialog";

export function EraseSession({ id }: { id: string }) {
  const [isOpen, setOpen] = useState(false);
  if (!useMay("admin")) return null;
  return (
    <>
      <IconButton icon="trash" label="Erase this session" onClick={() => setOpen(true)} />
      {isOpen && <EraseDialog kind="session" id={id} leaveFor={sessionsLink()} onClose={() => setOpen(false)} />}
    </>
  );
}
