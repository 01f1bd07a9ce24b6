import { useMutation } from "@tanstack/react-query";
import { use } from "react";
import { send } from "../api/client";
import { Refusal } from "../ui/Callout";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { ROLES, SignedIn } from "./roles";

/** Who is signed in, and the way out. A server with no tokens has neither. */
export function Identity() {
  const session = use(SignedIn);
  // The reload leaves nothing that was read in memory.
  const signOut = useMutation({ mutationFn: () => send("DELETE", "/api/session"), onSuccess: () => location.reload() });
  if (!session?.token_required || !session.role) return null;
  const { name, role } = session;
  return (
    <div className="row identity">
      <p className="row" title={`Signed in as ${name} (${role}). ${ROLES[role]}`}>
        <span className="unseen">Signed in as </span>
        {name !== role && <bdi className="clip">{name}</bdi>} <span className="tag">{role}</span>
      </p>
      <IconButton icon="leave" label="Sign out" onClick={() => signOut.mutate()} />
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <Refusal error={signOut.error} />
        </Dialog>
      )}
    </div>
  );
}
