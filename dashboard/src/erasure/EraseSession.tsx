import { useState } from "react";
import { useLocation } from "wouter";
import { useMay } from "../access/roles";
import { IconButton } from "../ui/IconButton";
import { sessionsLink } from "../ui/links";
import { EraseDialog } from "./EraseDialog";

export function EraseSession({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const [isOpen, setOpen] = useState(false);
  if (!useMay("admin")) return null;
  const leave = () => navigate(sessionsLink(), { replace: true });
  return (
    <>
      <IconButton icon="trash" label="Erase this session" onClick={() => setOpen(true)} />
      {isOpen && <EraseDialog kind="session" id={id} onErased={leave} onClose={() => setOpen(false)} />}
    </>
  );
}
