import { diffLink, runLink, sessionLink } from "../../ui/links";
import type { Index } from "./files";

/** The screen that the recording was made of. */
export function openingLink({ kind, session_id, run_ids: [a = "", b = ""] }: Index): string {
  if (kind === "session") return sessionLink(session_id ?? "");
  if (kind === "pair") return diffLink(a, b);
  return kind === "run" ? runLink(a) : "/";
}
