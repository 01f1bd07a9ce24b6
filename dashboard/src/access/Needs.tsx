import { type ReactNode, use } from "react";
import { BackToRuns, Empty } from "../ui/States";
import { type Permission, SignedIn, useMay } from "./roles";

/** `to` completes "It takes an admin to …". */
type Props = { permission: Permission; to: string; children?: ReactNode };

/** Its children, or else why they are not there. */
export function Needs({ permission, to, children }: Props) {
  const role = use(SignedIn)?.role;
  if (useMay(permission)) return children;
  if (!role) return null;
  return (
    <p className="muted">
      It takes {permission === "admin" ? "an admin" : "an editor or an admin"} to {to}. You are signed in as{" "}
      {role === "viewer" ? "a" : "an"} {role}.
    </p>
  );
}

/** For a whole page, which a shared link may lead to. */
export function PageNeeds({ children, ...need }: Props) {
  if (useMay(need.permission)) return children;
  return (
    <Empty icon="lock" title="This page is not for your role">
      <Needs {...need} />
      <BackToRuns />
    </Empty>
  );
}
