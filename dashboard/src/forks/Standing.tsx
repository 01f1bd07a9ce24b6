import { Icon } from "../ui/Icon";
import type { Effect, Sample } from "./queries";

/** Each status borrows the look of a run's. */
export const STATUSES = {
  queued: ["incomplete", "Queued"],
  running: ["running", "Running"],
  needs_tool_result: ["paused", "Needs a result"],
  done: ["completed", "Done"],
  failed: ["failed", "Failed"],
  cancelled: ["incomplete", "Cancelled"],
} as const;

export const VERDICT_TONES = { helps: "green", hurts: "red", "no evidence": "" };

export function ForkStatus({ status }: Pick<Sample, "status">) {
  const [look, words] = STATUSES[status];
  return (
    <span className={`status ${look}`}>
      <Icon name={look} />
      {words}
    </span>
  );
}

export function VerdictTag({ verdict }: Pick<Effect, "verdict">) {
  return <span className={`tag ${VERDICT_TONES[verdict]}`}>{verdict}</span>;
}
