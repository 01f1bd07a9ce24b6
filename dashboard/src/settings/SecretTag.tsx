import type { SecretState } from "../api/types";

export function SecretTag({ secret, variable }: { secret: SecretState; variable?: string }) {
  if (!secret.is_set) return <span className="tag">not set</span>;
  return <span className="tag green">{secret.source === "environment" ? `set by ${variable}` : "set"}</span>;
}
