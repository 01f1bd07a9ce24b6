import type { Run, RunStatus, StepType } from "../api/types";
import { plural, RUN_STATUSES, STEP_TYPES } from "./format";
import { Icon } from "./Icon";

export function Status({ status }: { status: RunStatus }) {
  return (
    <span className={`status ${status}`}>
      <Icon name={status} />
      {RUN_STATUSES[status]}
    </span>
  );
}

/** What went wrong in a run that did not fail. */
export function Mishaps({ run }: { run: Run }) {
  if (run.status === "failed") return null;
  const verb = run.status === "completed" ? " survived" : "";
  return (
    <>
      {run.outcome === "failure" && <span className="tag red">task not done</span>}
      {run.error_count > 0 && <span className="tag amber">{plural(run.error_count, "error") + verb}</span>}
    </>
  );
}

export function OutcomeTag({ outcome }: Pick<Run, "outcome">) {
  if (outcome === null) return <span className="tag">not judged</span>;
  return outcome === "success" ? (
    <span className="tag green">task done</span>
  ) : (
    <span className="tag red">task not done</span>
  );
}

export function StepIcon({ type, failed }: { type: StepType; failed?: boolean }) {
  const label = STEP_TYPES[type] + (failed ? ", failed" : "");
  return (
    <span className={`step-icon ${failed ? "of-error" : `of-${type}`}`} role="img" aria-label={label} title={label}>
      <Icon name={type} />
    </span>
  );
}
